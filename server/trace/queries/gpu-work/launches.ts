/** Follows GPU work to the call that launched or recorded it, and so to the CPU zones around that call. */

import { groupBy } from '../../../collections';
import type { Nanoseconds, TimeRange, ZoneRef } from '../../../protocol/capture';
import { isGpuWork } from '../../model/gpu-work';
import { firstIndex, firstIndexNear } from '../../model/search';
import { NONE, type Trace, type Zones, ZERO_NS } from '../../model/trace';
import { nearestTrusted } from '../../model/tree';
import { ALL_TIME } from '../statistics/sections';
import { selfTimeByZone } from '../statistics/self-time';

/** Python's stacks are deep, but the user's own code is seldom further than this from a launch. */
const MOST_CALLERS = 200;

/** Finds the innermost trustworthy zone of one thread at a time. Launches mostly come in order, which it makes use of. */
class CallFinder {
  private begun = 0;

  constructor(private readonly zones: Zones) {}

  at(timeNs: Nanoseconds): number {
    const { zones, begun } = this;
    const { start, end, parent, length } = zones;
    const isLater = (zone: number): boolean => start[zone]! > timeNs;
    this.begun =
      begun > 0 && isLater(begun - 1)
        ? firstIndex(0, begun, isLater)
        : firstIndexNear(begun, length, isLater);
    let call = nearestTrusted(zones, this.begun - 1);
    while (call !== NONE && end[call]! < timeNs) call = nearestTrusted(zones, parent[call]!);
    return call;
  }
}

/** Adds up, for each site, what is launched while one of its sections is open. One inside another adds nothing. */
class SiteSums {
  private readonly path: number[] = [];
  /** How many sections of each site are on the path. */
  private depths?: Int32Array;
  private readonly entered: number[] = [];
  private runningNs = ZERO_NS;

  constructor(
    private readonly zones: Zones,
    private readonly totals: Float64Array,
  ) {}

  add(call: number, workNs: Nanoseconds): void {
    this.moveTo(call);
    this.runningNs += workNs;
  }

  finish(): void {
    this.moveTo(NONE);
  }

  /** A zone comes after all that are around it, so the later of two is never around the other. */
  private moveTo(call: number): void {
    const { path, zones, entered } = this;
    for (let top = path.at(-1) ?? NONE; top !== call; top = path.at(-1) ?? NONE)
      if (top > call) this.count(path.pop()!, -1);
      else {
        entered.push(call);
        call = nearestTrusted(zones, zones.parent[call]!);
      }
    for (let zone = entered.pop(); zone !== undefined; zone = entered.pop()) {
      path.push(zone);
      this.count(zone, 1);
    }
  }

  private count(zone: number, step: 1 | -1): void {
    const site = this.zones.site[zone]!;
    const depths = (this.depths ??= new Int32Array(this.totals.length));
    const before = depths[site]!;
    depths[site] = before + step;
    if (before === 0 || before + step === 0) this.totals[site]! -= step * this.runningNs;
  }
}

export const cpuTracksOf = ({ tracks }: Trace): number[] =>
  [...tracks.keys()].filter((track) => tracks[track]!.kind === 'cpu');

const byThread = (trace: Trace, tracks: number[]): ((thread: number | undefined) => number[]) =>
  groupBy(tracks, (track) => [trace.tracks[track]!.thread]);

/**
 * Visits each piece of GPU work whose launch is known. It comes with its self time, so that a zone and the zones
 * inside it count once, each for the call that recorded it.
 */
