/**
 * Most captures do not say which thread marks the frames. It is taken to be the one whose zones line up with the
 * marks.
 */

import type { TimeRange } from '../../protocol/capture';
import { NONE, type FrameSet, type Trace, type Zones } from '../model/trace';
import { median } from '../model/percentile';
import type { GpuFrame } from './gpu-frames';
import { firstZoneFrom, lengthOf, spanAt } from './spans';

const SAMPLED_FRAMES = 50;
/** Gaps below this tell no thread from another. */
const LEAST_GAP_NS = 1000;
const MAIN_THREAD_NAME = /main|game/i;
const MAIN_THREAD_ODDS = 10;

export const trackOfThread = ({ tracks }: Trace, thread: number): number =>
  thread === NONE ? NONE : tracks.findIndex((track) => track.kind === 'cpu' && track.thread === thread);

/** The thread that recorded a frame's first GPU work, or `NONE`. */
export function submittingThreadOf({ tracks }: Trace, { work }: GpuFrame): number {
  const first = work[0]?.section;
  return (first && tracks[first.track]!.submits?.thread[first.zone]) ?? NONE;
}

/** The index of its track, or `NONE` if no thread has zones in most frames. */
export function frameThreadTrack(trace: Trace, { frames, thread }: FrameSet): number {
  if (thread !== undefined) return trackOfThread(trace, thread);
  const rows = Uint32Array.from(frames.partial.keys()).filter((row) => frames.partial[row] === 0);
  const stride = Math.ceil(rows.length / SAMPLED_FRAMES);
  const sample = [...rows.filter((_, index) => index % stride === 0)].map((row) => spanAt(frames, row));
  let best = { track: NONE, distance: Infinity };
  for (const [track, { kind, name, zones }] of trace.tracks.entries()) {
    if (kind !== 'cpu') continue;
    const odds = MAIN_THREAD_NAME.test(name) ? MAIN_THREAD_ODDS : 1;
    const distance = median(Float64Array.from(sample, (frame) => distanceFromEdges(zones, frame))) / odds;
    if (distance < best.distance) best = { track, distance };
  }
  return best.track;
}

/**
 * How far the zones stay from an edge of the frame. It is measured in mean lengths of a zone, since short zones come
 * near by chance.
 */
function distanceFromEdges(zones: Zones, frame: TimeRange): number {
  const { start, end, parent, flags, length } = zones;
  const first = firstZoneFrom(zones, frame.startNs);
  let count = 0;
  let busyNs = 0;
  let last = first;
  for (let zone = first; zone < length && start[zone]! < frame.endNs; zone++) {
    const isOutermost = parent[zone]! < first || flags[parent[zone]!] !== 0;
    if (!isOutermost || flags[zone] !== 0) continue;
    count++;
    busyNs += end[zone]! - start[zone]!;
    last = zone;
  }
  if (busyNs === 0) return Infinity;
  const gapNs = Math.min(start[first]! - frame.startNs, Math.abs(frame.endNs - end[last]!));
  // A zone that outlasts the frame fits no better for that.
  const overrunNs = Math.max(0, end[last]! - frame.endNs);
  return (Math.max(gapNs, overrunNs, LEAST_GAP_NS) * count) / Math.min(busyNs, lengthOf(frame));
}
