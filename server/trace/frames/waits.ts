/**
 * Which of a thread's time is waiting, and for what. It learns from a sample of frames which zones wait, by their
 * timing alone, and then judges each segment of those zones by itself.
 */

import { memoised } from '../../collections';
import type { Nanoseconds, TimeRange } from '../../protocol/capture';
import type { Awaited } from '../../protocol/limit';
import { firstIndex } from '../model/search';
import { LockAction, NONE, type Trace, type Zones } from '../model/trace';
import { type BlockedLaunch, blockedLaunches } from './backlog';
import type { FrameSample } from './frame-sample';
import { type GpuFrame, type GpuFrames } from './gpu-frames';
import {
  CLOCK_ERROR_NS,
  clockErrorOf,
  type Ending,
  endingOf,
  followsGpu,
  isPrompt,
  waitsForGpu,
  waitsLooselyForGpu,
} from './gpu-waits';
import { beatOfHeldQueue } from './held-queue';
import { ABSORBING_UNSTEADINESS, fillsUpFrame, type Pacing, pacingOf } from './pacing';
import { type Segment, segmentsOf } from './segments';
import { lengthOf, overlapOf } from './spans';
import { deviationOf, medianOf } from './medians';
import { awaitedThread } from './thread-waits';
import { zoneKeys } from './zone-keys';

export interface Wait extends TimeRange {
  on: Awaited;
  /** In whose self time it lies. `NONE` outside any zone. */
  zone: number;
  /** The GPU's frame that it ended with. */
  gpuFrame?: GpuFrame;
  /** Whether it is a launch that waited for room in its stream. */
  isQueueFull?: boolean;
  /** The track of the thread that it waited for. */
  track?: number;
  /** The period of the display or the limiter that it waited for. */
  periodNs?: Nanoseconds;
}

/** Only in a main loop can the time outside any zone be work. A browser's page has an event loop, which vsync wakes. */
export type ThreadRole = 'main loop' | 'event loop' | 'other';

/** What the sampled frames show of the segments at one place in the code. */
interface UsualWait extends Pick<Wait, 'track' | 'periodNs'> {
  on?: Awaited;
  /** Zero unless most frames have such a segment. */
  usualNs: Nanoseconds;
}

// These are shares of a typical frame's time.
const LEAST_WAIT_SHARE = 0.01;
const LEAST_THREAD_WAIT_SHARE = 0.05;
const LEAST_STRETCH_SHARE = 0.15;
/** The greatest `Pacing.unsteadiness` under vsync, where a wait also absorbs the jitter of the wake-up before it. Work has 1.4 or more. */
const LOCKED_UNSTEADINESS = 1.25;
/** Such a wait's period varies this much less than the delay from the GPU's end to its own. */
const BEAT_RATIO = 0.25;
/** A wait for the display is over within about one period. */
const LONGEST_PACED_SHARE = 1.1;
/** A shorter wait for a lock is only the cost of taking a free one. */
const LEAST_LOCK_WAIT_NS = 2000;
/** The key of a segment that has no zone around it or after it. */
const UNZONED = 0;

export class Waits {
  private readonly zones: Zones;
  private readonly keys: Uint32Array;
  private readonly usualWaits = new Map<number, UsualWait>();
  private readonly forLocks: TimeRange[];
  private readonly forRoom: BlockedLaunch[];
  private readonly usualGpuNs: Nanoseconds;

  constructor(
    private readonly trace: Trace,
    private readonly track: number,
    private readonly sample: FrameSample,
    private readonly gpu: GpuFrames,
    private readonly role: ThreadRole,
  ) {
    this.zones = trace.tracks[track]!.zones;
    this.keys = zoneKeys(trace);
    this.forLocks = lockWaits(trace, trace.tracks[track]!.thread ?? NONE);
    this.forRoom = gpu.sharesCpuClock ? blockedLaunches(trace, trace.tracks[track]!) : [];
    this.usualGpuNs = medianOf(sample.rows.map((row) => gpu.of(row).busyNs));
    this.learn();
    if (role === 'event loop') this.usualWaits.set(UNZONED, idleTimeIn(sample));
  }

  /** Whether anything on the thread is known to wait frame after frame. */
  get areKnown(): boolean {
    return [...this.usualWaits.values()].some(({ on }) => on !== undefined);
  }

  /** Whether anything on the thread is known to wait for the display or a limiter. */
  get arePaced(): boolean {
    return [...this.usualWaits.values()].some(({ on }) => on === 'display');
  }

  /** Whether the thread waits often enough to change a median. */
  get areCommon(): boolean {
    return this.areKnown || this.forLocks.length + this.forRoom.length > 0;
  }

  /** Whether a zone is known to wait frame after frame. */
  isWaiting(zone: number): boolean {
    return this.usualWaits.get(this.keyOf({ zone, next: NONE }))?.on !== undefined;
  }

