/** What the GPU did for each frame, on all its queues. */

import { memoised } from '../../collections';
import type { Nanoseconds, TimeRange, ZoneRef } from '../../protocol/capture';
import { isGpuWork } from '../model/gpu-work';
import { firstIndex } from '../model/search';
import { isAscending } from '../model/sort';
import { type FrameSet, NONE, type Trace, type Track } from '../model/trace';
import { hasLaunchQueues, mayHaveBacklog } from './backlog';
import { FrameFinder } from './frame-sets';
import { Groups } from '../model/groups';
import { childrenOf } from '../model/tree';
import { frameTimes, LEAST_IDLE_SHARE, MOST_FRAMES_IN_FLIGHT } from './membership';
import { lengthOf, overlapOf, spanAt } from './spans';
import { evenly, medianOf, sumOf } from './medians';
import { zoneKeys } from './zone-keys';

/** A part of a zone's self time in which the GPU worked. */
export interface GpuWork extends TimeRange {
  section: ZoneRef;
  /** NaN if the capture does not say. */
  submittedNs: Nanoseconds;
  /** Whether it lies in a zone around the whole frame, and in no pass. */
  isUnzoned: boolean;
}

/** A moment that a thread can wait for: a queue has finished a frame, or has run out of work. */
export interface Completion {
  timeNs: Nanoseconds;
  submittedNs: Nanoseconds;
}

export interface GpuFrame extends TimeRange {
  row: number;
  work: GpuWork[];
  /** The union of `work`, in order. */
  busy: TimeRange[];
  busyNs: Nanoseconds;
  /** The part of `busyNs` that lies in no pass. */
  unzonedNs: Nanoseconds;
  /** In order. */
  completions: Completion[];
  /** Whether a zone's times are missing or untrustworthy. */
  isIncomplete: boolean;
}

/** A zone whose children leave less of it than this only wraps them. */
const WRAPPER_SELF_SHARE = 0.05;
/** Clocks that were matched once, and never calibrated, disagree by this much. */
export const CLOCK_TOLERANCE_NS = 1e6;
const SAMPLED_FRAMES = 32;
const MOST_KEPT_WORK = 200_000;

interface Queue {
  index: number;
  track: Track;
  /** Group n + 1 has the zones of frame n. */
  byFrame: Pick<Groups, 'get'>;
}

export class GpuFrames {
  /** Whether GPU times can be compared with CPU times. */
  readonly sharesCpuClock: boolean;
  private readonly queues: Queue[];
  private readonly keys: Uint32Array;
  private readonly wrappers: Set<number>;
  /** The first start and the last end of each frame's zones. A start is NaN until it is asked for. */
  private readonly firstStarts: Float64Array;
  private readonly lastEnds: Float64Array;
  private readonly kept = new Map<number, GpuFrame>();
  private keptWork = 0;

  /**
   * @param sample Rows of rendered frames.
   * @param lateNsAt By how much the recorded times of a frame's GPU work are too late.
   */
  constructor(
    private readonly trace: Trace,
    private readonly set: FrameSet,
    private readonly typicalFrameNs: Nanoseconds,
    sample: number[],
    private readonly lateNsAt: (row: number) => Nanoseconds = () => 0,
  ) {
    this.keys = zoneKeys(trace);
    this.firstStarts = new Float64Array(set.frames.length).fill(NaN);
    this.lastEnds = new Float64Array(set.frames.length);
    this.queues = trace.tracks.flatMap((track, index) => {
      if (track.kind !== 'gpu') return [];
      return [{ index, track, byFrame: groupedByFrame(frameTimes(track), set) }];
    });
    const rows = evenly(sample, SAMPLED_FRAMES);
    this.sharesCpuClock =
      !trace.notes.isGpuClockPinned && this.queues.every((queue) => this.isInStep(queue, rows));
    this.wrappers = this.findWrappers(rows);
  }

