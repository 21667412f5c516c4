/**
 * A GPU clock that was matched to the CPU's only once drifts. An early one shows by work that starts before it was
 * recorded, but a late one only by waits that seem to end before the work that they wait for.
 */

import { memoised } from '../../collections';
import type { Nanoseconds, TimeRange } from '../../protocol/capture';
import { percentiles } from '../model/percentile';
import { NONE, type Trace, type Zones } from '../model/trace';
import type { FrameSample } from './frame-sample';
import { submittingThreadOf, trackOfThread } from './frame-thread';
import { type GpuFrames, leastLagOf } from './gpu-frames';
import { FRAMES_BACK, withAwaitedFrames } from './gpu-waits';
import { jitterOf, medianOf } from './medians';
import { segmentsOf } from './segments';
import { lengthOf } from './spans';
import { zoneKeys } from './zone-keys';

/** A share of a typical frame's time. */
const LEAST_WAIT_SHARE = 0.05;
const FEWEST_WAITS = 20;
/** The delay from the GPU's end to a wait's varies this much less than the wait's length, and than the GPU's time. */
const MOST_JITTER_RATIO = 0.5;
/** The delay at this percentile is taken for that of a thread which is woken at once. */
const PROMPT_PERCENTILE = 5;

/**
 * How late the GPU's clock is in each frame. Undefined if nothing shows it to be.
 * @param gpu With the times as recorded.
 */
export function latenessOf(
  trace: Trace,
  sample: FrameSample,
  gpu: GpuFrames,
  ownTrack: number,
): ((row: number) => Nanoseconds) | undefined {
  if (!gpu.mayHideWork) return undefined;
  const readings = sample.runs.flatMap((rows) => {
    const row = rows[rows.length >> 1]!;
    const tracks = new Set([ownTrack, trackOfThread(trace, submittingThreadOf(trace, gpu.of(row)))]);
    tracks.delete(NONE);
    const delays = [...tracks]
      .flatMap((track) => longestSegments(trace, trace.tracks[track]!.zones, sample, rows))
      .flatMap((byRow) => FRAMES_BACK.flatMap((back) => steadyDelayOf(byRow, gpu, back) ?? []));
    const [delayNs] = delays.sort((a, b) => Math.abs(a) - Math.abs(b));
    return delayNs === undefined ? [] : { timeNs: sample.periodOf(row).startNs, lateNs: -delayNs };
  });
  if (!readings.some(({ lateNs }) => lateNs > 0)) return undefined;
  const rates = readings.flatMap((a, at) =>
    readings.slice(at + 1).map((b) => (b.lateNs - a.lateNs) / (b.timeNs - a.timeNs)),
  );
  const rate = medianOf(rates) || 0;
  const atZeroNs = medianOf(readings.map(({ timeNs, lateNs }) => lateNs - rate * timeNs));
  return (row) => Math.max(0, atZeroNs + rate * sample.periodOf(row).startNs);
}

/** For each zone, its longest segment in each frame. */
function longestSegments(
  trace: Trace,
  zones: Zones,
  sample: FrameSample,
  rows: number[],
): Map<number, TimeRange>[] {
  const keys = zoneKeys(trace);
  const byZone = new Map<number, Map<number, TimeRange>>();
  for (const row of rows) {
    const period = sample.periodOf(row);
    for (const segment of segmentsOf(zones, period, LEAST_WAIT_SHARE * sample.typicalNs)) {
      if (segment.endNs > period.endNs) continue;
      const key = segment.zone === NONE ? NONE : keys[zones.site[segment.zone]!]!;
      const byRow = memoised(byZone, key, () => new Map<number, TimeRange>());
      if (!byRow.has(row) || lengthOf(segment) > lengthOf(byRow.get(row)!)) byRow.set(row, segment);
    }
  }
  return [...byZone.values()];
}

/** From the end of the GPU's frame to that of the segments, if they keep step with it. */
function steadyDelayOf(byRow: Map<number, TimeRange>, gpu: GpuFrames, back: number): Nanoseconds | undefined {
  const pairs = withAwaitedFrames(byRow, gpu, back);
  if (pairs.length < FEWEST_WAITS) return undefined;
  const delaysFrom = (edge: keyof TimeRange): Nanoseconds[] =>
    pairs.map(({ segment, frame }) => segment.endNs - frame[edge]);
  // A call that submits the work keeps step with its start instead.
  const otherJitterNs = Math.min(
    jitterOf(pairs.map(({ segment }) => lengthOf(segment))),
    jitterOf(delaysFrom('startNs')),
  );
  const delays = delaysFrom('endNs');
  // No work starts before it is recorded, so a wait that ends earlier still is for something else.
  const slackNs = medianOf(pairs.map(({ frame }, at) => leastLagOf(frame) + delays[at]!));
  const isPossible = Number.isFinite(slackNs) && slackNs >= 0;
  return isPossible && jitterOf(delays) < MOST_JITTER_RATIO * otherJitterNs
    ? percentiles(Float64Array.from(delays), [PROMPT_PERCENTILE])[0]
    : undefined;
}
