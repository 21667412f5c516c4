/**
 * The model of a frame: what is work, what is waiting, and for what. Verdicts, causes, regression limits and budgets
 * all read it.
 */

import { memoised } from '../../collections';
import type { Nanoseconds, TimeRange, ZoneRef } from '../../protocol/capture';
import type { Awaited } from '../../protocol/limit';
import { type FrameSet, NONE, type Trace } from '../model/trace';
import { FrameSample } from './frame-sample';
import { frameThreadTrack, trackOfThread } from './frame-thread';
import { GpuFrames } from './gpu-frames';
import { latenessOf } from './late-clock';
import { segmentsOf } from './segments';
import { lengthOf, overlapOf, siteOf, spanAt } from './spans';
import { sumOf } from './medians';
import { type ThreadRole, type Wait, Waits } from './waits';
import { zoneKeys } from './zone-keys';

/** One zone's self time in one frame, under whatever parents. */
export interface ZoneCost {
  selfNs: Nanoseconds;
  /** The section with the longest piece of it, and that piece. */
  section: ZoneRef;
  longestNs: Nanoseconds;
}

/** By `FrameModel.keyOf`. */
export type ZoneCosts = Map<number, ZoneCost>;

/** How a thread spent one frame. */
export interface ThreadFrame {
  waits: Wait[];
  /** The frame's time, less all waits. */
  busyNs: Nanoseconds;
  /** Without the waits for the GPU and the display. One for another thread stays, as the place where it was blocked. */
  costs: ZoneCosts;
  /** What `costs` would have outside any zone. */
  unzonedNs: Nanoseconds;
}

/** A range with fewer frames uses the waits that were learnt from the whole capture. */
const FEWEST_FRAMES_TO_LEARN = 48;
const MOST_KEPT_FRAMES = 64;

/** The waits that are followed to what they waited for. */
export const isFollowed = ({ on }: { on: Awaited }): boolean => on === 'gpu' || on === 'display';

const models = new WeakMap<FrameSet, FrameModel>();

/** Shared by all that ask about one set of frames. It must have a rendered frame. */
export function frameModelOf(trace: Trace, set: FrameSet): FrameModel {
  if (models.get(set)?.trace !== trace) models.set(set, new FrameModel(trace, set, renderedRows(set)));
  return models.get(set)!;
}

export const renderedRows = ({ frames }: FrameSet): Uint32Array =>
  new Uint32Array(frames.length).map((_, row) => row).filter((row) => frames.partial[row] === 0);

export class FrameModel {
  readonly sample: FrameSample;
  readonly gpu: GpuFrames;
  /** The track of the thread that marks the frames, or `NONE`. */
  readonly ownTrack: number;
  /** The track of the thread to which that one hands its frames, or `NONE`. */
  readonly renderTrack: number;
  /** The tracks of the threads that draw a browser's frames, the last first. */
  readonly laterTracks: number[];
  private readonly keys: Uint32Array;
  private readonly waitsByTrack = new Map<number, Waits>();
  private readonly kept = new Map<number, ThreadFrame>();

  /** @param rows Of rendered frames. */
  constructor(
    readonly trace: Trace,
    readonly set: FrameSet,
    readonly rows: Uint32Array,
    readonly whole?: FrameModel,
  ) {
    this.sample = new FrameSample(trace, set, rows);
    this.ownTrack = whole?.ownTrack ?? frameThreadTrack(trace, set);
    this.gpu = whole?.gpu ?? this.gpuFramesByCpuClock();
    this.renderTrack = trackOfThread(trace, set.handovers?.thread.find((thread) => thread !== NONE) ?? NONE);
    this.laterTracks = (set.laterThreads ?? [])
      .map((thread) => trackOfThread(trace, thread))
      .filter((track) => track !== NONE);
    this.keys = zoneKeys(trace);
  }

  /** The model of some of the frames, in which other zones may wait. Undefined if none of them is rendered. */
  within(firstRow: number, lastRow: number): FrameModel | undefined {
    const rows = this.rows.filter((row) => row >= firstRow && row <= lastRow);
    return rows.length === 0 ? undefined : new FrameModel(this.trace, this.set, rows, this);
  }

  /** A number that is the same for all sections of one zone. */
  keyOf(section: ZoneRef): number {
    return this.keys[siteOf(this.trace, section)]!;
  }

  /** The waits of a CPU track. */
  waitsOf(track: number): Waits {
    if (this.whole && this.rows.length < FEWEST_FRAMES_TO_LEARN) return this.whole.waitsOf(track);
    return memoised(
      this.waitsByTrack,
      track,
      () => new Waits(this.trace, track, this.sample, this.gpu, this.roleOf(track)),
    );
  }

