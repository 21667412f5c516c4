/**
 * A swap chain keeps the CPU within a few frames of the GPU, but a stream of compute launches does not. A training
 * loop that never reads a result back runs many steps ahead, and its work then starts late though the clocks agree.
 */

import { groupBy, memoised } from '../../collections';
import type { Nanoseconds, TimeRange } from '../../protocol/capture';
import { isGpuWork } from '../model/gpu-work';
import { firstIndex } from '../model/search';
import { NONE, type Trace, type Track } from '../model/trace';
import { evenly, medianOf } from './medians';
import { lengthOf, spanAt, zonesAround } from './spans';

/** A backlog of work keeps the GPU at least this busy. */
const BUSY_SHARE = 0.5;
/** An empty queue starts its work within this time. */
const FIRST_LAG_NS = 20e6;

export const hasLaunchQueues = ({ tracks }: Trace): boolean =>
  tracks.some(({ isInOrderStream }) => isInOrderStream);

/** Whether the launches of a queue may have waited behind others, for any number of frames. */
export const mayHaveBacklog = (trace: Trace, queue: Track): boolean =>
  (hasLaunchQueues(trace) || beginsAndEndsInStep(trace, queue)) && isGpuBusyDuring(trace, queue);

/**
 * Without a swap chain or a fence, a graphics queue takes many frames too. Its first zone starts at once, and the CPU is still
 * there to read the time of its last. A clock that gains would put that time in the future.
 */
function beginsAndEndsInStep({ tracks }: Trace, { zones, submits }: Track): boolean {
  const lastNs = zones.end[zones.flags.lastIndexOf(0)]!;
  return (
    Math.abs(zones.start[0]! - (submits?.start[0] ?? NaN)) < FIRST_LAG_NS &&
    tracks.some(({ kind, zones: { start } }) => kind === 'cpu' && start.at(-1)! >= lastNs)
  );
}

/** Any queue counts, since this one may be waiting for another. */
export function isGpuBusyDuring(trace: Trace, { startNs, endNs }: TimeRange): boolean {
  let busyNs = 0;
  for (const { zones } of trace.tracks.filter(({ kind }) => kind === 'gpu')) {
    const { start, end, parent, flags, length } = zones;
    for (let zone = 0; zone < length; zone++) {
      if (parent[zone] !== NONE || flags[zone] !== 0) continue;
      busyNs += Math.max(0, Math.min(end[zone]!, endNs) - Math.max(start[zone]!, startNs));
    }
  }
  return busyNs > BUSY_SHARE * (endNs - startNs);
}

/** A launch that stood still until its stream had room. */
export interface BlockedLaunch extends TimeRange {
  zone: number;
}

/** A queue is full when it holds this share of the most launches that it ever held, and at least this many. */
const FULL = { share: 0.8, launches: 64 };
/** A blocked launch takes this many times as long as the same call does while there is room. */
const BLOCKED_RATIO = 3;
const SAMPLED_LAUNCHES = 1024;

const blockedByTrack = new WeakMap<Track, BlockedLaunch[]>();

/** The launches of one thread that blocked, in order. Each ends with just one kernel of many, so its end proves nothing. */
export function blockedLaunches(trace: Trace, track: Track): BlockedLaunch[] {
  if (!blockedByTrack.has(track)) {
    const streams = trace.tracks.filter(({ isInOrderStream, submits }) => isInOrderStream && submits);
    const blocked = streams.flatMap((stream) => blockedOn(launchesOf(trace, stream), track));
    const byCall = new Map(blocked.map((launch) => [launch.zone, launch]));
    blockedByTrack.set(
      track,
      [...byCall.values()].sort((a, b) => a.startNs - b.startNs),
    );
  }
  return blockedByTrack.get(track)!;
}

/** Column by column, in order. The kernels of a graph are one launch. */
type Launches = Record<'threads' | 'times' | 'ends', number[]>;

function launchesOf(trace: Trace, stream: Track): Launches {
  const { start, thread } = stream.submits!;
  const { threads, times, ends }: Launches = { threads: [], times: [], ends: [] };
  for (let zone = 0; zone < stream.zones.length; zone++) {
    const isLater = start[zone]! > (times.at(-1) ?? -Infinity);
    if (!isLater || stream.zones.flags[zone] !== 0 || !isGpuWork(trace, stream, zone)) continue;
    threads.push(thread[zone]!);
    times.push(start[zone]!);
    ends.push(stream.zones.end[zone]!);
  }
  return { threads, times, ends };
}

function blockedOn({ threads, times, ends }: Launches, { zones, thread }: Track): BlockedLaunch[] {
  const depthAt = (launch: number, timeNs = times[launch]!): number =>
    launch - firstIndex(0, launch, (earlier) => ends[earlier]! > timeNs);
  const own = [...times.keys()].filter((launch) => threads[launch] === thread);
  const deepest = own.reduce((most, launch) => Math.max(most, depthAt(launch)), 0);
  const fullDepth = Math.max(FULL.launches, FULL.share * deepest);
  if (deepest < fullDepth) return [];
  // A launch's time may be the very start of its call.
  const callOf = (launch: number): number[] => zonesAround(zones, times[launch]! + 1).slice(0, 1);
  const free = own.filter((launch) => depthAt(launch) < fullDepth);
  const freeCalls = groupBy(evenly(free, SAMPLED_LAUNCHES).flatMap(callOf), (zone) => [zones.site[zone]!]);
  const usualTimes = new Map<number, Nanoseconds>();
  return own.flatMap((launch) => {
    const [zone] = depthAt(launch) < fullDepth ? [] : callOf(launch);
    if (zone === undefined || zones.parent[zone + 1] === zone) return [];
    const site = zones.site[zone]!;
    const usualNs = memoised(usualTimes, site, () =>
      medianOf(freeCalls(site).map((each) => lengthOf(spanAt(zones, each)))),
    );
    const { startNs, endNs } = spanAt(zones, zone);
    // A call that synchronises, or is slow for a reason of its own, lets the queue drain.
    const isBlocked = endNs - startNs > BLOCKED_RATIO * usualNs && depthAt(launch, endNs) >= fullDepth;
    return isBlocked ? { startNs: startNs + usualNs, endNs, zone } : [];
  });
}