  /** The waits from the start of a frame to that of the next, in order. They may reach outside that time. */
  in(row: number): Wait[] {
    const span = this.sample.periodOf(row);
    const inferred = withOneVsync(
      this.longSegments(row).flatMap((segment) => this.waitIn(segment, row) ?? []),
    );
    const locks = during(this.forLocks, span).map((wait): Wait => ({ ...wait, on: 'lock', zone: NONE }));
    const launches = during(this.forRoom, span).map((wait): Wait => ({
      ...wait,
      on: 'gpu',
      isQueueFull: true,
    }));
    const recorded = [...locks, ...launches];
    const isExplained = (wait: Wait): boolean =>
      recorded.some((other) => overlapOf(other, wait) > lengthOf(wait) / 2);
    const kept = inferred.filter((wait) => !isExplained(wait));
    const apart = recorded.filter((other) => !kept.some((wait) => overlapOf(other, wait) > 0));
    return [...kept, ...apart].sort((a, b) => a.startNs - b.startNs);
  }

  private waitIn(segment: Segment, row: number): Wait | undefined {
    const { startNs, endNs, zone } = segment;
    const { on, usualNs = 0, track, periodNs } = this.usualWaits.get(this.keyOf(segment)) ?? {};
    const excessNs = lengthOf(segment) - usualNs;
    const isStretched = excessNs > LEAST_STRETCH_SHARE * this.sample.typicalNs;
    const ending = on === 'gpu' || isStretched ? this.endingOf(segment, row) : undefined;
    // One ending may be chance. It is not when a rare zone ends right on it, or when the GPU was late by as much.
    const isSure = ending && (on === 'gpu' || (usualNs === 0 && isPrompt(ending)));
    const sure = isSure ? ending : isStretched ? this.lateEndingOf(segment, row, excessNs) : undefined;
    if (sure) return { startNs, endNs, zone, on: 'gpu', gpuFrame: sure.awaited };
    if (!on) return undefined;
    // What nothing explains is the zone's own time.
    const longestNs = on === 'gpu' ? usualNs : Infinity;
    if (longestNs === 0) return undefined;
    return { startNs, endNs: Math.min(endNs, startNs + longestNs), zone, on, track, periodNs };
  }

  private learn(): void {
    const observed = new Map<
      number,
      { segments: Segment[]; endings: Ending[]; byRow: Map<number, Segment> }
    >();
    for (const row of this.sample.rows) {
      const { endNs } = this.sample.periodOf(row);
      for (const segment of this.longSegments(row).filter((each) => each.endNs <= endNs)) {
        const key = this.keyOf(segment);
        const { segments, endings, byRow } = memoised(observed, key, () => ({
          segments: [],
          endings: [],
          byRow: new Map<number, Segment>(),
        }));
        segments.push(segment);
        const ending = this.endingOf(segment, row);
        if (ending) endings.push(ending);
        // Of two like segments, the longer is now the one and now the other, which would hide their beat.
        if (!byRow.has(row) || lengthOf(segment) > lengthOf(byRow.get(row)!) / 2) byRow.set(row, segment);
      }
    }
    const pacings = new Map([...observed].map(([key, { byRow }]) => [key, pacingOf(byRow)]));
    const steadiest = Math.min(...[...pacings.values()].map((pacing) => pacing?.unsteadiness ?? Infinity));
    for (const [key, { segments, endings, byRow }] of observed) {
      const lengthNs = medianOf([...byRow.values()].map(lengthOf));
      const usualNs = 2 * byRow.size >= this.sample.rows.length ? lengthNs : 0;
      const pacing = pacings.get(key);
      const kind = this.kindOf(
        segments,
        endings,
        byRow,
        lengthNs,
        pacing,
        pacing?.unsteadiness === steadiest,
      );
      this.usualWaits.set(key, { usualNs, ...kind });
    }
  }

