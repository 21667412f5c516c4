import { expect, test } from 'vitest';
import {
  asLimit,
  Budget,
  DEFAULT_LIMITS,
  LimitError,
  usableMemory,
} from '../../../server/trace/model/limits';
import { TableBuilder } from '../../../server/trace/model/table';

const GIB = 2 ** 30;

test.each([
  [{}, 'win32', 64, 64],
  [{ electron: '39' }, 'win32', 64, 8],
  [{ electron: '39' }, 'linux', 64, 16],
  [{ electron: '39' }, 'darwin', 8, 8],
])('with %j on %s, of %d GiB there are %d', (versions, platform, machine, usable) =>
  expect(usableMemory({ versions, platform }, machine * GIB)).toBe(usable * GIB),
);

test('a column never grows past its most rows, which fit 2 GiB', () => {
  expect(DEFAULT_LIMITS.rows * Float64Array.BYTES_PER_ELEMENT).toBeLessThan(2 * GIB);
  const table = new TableBuilder({ time: Float64Array }, new Budget({ ...DEFAULT_LIMITS, rows: 20 }));
  for (let row = 0; row < 20; row++) table.addRow();
  expect(table.columns.time).toHaveLength(20);
  expect(() => table.addRow()).toThrow('more entries than the limit of 20');
});

test('an allocation that fails is a refusal', () => {
  let failure;
  try {
    new ArrayBuffer(2 ** 52);
  } catch (error) {
    failure = error;
  }
  expect(asLimit(failure)).toBeInstanceOf(LimitError);
});
