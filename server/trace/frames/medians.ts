/** Robust statistics of a few hundred values, which one stall among them does not move. All give NaN for no values. */

import { median } from '../model/percentile';

const GOLDEN_RATIO = 1.618033988749895;

export const medianOf = (values: readonly number[]): number =>
  values.length === 0 ? NaN : median(Float64Array.from(values));

/** The median distance from the median. */
export function deviationOf(values: readonly number[]): number {
  const middle = medianOf(values);
  return medianOf(values.map((value) => Math.abs(value - middle)));
}

/** How much the steps from one value to the next vary. A drift adds nothing to it. */
export const jitterOf = (values: readonly number[]): number =>
  deviationOf(values.slice(1).map((value, index) => value - values[index]!));

/** The correlation of each value with the next, after outliers have been clamped. */
export function serialCorrelationOf(values: readonly number[]): number {
  const [middle, reach] = [medianOf(values), 4 * deviationOf(values)];
  const offsets = values.map((value) => Math.max(-reach, Math.min(reach, value - middle)));
  const products = offsets.slice(1).map((offset, index) => offset * offsets[index]!);
  return sumOf(products) / sumOf(offsets.map((offset) => offset ** 2));
}

export const sumOf = (values: readonly number[]): number => values.reduce((sum, value) => sum + value, 0);

/** At most `count` of the items, in order, and at uneven steps so that a rhythm among them does not bias the choice. */
export function evenly<Item>(items: ArrayLike<Item>, count: number): Item[] {
  if (items.length <= count) return Array.from(items);
  const stride = items.length / count;
  return Array.from(
    { length: count },
    (_, step) => items[Math.floor((step + ((step * GOLDEN_RATIO) % 1)) * stride)]!,
  );
}