  /** Whether the GPU may work outside its zones, at times that the CPU's can show. Every launch of a stream is traced. */
  get mayHideWork(): boolean {
    return this.sharesCpuClock && !hasLaunchQueues(this.trace);
  }

  /** The trustworthy zones that a frame submitted, for each GPU track. */
  zonesOf(row: number): { track: number; zones: Uint32Array }[] {
    return this.queues.map((queue) => ({ track: queue.index, zones: trustedZones(queue, row) }));
  }

  /** Whether the zone's children stand for all its work. */
  isWrapper(site: number): boolean {
    return this.wrappers.has(this.keys[site]!);
  }

  of(row: number): GpuFrame {
    let frame = this.kept.get(row);
    if (frame) return frame;
    frame = this.measure(row);
    for (const [oldest, { work }] of this.kept) {
      if (this.keptWork < MOST_KEPT_WORK || this.kept.size <= 2 * MOST_FRAMES_IN_FLIGHT) break;
      this.kept.delete(oldest);
      this.keptWork -= work.length + 1;
    }
    this.kept.set(row, frame);
    this.keptWork += frame.work.length + 1;
    return frame;
  }

  /** The frames on which the GPU worked during a part of the CPU's frame `row`. */
  during(row: number, span: TimeRange): GpuFrame[] {
    const frames: GpuFrame[] = [];
    let first = Math.max(0, row - MOST_FRAMES_IN_FLIGHT);
    // A queue of launches can hold any number of frames.
    while (first > 0 && this.extentOf(first).endNs > span.startNs) first--;
    for (let other = first; other <= Math.min(row + 1, this.set.frames.length - 1); other++) {
      const { startNs, endNs } = this.extentOf(other);
      if (endNs > span.startNs && startNs < span.endNs && overlapOf(this.of(other), span) > 0)
        frames.push(this.of(other));
    }
    return frames;
  }

  /** Whether the GPU had yet to reach a frame's first launch when the CPU had made its last. */
  isBehindBacklog(row: number): boolean {
    if (!this.sharesCpuClock || !hasLaunchQueues(this.trace)) return false;
    const { busyNs, startNs } = this.of(row);
    return busyNs > 0 && startNs > this.set.frames.end[row]!;
  }

  /** From a frame's first start to its last end. It is cheap, and saves measuring most frames. */
  private extentOf(row: number): TimeRange {
    const { firstStarts, lastEnds } = this;
    if (Number.isNaN(firstStarts[row])) {
      let [startNs, endNs] = [Infinity, -Infinity];
      for (const { track, byFrame } of this.queues)
        for (const zone of byFrame.get(row + 1)) {
          startNs = Math.min(startNs, track.zones.start[zone]!);
          endNs = Math.max(endNs, track.zones.end[zone]!);
        }
      [firstStarts[row], lastEnds[row]] = [startNs - this.lateNsAt(row), endNs - this.lateNsAt(row)];
    }
    return { startNs: firstStarts[row]!, endNs: lastEnds[row]! };
  }

  private measure(row: number): GpuFrame {
    let work: GpuWork[] = [];
    let completions: Completion[] = [];
    let [unzonedNs, isIncomplete] = [0, false];
    const lateNs = this.lateNsAt(row);
    for (const queue of this.queues) {
      const all = trustedZones(queue, row);
      isIncomplete ||= all.length < queue.byFrame.get(row + 1).length;
      const zones = all.filter((zone) => isGpuWork(this.trace, queue.track, zone));
      if (zones.length === 0) continue;
      const around = zoneAroundAll(queue.track, zones);
      const own: GpuWork[] = [];
      for (const zone of zones) this.addWork(queue, zone, zone === around, lateNs, own);
      own.sort((a, b) => a.startNs - b.startNs);
      unzonedNs += sumOf(own.filter(({ isUnzoned }) => isUnzoned).map(lengthOf));
      const endNs = zones.reduce((last, zone) => Math.max(last, queue.track.zones.end[zone]!), -Infinity);
      completions = completions.concat(this.completionsOf(own, endNs - lateNs));
      work = work.concat(own);
    }
    const busy = unionOf(work);
    const busyNs = sumOf(busy.map(lengthOf));
    completions.sort((a, b) => a.timeNs - b.timeNs);
    const [startNs, endNs] = [busy[0]?.startNs ?? Infinity, completions.at(-1)?.timeNs ?? -Infinity];
    unzonedNs = Math.min(unzonedNs, busyNs);
    return { row, startNs, endNs, work, busy, busyNs, unzonedNs, completions, isIncomplete };
  }

