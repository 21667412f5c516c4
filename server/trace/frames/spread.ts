/** Measures of a few hundred values that a stall among them does not move. All are NaN without values. */

import { median } from '../queries/percentile';

export const medianOf = (values: readonly number[]): number =>
  values.length === 0 ? NaN : median(Float64Array.from(values));

/** The median distance from the median. */
export function deviationOf(values: readonly number[]): number {
  const middle = medianOf(values);
  return medianOf(values.map((value) => Math.abs(value - middle)));
}

/** The median step from one value to the next, which a drift leaves alone. */
export const jitterOf = (values: readonly number[]): number =>
  medianOf(values.slice(1).map((value, index) => Math.abs(value - values[index]!)));

export const sumOf = (values: readonly number[]): number => values.reduce((sum, value) => sum + value, 0);
