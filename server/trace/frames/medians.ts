/** Robust statistics of a few hundred values, which one stall among them does not move. All give NaN for no values. */

import { median, percentiles } from '../model/percentile';

const GOLDEN_RATIO = 1.618033988749895;
/** The least slope of one time over another, and how many standard errors their correlation must be from zero. */
const TOGETHER = { slope: 0.5, errors: 4.2 };

export const medianOf = (values: readonly number[]): number =>
  values.length === 0 ? NaN : median(Float64Array.from(values));

/** The interquartile range. It needs a value. */
export function spreadOf(values: readonly number[]): number {
  const [low, high] = percentiles(Float64Array.from(values), [25, 75]);
  return high - low;
}

/** The median distance from the median. */
export function deviationOf(values: readonly number[]): number {
  const middle = medianOf(values);
  return medianOf(values.map((value) => Math.abs(value - middle)));
}

export const differences = (values: readonly number[], step: number): number[] =>
  values.slice(step).map((value, index) => value - values[index]!);

/** How much the steps from one value to the next vary. A drift adds nothing to it. */
export const jitterOf = (values: readonly number[]): number => deviationOf(differences(values, 1));

/** Each value's distance from the median, with outliers clamped. */
function offsetsOf(values: readonly number[]): number[] {
  const [middle, reach] = [medianOf(values), 4 * deviationOf(values)];
  return values.map((value) => Math.max(-reach, Math.min(reach, value - middle)));
}

const dot = (a: number[], b: number[]): number => sumOf(a.map((value, index) => value * b[index]!));

/** By how much the first of each pair grows with the second, by least squares about their medians. */
export function slopeOf(pairs: [number, number][]): number {
  const [effect, cause] = [0, 1].map((side) => {
    const middle = medianOf(pairs.map((pair) => pair[side]!));
    return pairs.map((pair) => pair[side]! - middle);
  }) as [number[], number[]];
  return dot(effect, cause) / dot(cause, cause);
}

/** The correlation of each value with the next. */
export function serialCorrelationOf(values: readonly number[]): number {
  const offsets = offsetsOf(values);
  return dot(offsets.slice(1), offsets) / dot(offsets, offsets);
}

/**
 * Whether two times grow and shrink with each other from frame to frame, and by like amounts. Second differences
 * leave out a scene that slowly gets heavier, and those over two frames leave out work that alternates.
 */
export function moveTogether(pairs: [number, number][]): boolean {
  return [1, 2].every((step) => {
    const stepsOf = (side: 0 | 1): number[] =>
      offsetsOf(
        differences(
          differences(
            pairs.map((pair) => pair[side]),
            step,
          ),
          step,
        ),
      );
    const [effect, cause] = [stepsOf(0), stepsOf(1)];
    const correlation = dot(effect, cause) / Math.sqrt(dot(effect, effect) * dot(cause, cause));
    const slope = dot(effect, cause) / dot(cause, cause);
    return (
      slope > TOGETHER.slope &&
      Math.atanh(Math.min(1, correlation)) * Math.sqrt(effect.length - 3) > TOGETHER.errors
    );
  });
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