  /** A GPU that has reached a command which the CPU has yet to record stands still, whatever zone is open. */
  private addWork(
    { index, track }: Queue,
    zone: number,
    isUnzoned: boolean,
    lateNs: Nanoseconds,
    work: GpuWork[],
  ): void {
    const { zones, submits } = track;
    const { start, end, site, parent, flags } = zones;
    const hasChildren = parent[zone + 1] === zone;
    if (hasChildren && this.isWrapper(site[zone]!)) return;
    const section = { track: index, zone };
    const submittedNs = submits?.start[zone] ?? NaN;
    let fromNs = start[zone]! - lateNs;
    const canStarve = this.sharesCpuClock && fromNs >= submittedNs;
    const addUntil = (endNs: Nanoseconds, recordedNs = NaN): void => {
      const isStarved = canStarve && recordedNs > fromNs && recordedNs <= endNs + CLOCK_TOLERANCE_NS;
      const startNs = isStarved ? recordedNs : fromNs;
      if (endNs > startNs) work.push({ startNs, endNs, section, submittedNs, isUnzoned });
    };
    if (hasChildren)
      for (const child of childrenOf(zones, zone).filter((each) => flags[each] === 0)) {
        addUntil(Math.min(start[child]!, end[zone]!) - lateNs, submits?.start[child]);
        fromNs = Math.max(fromNs, end[child]! - lateNs);
      }
    addUntil(end[zone]! - lateNs, submits?.end[zone]);
  }

  /** @param work Of one queue, in order. */
  private completionsOf(work: GpuWork[], lastNs: Nanoseconds): Completion[] {
    const completions: Completion[] = [];
    let latest = work[0];
    if (!latest) return [];
    for (const next of work) {
      const idleNs = next.startNs - latest.endNs;
      const ranDry = Number.isNaN(next.submittedNs)
        ? idleNs > LEAST_IDLE_SHARE * this.typicalFrameNs
        : idleNs > 0 && next.submittedNs > latest.endNs;
      if (ranDry) completions.push({ timeNs: latest.endNs, submittedNs: latest.submittedNs });
      if (next.endNs > latest.endNs) latest = next;
    }
    return [...completions, { timeNs: lastNs, submittedNs: latest.submittedNs }];
  }

  /**
   * Whether the queue's clock agrees with the CPU's: work starts after it was submitted, and within the frames that
   * can be in flight unless it has a backlog.
   */
  private isInStep(queue: Queue, rows: number[]): boolean {
    const { zones, submits } = queue.track;
    if (!submits) return true;
    // A frame's first zone may be an annotation, which nothing submitted.
    const firsts = rows.flatMap(
      (row) => trustedZones(queue, row).find((zone) => !Number.isNaN(submits.start[zone])) ?? [],
    );
    const lagOf = (zone: number): Nanoseconds => zones.start[zone]! - submits.start[zone]!;
    const lagNs = medianOf(firsts.map(lagOf));
    if (lagNs > (MOST_FRAMES_IN_FLIGHT - 2) * this.typicalFrameNs) {
      // A stream that starts any launch at once has the right clock, however far behind it is at other times.
      const isEverPrompt = zones.start.some((_, zone) => Math.abs(lagOf(zone)) < CLOCK_TOLERANCE_NS);
      return (
        (queue.track.isInOrderStream === true && isEverPrompt) || mayHaveBacklog(this.trace, queue.track)
      );
    }
    return !(lagNs < -2 * CLOCK_TOLERANCE_NS);
  }

