import { expect, test } from 'vitest';
import { histogramOf } from '../../../../server/trace/queries/statistics/histogram';

const of = (durations) => histogramOf(Float64Array.from(durations), (index) => index);

test('a long tail keeps its own bin, and leaves the body its shape', () => {
  const body = Array.from({ length: 999 }, (_, index) => 10e6 + index * 1e4);
  const { bins, ...figures } = of([1e9, ...body]);
  expect(figures).toEqual({ count: 1000, medianNs: 14.99e6, p95Ns: 19.49e6, p99Ns: 19.89e6, maxNs: 1e9 });
  expect(bins.at(-1)).toMatchObject({ count: 1, longest: 0 });
  expect(bins).toHaveLength(9);
});

test('each bin counts what lies between its edges, and names the longest', () => {
  const durations = Array.from({ length: 500 }, (_, index) => 1000 + ((index * 7919) % 50_000));
  for (const { fromNs, toNs, count, longest } of of(durations).bins) {
    const inside = durations.filter((ns) => ns >= fromNs && ns < toNs + 1e-6);
    expect([count, durations[longest]]).toEqual([inside.length, Math.max(...inside)]);
  }
});

test.each([[[5]], [[7, 7, 7]], [[0, 0]], [[0, 3e6]]])('%j fills one bin that has a width', (durations) => {
  const { bins } = of(durations);
  expect(bins).toMatchObject([{ count: durations.length }]);
  expect(bins[0].fromNs).toBeGreaterThan(0);
  expect(bins[0].toNs).toBeGreaterThan(bins[0].fromNs);
});

test('the durations stay in their order', () => {
  const durations = Float64Array.of(9, 1, 5, 3);
  histogramOf(durations, String);
  expect([...durations]).toEqual([9, 1, 5, 3]);
});
