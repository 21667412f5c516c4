import fc from 'fast-check';
import { expect, test } from 'vitest';
import { examine } from '../../../server/trace/checks/examine';
import { retime, revise } from '../../../server/trace/model/revise';
import { summarise } from '../../../server/trace/queries/statistics/summary';
import { randomZones } from '../queries/random-zones';
import { submitted, traceOf, zone } from '../traces';

const isWellNested = (...zones) => traceOf(zones).tracks[0].isWellNested;

test('zones that touch, have no length or stay open are orderly', () => {
  expect(isWellNested(zone('a', 0, 5, zone('b', 0, 0), zone('b', 0, 5)), zone('a', 5, 'open'))).toBe(true);
});

test.each([
  ['an overlap', zone('a', 0, 5), zone('a', 4, 9)],
  ['a child that starts early', zone('a', 2, 5, zone('b', 1, 3))],
  ['a child that ends late', zone('a', 2, 5, zone('b', 3, 6))],
  ['a missing time', zone('a', 2, NaN)],
  ['a negative time', zone('a', -1, 'open')],
])('%s is not orderly', (_, ...zones) => {
  expect(isWellNested(...zones)).toBe(false);
});

test('a revised track is no longer known to be orderly', () => {
  const trace = traceOf([zone('a', 0, 5), zone('a', 5, 9)]);
  revise(trace, () => retime(trace.tracks[0].zones, 0, 0, 7));
  expect(examine(trace).findings.map(({ check }) => check)).toEqual(['overlapping-zones']);
});

test('the passes that an orderly track is spared would change nothing', () => {
  const property = fc.property(randomZones, (trees) => {
    let now = 0;
    const inOrder = ({ name, start, end, children }) => {
      const from = (now += start % 3);
      const inner = children.map(inOrder);
      return submitted(from, now, zone(name, from, Number.isNaN(end) ? 'open' : (now += end % 3), ...inner));
    };
    const zones = trees.map(inOrder);
    const [spared, checked] = [traceOf(zones), traceOf(zones)];
    expect(spared.tracks[0].isWellNested).toBe(true);
    checked.tracks[0].isWellNested = false;
    expect(summarise(spared, examine(spared).findings)).toEqual(
      summarise(checked, examine(checked).findings),
    );
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});