  /**
   * Finds the zones that only wrap others. One around a whole frame counts as such too, unless the capture says when
   * its passes were recorded, since the time between them may be idle.
   */
  private findWrappers(rows: number[]): Set<number> {
    const selfShares = new Map<number, number[]>();
    for (const queue of this.queues) {
      const { zones, submits } = queue.track;
      for (const trusted of rows.map((row) => trustedZones(queue, row))) {
        const around = zoneAroundAll(queue.track, trusted);
        for (const zone of trusted.filter((each) => zones.parent[each + 1] === each)) {
          const children = childrenOf(zones, zone).map((child) => spanAt(zones, child));
          const share = 1 - sumOf(unionOf(children).map(lengthOf)) / lengthOf(spanAt(zones, zone));
          const isUnknown = zone === around && Number.isNaN(submits?.end[zone] ?? NaN);
          const key = this.keys[zones.site[zone]!]!;
          memoised(selfShares, key, () => []).push(isUnknown ? 0 : share || 0);
        }
      }
    }
    const wrappers = [...selfShares].filter(([, shares]) => medianOf(shares) < WRAPPER_SELF_SHARE);
    return new Set(wrappers.map(([key]) => key));
  }
}

/** The least time from the recording of a pass to its start. Infinity if the capture does not say. */
export const leastLagOf = ({ work }: GpuFrame): Nanoseconds =>
  work.reduce(
    (least, { startNs, submittedNs }) => (startNs - submittedNs < least ? startNs - submittedNs : least),
    Infinity,
  );

/** Most queues are submitted in order of time, so that a frame's zones can be looked up and need no sorting. */
function groupedByFrame(times: Float64Array, { frames }: FrameSet): Queue['byFrame'] {
  if (!isAscending(times)) {
    const finder = new FrameFinder(frames);
    const groupOf = new Uint32Array(times.length);
    for (let zone = 0; zone < times.length; zone++) groupOf[zone] = finder.at(times[zone]!) + 1;
    return Groups.of(groupOf, frames.length + 1);
  }
  const firstFrom = (timeNs: Nanoseconds): number =>
    firstIndex(0, times.length, (zone) => times[zone]! >= timeNs);
  return {
    get(group) {
      const row = group - 1;
      const from = firstFrom(frames.start[row]!);
      const to = frames.partial[row]
        ? from
        : firstFrom(Math.min(frames.end[row]!, frames.start[row + 1] ?? Infinity));
      const zones = new Uint32Array(Math.max(0, to - from));
      for (let at = 0; at < zones.length; at++) zones[at] = from + at;
      return zones;
    },
  };
}

const trustedZones = ({ track, byFrame }: Queue, row: number): Uint32Array =>
  track.suspects.length === 0
    ? byFrame.get(row + 1)
    : byFrame.get(row + 1).filter((zone) => track.zones.flags[zone] === 0);

/** The zone that holds all the others of a frame, or `NONE`. */
function zoneAroundAll({ zones }: Track, members: Uint32Array): number {
  const first = members[0]!;
  const holdsAll =
    members.length > 1 && members.every((zone) => zone === first || zones.parent[zone]! >= first);
  return holdsAll ? first : NONE;
}

export function unionOf(spans: TimeRange[]): TimeRange[] {
  const union: TimeRange[] = [];
  for (const { startNs, endNs } of spans.toSorted((a, b) => a.startNs - b.startNs)) {
    const last = union.at(-1);
    if (last && startNs <= last.endNs) last.endNs = Math.max(last.endNs, endNs);
    else union.push({ startNs, endNs });
  }
  return union;
}
