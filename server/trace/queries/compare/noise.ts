/** How far two figures may differ by chance. */

import type { Nanoseconds } from '../../../protocol/capture';

/** Under this, on either side, nothing is called slower or faster. */
export const FEWEST_SAMPLES = 5;

/** Standard deviations for 99% confidence. */
const CONFIDENCE = 2.58;
/** Two runs of one build differ by about this, however long they are. */
const DRIFT_BETWEEN_RUNS = 0.02;
/** Many formats round to it. */
const TIMER_STEP_NS = 1000;
/** Totals say nothing of their spread, so a generous one is assumed. One stall also moves a mean. */
const ASSUMED_SPREAD = 0.25;
const DRIFT_OF_MEANS = 0.05;

/** By nearest rank. */
export const quantile = (sorted: Float64Array, share: number): Nanoseconds =>
  sorted[Math.min(sorted.length - 1, Math.max(0, Math.ceil(share * sorted.length) - 1))]!;

/** The gap that the medians need for their confidence intervals to part. These assume no shape of distribution. */
export function noiseOfMedians(base: Float64Array, next: Float64Array): Nanoseconds {
  const direction = quantile(next, 0.5) >= quantile(base, 0.5) ? 1 : -1;
  const chance = reach(base, direction) + reach(next, -direction);
  // Frames that follow each other are alike, so a long capture is less sure than its length suggests.
  const scatter = (quartileRange(base) + quartileRange(next)) / 4;
  return Math.max(chance, scatter, DRIFT_BETWEEN_RUNS * quantile(base, 0.5), TIMER_STEP_NS);
}

export function noiseOfMeans(baseNs: Nanoseconds, baseCount: number, newCount: number): Nanoseconds {
  const chance = CONFIDENCE * ASSUMED_SPREAD * Math.sqrt(1 / baseCount + 1 / newCount);
  return Math.max(baseNs * Math.max(chance, DRIFT_OF_MEANS), TIMER_STEP_NS);
}

/** From the median to the upper (1) or lower (-1) end of its confidence interval. */
function reach(sorted: Float64Array, direction: number): Nanoseconds {
  const share = 0.5 + (direction * CONFIDENCE) / (2 * Math.sqrt(sorted.length));
  return Math.abs(quantile(sorted, share) - quantile(sorted, 0.5));
}

const quartileRange = (sorted: Float64Array): Nanoseconds => quantile(sorted, 0.75) - quantile(sorted, 0.25);