function forEachLaunch(
  trace: Trace,
  { startNs, endNs }: TimeRange,
  visit: (thread: number, timeNs: Nanoseconds, workNs: Nanoseconds, track: number, zone: number) => void,
): void {
  trace.tracks.forEach((track, index) => {
    const { submits, zones, kind } = track;
    if (kind !== 'gpu' || !submits) return;
    let selfTimes: Float64Array | undefined;
    for (let zone = 0; zone < zones.length; zone++) {
      const timeNs = submits.start[zone]!;
      if (
        !(timeNs >= startNs && timeNs <= endNs) ||
        zones.flags[zone] !== 0 ||
        !isGpuWork(trace, track, zone)
      )
        continue;
      visit(submits.thread[zone]!, timeNs, (selfTimes ??= selfTimeByZone(track))[zone]!, index, zone);
    }
  });
}

/** For each site, the GPU work that calls inside it launched in the range. Nothing if the capture links none to a zone. */
export function launchedBySite(trace: Trace, range = ALL_TIME): Float64Array | undefined {
  const totals = new Float64Array(trace.sites.length);
  const sums = trace.tracks.map(({ zones }) => new SiteSums(zones, totals));
  forEachLaunchingCall(trace, range, cpuTracksOf(trace), (track, call, workNs) =>
    sums[track]!.add(call, workNs),
  );
  for (const each of sums) each.finish();
  return totals.some((totalNs) => totalNs > 0) ? totals : undefined;
}

/** Visits the innermost trustworthy zone around each launch in the range, on the tracks that are wanted. */
export function forEachLaunchingCall(
  trace: Trace,
  range: TimeRange,
  tracks: number[],
  visit: (track: number, call: number, workNs: Nanoseconds) => void,
): void {
  const tracksOf = byThread(trace, tracks);
  const finders = trace.threads.map((_, thread) =>
    tracksOf(thread).map((track) => ({ track, finder: new CallFinder(trace.tracks[track]!.zones) })),
  );
  forEachLaunch(trace, range, (thread, timeNs, workNs) => {
    if (thread === NONE) return;
    for (const { track, finder } of finders[thread]!) {
      const call = finder.at(timeNs);
      if (call !== NONE) visit(track, call, workNs);
    }
  });
}

/** The GPU zones that calls inside one CPU section launched, and their time. */
export function launchedBy(
  trace: Trace,
  { track, zone: section }: ZoneRef,
): { zones: ZoneRef[]; totalNs: Nanoseconds } {
  const { kind, thread: own, zones } = trace.tracks[track]!;
  const launched = { zones: [] as ZoneRef[], totalNs: 0 };
  if (kind !== 'cpu' || zones.flags[section] !== 0) return launched;
  const finder = new CallFinder(zones);
  const span = { startNs: zones.start[section]!, endNs: zones.end[section]! };
  forEachLaunch(trace, span, (thread, timeNs, workNs, track, zone) => {
    if (thread !== own) return;
    let call = finder.at(timeNs);
    while (call > section) call = zones.parent[call]!;
    if (call !== section) return;
    launched.zones.push({ track, zone });
    launched.totalNs += workNs;
  });
  return launched;
}

/**
 * The CPU zones around the call that launched a zone, the innermost first. Where one of those was itself set going
 * from elsewhere, as a backward pass is by its forward one, the zones around that call follow.
 */
export function callersOf(trace: Trace, launched: ZoneRef): ZoneRef[] {
  const tracksOf = byThread(trace, cpuTracksOf(trace));
  const callers: ZoneRef[] = [];
  const visit = ({ track: from, zone: row }: ZoneRef): void => {
    const { submits } = trace.tracks[from]!;
    if (!submits || Number.isNaN(submits.start[row])) return;
    for (const track of tracksOf(submits.thread[row])) {
      const { zones } = trace.tracks[track]!;
      let zone = new CallFinder(zones).at(submits.start[row]!);
      for (
        ;
        zone !== NONE && callers.length < MOST_CALLERS;
        zone = nearestTrusted(zones, zones.parent[zone]!)
      )
        if (!callers.some((known) => known.track === track && known.zone === zone))
          callers.push({ track, zone });
    }
  };
  visit(launched);
  for (const caller of callers) visit(caller);
  return callers;
}
