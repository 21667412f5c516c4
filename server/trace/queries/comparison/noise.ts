/** How far two figures may differ by chance. */

import type { Nanoseconds } from '../../../protocol/capture';
import { CONFIDENCE, type Spread } from './spread';

/** Under this, on either side, nothing is called slower or faster. */
export const FEWEST_SAMPLES = 5;

/** Two runs of one build differ by about this, however long they are. */
export const DRIFT_BETWEEN_RUNS = 0.02;
/** Many formats round to it. */
const TIMER_STEP_NS = 1000;
/** Totals say nothing of their spread, so a generous one is assumed. One stall also moves a mean. */
const ASSUMED_SPREAD = 0.25;
const DRIFT_OF_MEANS = 0.05;

/** The gap that the medians need for their confidence intervals to part. */
export function noiseOfMedians(base: Spread, next: Spread): Nanoseconds {
  const [lower, upper] = next.medianNs >= base.medianNs ? [base, next] : [next, base];
  const chance = lower.medianAtMostNs - lower.medianNs + (upper.medianNs - upper.medianAtLeastNs);
  // Frames that follow each other are alike, so a long capture is less sure than its length suggests.
  const scatter = (base.quartileRangeNs + next.quartileRangeNs) / 4;
  return Math.max(chance, scatter, DRIFT_BETWEEN_RUNS * base.medianNs, TIMER_STEP_NS);
}

export function noiseOfMeans(baseNs: Nanoseconds, baseCount: number, newCount: number): Nanoseconds {
  const chance = CONFIDENCE * ASSUMED_SPREAD * Math.sqrt(1 / baseCount + 1 / newCount);
  return Math.max(baseNs * Math.max(chance, DRIFT_OF_MEANS), TIMER_STEP_NS);
}
