import type { Nanoseconds } from '../../../protocol/capture';
import { deviationOf } from '../../frames/medians';
import { median } from '../../model/percentile';

/** Standard deviations for 99% confidence. */
export const CONFIDENCE = 2.58;
const SKETCH_SIZE = 200;
const BLOCKS = { count: 8, fewestSamples: 10 };

/** All that a comparison needs of some samples, at a size that does not grow with their number. */
export interface Spread {
  count: number;
  medianNs: Nanoseconds;
  /** The median's confidence interval. It comes from ranks, and so assumes no shape of distribution. */
  medianAtLeastNs: Nanoseconds;
  medianAtMostNs: Nanoseconds;
  quartileRangeNs: Nanoseconds;
  /** How far the median of a part of the capture usually lies from that of the others. */
  wanderNs: Nanoseconds;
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
  const doubt = CONFIDENCE / (2 * Math.sqrt(count));
  const steps = Math.min(count, SKETCH_SIZE);
  const sketch: Nanoseconds[] = [];
  for (let step = 0; step < steps; step++) sketch.push(quantile(sorted, (step + 0.5) / steps));
  return {
    count,
    medianNs: quantile(sorted, 0.5),
    medianAtLeastNs: quantile(sorted, 0.5 - doubt),
    medianAtMostNs: quantile(sorted, 0.5 + doubt),
    quartileRangeNs: quantile(sorted, 0.75) - quantile(sorted, 0.25),
    wanderNs: wanderOf(samples),
    p95Ns: quantile(sorted, 0.95),
    sketch,
  };
}

function wanderOf(samples: ArrayLike<Nanoseconds>): Nanoseconds {
  const length = Math.floor(samples.length / BLOCKS.count);
  if (length < BLOCKS.fewestSamples) return 0;
  const all = new Float64Array(samples);
  return deviationOf(
    Array.from({ length: BLOCKS.count }, (_, block) =>
      median(all.subarray(block * length, (block + 1) * length)),
    ),
  );
}