  private gpuFramesByCpuClock(): GpuFrames {
    const { trace, set, sample } = this;
    const recorded = new GpuFrames(trace, set, sample.typicalNs, sample.rows);
    const lateNsAt = latenessOf(trace, sample, recorded, this.ownTrack);
    return lateNsAt ? new GpuFrames(trace, set, sample.typicalNs, sample.rows, lateNsAt) : recorded;
  }

  private roleOf(track: number): ThreadRole {
    if (track !== this.ownTrack) return 'other';
    return this.set.laterThreads ? 'event loop' : 'main loop';
  }

  /** A frame on its own thread, and on the render thread once that has it. A zone that reaches outside the frame counts for the part inside. */
  cpuOf(row: number): ThreadFrame {
    let frame = this.kept.get(row);
    if (frame) return frame;
    frame = this.measure(row);
    if (this.kept.size === MOST_KEPT_FRAMES) this.kept.delete(this.kept.keys().next().value!);
    this.kept.set(row, frame);
    return frame;
  }

  /** The self times of another thread's zones during a frame. */
  costsOn(track: number, row: number): ZoneCosts {
    const costs: ZoneCosts = new Map();
    this.addSelfTimes(costs, track, spanAt(this.set.frames, row), []);
    return costs;
  }

  /** The passes that a frame submitted, as far as they had run by a time. */
  gpuCostsOf(row: number, untilNs = Infinity): ZoneCosts {
    const costs: ZoneCosts = new Map();
    for (const { section, startNs, endNs, isUnzoned } of this.gpu.of(row).work)
      if (!isUnzoned) this.add(costs, section, Math.min(endNs, untilNs) - startNs);
    return costs;
  }

  private measure(row: number): ThreadFrame {
    const { ownTrack, renderTrack, set } = this;
    const span = spanAt(set.frames, row);
    const costs: ZoneCosts = new Map();
    if (ownTrack === NONE) return { waits: [], busyNs: lengthOf(span), costs, unzonedNs: 0 };

    let waits = set.isUntraced ? [] : this.waitsOf(ownTrack).in(row);
    let unzonedNs;
    if (renderTrack === NONE || set.handovers!.thread[row] === NONE)
      unzonedNs = this.addSelfTimes(costs, ownTrack, span, waits);
    else {
      const drawing = spanAt(set.handovers!, row);
      const own = { startNs: span.startNs, endNs: drawing.startNs };
      // Such a frame begins at vsync, so nothing within it waits for the display.
      waits = waits
        .filter((wait) => wait.on !== 'display' && overlapOf(wait, own) > 0)
        .map((wait) => ({ ...wait, endNs: Math.min(wait.endNs, own.endNs) }));
      unzonedNs =
        this.addSelfTimes(costs, ownTrack, own, waits) + this.addSelfTimes(costs, renderTrack, drawing, []);
      // Once it is drawn, a frame lasts only until the GPU has finished it.
      if (span.endNs > drawing.endNs)
        waits.push({ startNs: drawing.endNs, endNs: span.endNs, on: 'gpu', zone: NONE });
    }
    return { waits, busyNs: lengthOf(span) - timeIn(waits, span), costs, unzonedNs };
  }

  /** Returns the time outside any zone. */
  private addSelfTimes(costs: ZoneCosts, track: number, span: TimeRange, waits: Wait[]): Nanoseconds {
    const followed = waits.filter(isFollowed);
    let unzonedNs = 0;
    for (const segment of segmentsOf(this.trace.tracks[track]!.zones, span)) {
      const inside = {
        startNs: Math.max(segment.startNs, span.startNs),
        endNs: Math.min(segment.endNs, span.endNs),
      };
      const selfNs = Math.max(0, lengthOf(inside) - timeIn(followed, inside));
      if (segment.zone === NONE) unzonedNs += selfNs;
      else this.add(costs, { track, zone: segment.zone }, selfNs);
    }
    return unzonedNs;
  }

  private add(costs: ZoneCosts, section: ZoneRef, ns: Nanoseconds): void {
    if (ns <= 0) return;
    const key = this.keyOf(section);
    const cost = costs.get(key) ?? costs.set(key, { selfNs: 0, section, longestNs: 0 }).get(key)!;
    cost.selfNs += ns;
    if (ns <= cost.longestNs) return;
    cost.section = section;
    cost.longestNs = ns;
  }
}

export const timeIn = (waits: TimeRange[], span: TimeRange): Nanoseconds =>
  waits.length === 0 ? 0 : sumOf(waits.map((wait) => overlapOf(wait, span)));
