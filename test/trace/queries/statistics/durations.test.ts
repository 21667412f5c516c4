import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Durations } from '../../../../server/trace/queries/statistics/durations';

const PERCENTS = [0, 50, 95, 100];
const MOST = 60;

test('counted and kept durations give the percentiles of a sort, set after set', () => {
  const setOf = (duration) => fc.array(duration, { minLength: 1, maxLength: MOST, size: 'max' });
  const whole = fc.oneof(
    fc.nat(MOST),
    fc.nat(2 ** 31 - 1).map((ns) => 8 * ns),
  );
  const sets = fc.array(fc.oneof(setOf(whole), setOf(fc.nat(4 * MOST).map((ns) => ns / 4))));
  const property = fc.property(sets, (all) => {
    const durations = new Durations(MOST);
    for (const set of all) {
      durations.begin(set.length);
      for (const ns of set) durations.add(ns);
      const sorted = set.toSorted((a, b) => a - b);
      const wanted = PERCENTS.map(
        (percent) => sorted[Math.max(0, Math.ceil((percent * set.length) / 100) - 1)],
      );
      expect(durations.percentiles(PERCENTS)).toEqual(wanted);
    }
  });
  fc.assert(property, { seed: 1 });
});
