import { expect, test } from 'vitest';
import type { ZoneTotal } from '../../../../server/protocol/capture';
import { columnsOf, filterRows, sortRows } from '../../../../server/trace/queries/statistics/rows';

const TOTALS: ZoneTotal[] = [
  { name: 'Pass 10', kind: 'gpu', count: 2, totalNs: 60, maxNs: 50 },
  { name: 'never ran', kind: 'cpu', count: 0, totalNs: 0 },
  { name: 'pass 9', kind: 'cpu', count: 10, totalNs: 100, maxNs: 20 },
];
const names = (totals: ZoneTotal[]) => totals.map(({ name }) => name);

test('a figure that the export lacks has no column', () => {
  expect(columnsOf(TOTALS)).toEqual(['Name', 'Kind', 'Count', 'Total', 'Mean', 'Longest']);
});

test('rows of one kind have no column for it', () => {
  expect(columnsOf(TOTALS.slice(1))).not.toContain('Kind');
});

test.each([
  ['Name', false, ['never ran', 'pass 9', 'Pass 10']],
  ['Total', true, ['pass 9', 'Pass 10', 'never ran']],
  ['Mean', true, ['Pass 10', 'pass 9', 'never ran']],
  ['Longest', false, ['pass 9', 'Pass 10', 'never ran']],
])('sorts by %s, descending: %s', (column, descending, expected) => {
  expect(names(sortRows(TOTALS, { column, descending }))).toEqual(expected);
});

test.each([
  [' PASS ', ['Pass 10', 'pass 9']],
  ['10 pass', ['Pass 10']],
  ['.*', []],
  ['', ['Pass 10', 'never ran', 'pass 9']],
])('filters by %j', (filter, expected) => {
  expect(names(filterRows(TOTALS, { text: filter }, { totals: TOTALS }))).toEqual(expected);
});
