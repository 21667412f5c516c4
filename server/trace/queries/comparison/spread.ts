/** The spread of one side's samples, and how far two sides may differ by chance. */

import type { Nanoseconds } from '../../../protocol/capture';
import { deviationOf } from '../../frames/medians';
import { median } from '../../model/percentile';

/** Standard deviations for 99% confidence. */
const CONFIDENCE = 2.58;
const SKETCH_SIZE = 200;
const BLOCKS = { count: 8, fewestSamples: 10 };

/** The shorter or the longer half of the samples. */
interface Half {
  medianNs: Nanoseconds;
  /** Twice the distance to its nearer quartile, since the other may lie in another scene. */
  rangeNs: Nanoseconds;
}

/** All that a comparison needs of some samples, at a size that does not grow with their number. */
export interface Spread {
  count: number;
  medianNs: Nanoseconds;
  /** The median's confidence interval. It comes from ranks, and so assumes no shape of distribution. */
  medianAtLeastNs: Nanoseconds;
  medianAtMostNs: Nanoseconds;
  quartileRangeNs: Nanoseconds;
  halves: Half[];
  /** How far the median of a part of the capture usually lies from that of the others. */
  driftNs: Nanoseconds;
  p95Ns: Nanoseconds;
  /** Samples of evenly spaced ranks, in order. Only for drawing. */
  sketch: Nanoseconds[];
}

/** By nearest rank. */
export const quantile = (sorted: ArrayLike<Nanoseconds>, share: number): Nanoseconds =>
  sorted[Math.min(sorted.length - 1, Math.max(0, Math.ceil(share * sorted.length) - 1))]!;

/** @param samples In order of time. */
export function spreadOf(samples: ArrayLike<Nanoseconds>): Spread | undefined {
  const count = samples.length;
  if (count === 0) return undefined;
  const sorted = new Float64Array(samples).sort();
  const margin = CONFIDENCE / (2 * Math.sqrt(count));
  const steps = Math.min(count, SKETCH_SIZE);
  const sketch: Nanoseconds[] = [];
  for (let step = 0; step < steps; step++) sketch.push(quantile(sorted, (step + 0.5) / steps));
  return {
    count,
    medianNs: quantile(sorted, 0.5),
    medianAtLeastNs: quantile(sorted, 0.5 - margin),
    medianAtMostNs: quantile(sorted, 0.5 + margin),
    quartileRangeNs: quantile(sorted, 0.75) - quantile(sorted, 0.25),
    halves: [halfAround(sorted, 0.25), halfAround(sorted, 0.75)],
    driftNs: driftOf(samples),
    p95Ns: quantile(sorted, 0.95),
    sketch,
  };
}

function halfAround(sorted: Float64Array, middle: number): Half {
  const medianNs = quantile(sorted, middle);
  const belowNs = medianNs - quantile(sorted, middle - 0.125);
  const aboveNs = quantile(sorted, middle + 0.125) - medianNs;
  return { medianNs, rangeNs: 2 * Math.min(belowNs, aboveNs) };
}

function driftOf(samples: ArrayLike<Nanoseconds>): Nanoseconds {
  const length = Math.floor(samples.length / BLOCKS.count);
  if (length < BLOCKS.fewestSamples) return 0;
  const all = new Float64Array(samples);
  return deviationOf(
    Array.from({ length: BLOCKS.count }, (_, block) =>
      median(all.subarray(block * length, (block + 1) * length)),
    ),
  );
}

/** With fewer samples on either side, nothing is called slower or faster. */
export const FEWEST_SAMPLES = 5;
const FEWEST_SAMPLES_TO_HALVE = 80;

/** Two runs of one build differ by about this, however long they are. */
export const DRIFT_BETWEEN_RUNS = 0.02;
/** Many formats round their times to this, so a smaller change means nothing. */
const TIMER_STEP_NS = 1000;
/** Totals say nothing of their spread, so a generous one is assumed. One stall also moves a mean. */
const ASSUMED_SPREAD = 0.25;
const DRIFT_OF_MEANS = 0.05;

/** How far apart two medians must be for their confidence intervals not to overlap. */
export function noiseOfMedians(base: Spread, next: Spread): Nanoseconds {
  const [lower, upper] = next.medianNs >= base.medianNs ? [base, next] : [next, base];
  const chance = lower.medianAtMostNs - lower.medianNs + (upper.medianNs - upper.medianAtLeastNs);
  // Consecutive frames are correlated, so a long capture gives less certainty than its length suggests.
  const scatter = (base.quartileRangeNs + next.quartileRangeNs) / 4;
  const noise = Math.min(Math.max(chance, scatter), noiseOfHalves(lower, upper));
  return Math.max(noise, DRIFT_BETWEEN_RUNS * base.medianNs, TIMER_STEP_NS);
}

/**
 * A capture with a light scene and a heavy one spreads widely, though neither scene does. The gap between them is no
 * noise if both moved with the median. This is infinite if they did not.
 */
function noiseOfHalves(lower: Spread, upper: Spread): Nanoseconds {
  if (Math.min(lower.count, upper.count) < FEWEST_SAMPLES_TO_HALVE) return Infinity;
  const moves = lower.halves.map((from, half) => {
    const to = upper.halves[half]!;
    return { byNs: to.medianNs - from.medianNs, noiseNs: (from.rangeNs + to.rangeNs) / 2 };
  });
  const haveBothMoved = moves.every(({ byNs, noiseNs }) => byNs > noiseNs);
  // A median that fell into the other scene overstates the change.
  const staysInScene = moves.some(({ byNs, noiseNs }) => upper.medianNs - lower.medianNs <= byNs + noiseNs);
  return haveBothMoved && staysInScene ? Math.max(...moves.map(({ noiseNs }) => noiseNs)) : Infinity;
}

export function noiseOfMeans(baseNs: Nanoseconds, baseCount: number, newCount: number): Nanoseconds {
  const chance = CONFIDENCE * ASSUMED_SPREAD * Math.sqrt(1 / baseCount + 1 / newCount);
  return Math.max(baseNs * Math.max(chance, DRIFT_OF_MEANS), TIMER_STEP_NS);
}
