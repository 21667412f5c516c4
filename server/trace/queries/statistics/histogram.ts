import type { Nanoseconds } from '../../../protocol/capture';
import type { Histogram } from '../../../protocol/statistics';
import { percentiles } from '../../model/percentile';

const BIN_COUNT = 48;
/**
 * The last edge is at least this many times the first, so that an even frame rate is one peak and its jitter is not
 * magnified.
 */
const LEAST_RATIO = 1.5;

/**
 * Bins grow by a constant factor, so that a stall of a second leaves the body of the distribution its shape.
 * It needs at least one duration, and leaves them in their order. `memberAt` names the one at an index.
 */
export function histogramOf<Member>(
  durations: Float64Array,
  memberAt: (index: number) => Member,
): Histogram<Member> {
  const [medianNs, p95Ns, p99Ns, maxNs] = percentiles(durations.slice(), [50, 95, 99, 100]);
  const { firstNs, ratio } = axisOf(durations, maxNs);
  const binsPerLog = BIN_COUNT / Math.log(ratio);
  const edgeOf = (bin: number): Nanoseconds => firstNs * Math.exp(bin / binsPerLog);

  const counts = new Uint32Array(BIN_COUNT);
  const longest = new Uint32Array(BIN_COUNT);
  for (let index = 0; index < durations.length; index++) {
    const duration = durations[index]!;
    const position = Math.log(Math.max(duration / firstNs, 1)) * binsPerLog;
    const bin = Math.min(Math.floor(position), BIN_COUNT - 1);
    if (counts[bin]!++ === 0 || duration > durations[longest[bin]!]!) longest[bin] = index;
  }

  const bins = [...counts].flatMap((count, bin) =>
    count > 0
      ? [{ fromNs: edgeOf(bin), toNs: edgeOf(bin + 1), count, longest: memberAt(longest[bin]!) }]
      : [],
  );
  return { count: durations.length, medianNs, p95Ns, p99Ns, maxNs, bins };
}

/** A logarithmic axis has no zero, so what takes no time joins the shortest of the rest. */
function axisOf(durations: Float64Array, maxNs: Nanoseconds): { firstNs: Nanoseconds; ratio: number } {
  const lastNs = Math.max(maxNs, 1);
  let firstNs = lastNs;
  for (const duration of durations) if (duration > 0 && duration < firstNs) firstNs = duration;
  return { firstNs, ratio: Math.max(lastNs / firstNs, LEAST_RATIO) };
}