  private kindOf(
    segments: Segment[],
    endings: Ending[],
    byRow: Map<number, Segment>,
    lengthNs: Nanoseconds,
    pacing: Pacing | undefined,
    isSteadiest: boolean,
  ): Omit<UsualWait, 'usualNs'> {
    const { unsteadiness = Infinity, isLocked, isRound, periodNs, deviationNs = NaN } = pacing ?? {};
    const absorbs = unsteadiness < ABSORBING_UNSTEADINESS;
    const isLong = lengthNs >= LEAST_THREAD_WAIT_SHARE * this.sample.typicalNs;
    const forThread = (): Omit<UsualWait, 'usualNs'> | undefined => {
      if (!isLong || (this.role === 'other' && segments[0]!.zone === NONE)) return undefined;
      const track = awaitedThread(this.trace, this.track, segments);
      return track === NONE ? undefined : { on: 'thread', track };
    };
    const forDisplay = { on: 'display', periodNs } as const;
    // Under vsync the GPU may itself wait for the display, so that a wait for its fence ends at vsync too.
    if (isLocked && (absorbs || (isSteadiest && unsteadiness < LOCKED_UNSTEADINESS)))
      // At an odd rate, the beat may be that of a steady GPU behind another thread.
      return isRound ? forDisplay : (forThread() ?? forDisplay);
    // With a variable refresh rate, one zone waits for the GPU in the slow frames and for the display in the others.
    const keepsBeat = deviationNs < BEAT_RATIO * deviationOf(endings.map(({ delayNs }) => delayNs));
    if (waitsForGpu(segments, endings)) {
      const beatNs = isRound && keepsBeat ? periodNs : beatOfHeldQueue(this.gpu, this.sample.rows);
      return beatNs ? { on: 'display', periodNs: beatNs } : { on: 'gpu' };
    }
    if (absorbs && isRound) return forDisplay;
    if (waitsLooselyForGpu(segments, endings)) return { on: 'gpu' };
    const isWait =
      absorbs || (isLong && (fillsUpFrame(byRow) || (this.gpu.mayHideWork && followsGpu(byRow, this.gpu))));
    return forThread() ?? (isWait ? { on: 'unknown' } : {});
  }

  private endingOf(segment: Segment, row: number): Ending | undefined {
    return this.gpu.sharesCpuClock ? endingOf(segment, this.gpu.during(row, segment)) : undefined;
  }

  /** The display, or a thread in between, can add up to a frame to a wait for the GPU. */
  private lateEndingOf(segment: Segment, row: number, excessNs: Nanoseconds): Ending | undefined {
    const frames = this.gpu.sharesCpuClock ? this.gpu.during(row, segment) : [];
    const errorNs = this.gpu.mayHideWork ? clockErrorOf(frames) : CLOCK_ERROR_NS.least;
    const isLate = ({ busyNs, endNs }: GpuFrame): boolean =>
      busyNs - this.usualGpuNs >= excessNs / 2 && endNs <= segment.endNs + errorNs;
    return frames.some(isLate) ? endingOf(segment, frames, this.sample.typicalNs, errorNs) : undefined;
  }

  private longSegments(row: number): Segment[] {
    return segmentsOf(this.zones, this.sample.periodOf(row), LEAST_WAIT_SHARE * this.sample.typicalNs);
  }

  /** A segment is known by its zone and the child that ends it, or else the caller, since one function may wait for several things. */
  private keyOf({ zone, next }: Pick<Segment, 'zone' | 'next'>): number {
    if (zone === NONE && this.role === 'event loop') return UNZONED;
    const [around, after] = [zone, next === NONE ? (this.zones.parent[zone] ?? NONE) : next].map((each) =>
      each === NONE ? 0 : this.keys[this.zones.site[each]!]! + 1,
    );
    return around! * (this.keys.length + 1) + after!;
  }
}

/** What an event loop waits for between its tasks. One that draws less often than it could may be held up by another. */
const idleTimeIn = ({ isAtDisplayRate, beatNs }: FrameSample): UsualWait =>
  isAtDisplayRate ? { on: 'display', periodNs: beatNs, usualNs: 0 } : { on: 'unknown', usualNs: 0 };

/** Shortens a frame's waits for the display to about one period in all. */
function withOneVsync(waits: Wait[]): Wait[] {
  let waitedNs = 0;
  return waits.flatMap((wait) => {
    if (wait.on !== 'display') return wait;
    const lengthNs = Math.min(lengthOf(wait), LONGEST_PACED_SHARE * wait.periodNs! - waitedNs);
    waitedNs += Math.max(lengthNs, 0);
    return lengthNs > 0 ? { ...wait, endNs: wait.startNs + lengthNs } : [];
  });
}

/** @param waits In order, and none overlapping another. */
function during<Span extends TimeRange>(waits: Span[], { startNs, endNs }: TimeRange): Span[] {
  const from = firstIndex(0, waits.length, (each) => waits[each]!.endNs > startNs);
  return waits.slice(
    from,
    firstIndex(0, waits.length, (each) => waits[each]!.startNs > endNs),
  );
}

/** In order. A thread waits for one lock at a time. */
function lockWaits({ locks }: Trace, thread: number): TimeRange[] {
  const waits: TimeRange[] = [];
  for (const { events } of locks) {
    let startNs = NaN;
    for (let event = 0; event < events.length; event++) {
      if (events.thread[event] !== thread) continue;
      const [action, timeNs] = [events.action[event], events.time[event]!];
      const isObtained = action === LockAction.obtain || action === LockAction.obtainShared;
      if (isObtained && timeNs - startNs > LEAST_LOCK_WAIT_NS) waits.push({ startNs, endNs: timeNs });
      startNs = action === LockAction.wait || action === LockAction.waitShared ? timeNs : NaN;
    }
  }
  return waits.sort((a, b) => a.startNs - b.startNs);
}
