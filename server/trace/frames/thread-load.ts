/** How long a thread works and waits in an ordinary frame, and where. */

import { memoised } from '../../collections';
import type { Nanoseconds } from '../../protocol/capture';
import type { Awaited, WaitSite } from '../../protocol/limit';
import { NONE } from '../model/trace';
import { type FrameModel, timeIn } from './frame-model';
import { medianOf, sumOf } from './medians';
import { VSYNC_TOLERANCE } from './pacing';
import { segmentsOf } from './segments';
import { lengthOf, overlapOf, siteOf, spanAt } from './spans';
import type { Wait } from './waits';
import { zoneKeys } from './zone-keys';

/** How far apart a wait and the GPU's work may end, and still end together. */
const WAKING_NS = 300_000;

export class ThreadLoad {
  /** For each sampled frame. */
  private readonly waits: Wait[][];

  constructor(
    private readonly model: FrameModel,
    readonly track: number,
  ) {
    this.waits = model.sample.ordinary.map((row) => model.waitsOf(track).in(row));
  }

  get marksFrames(): boolean {
    return this.track === this.model.ownTrack;
  }

  /** The share of the frame's time in which the thread waits for any of these. */
  shareOf(...awaited: Awaited[]): number {
    return this.waitingFor(awaited) / this.model.sample.typicalNs || 0;
  }

  waitingFor(awaited: Awaited[]): Nanoseconds {
    return medianOf(this.timesIn((wait) => awaited.includes(wait.on)));
  }

  /** The ordinary frames that spend at least this share of their time in such waits. */
  rowsWaitingFor(awaited: Awaited, share: number): number[] {
    const { sample } = this.model;
    const times = this.timesIn(({ on }) => on === awaited);
    return sample.ordinary.filter((row, at) => times[at]! >= share * lengthOf(sample.periodOf(row)));
  }

  /** A typical wait of the zone that waits longest for `awaited`. */
  longest(awaited: Awaited): Wait | undefined {
    // Each zone's waits are kept frame by frame, or many short ones would hide a long one.
    const byZone = new Map<number, Map<number, Wait[]>>();
    for (const [at, waits] of this.waits.entries())
      for (const wait of waits.filter(({ on }) => on === awaited)) {
        const byFrame = memoised(byZone, this.keyOf(wait), () => new Map<number, Wait[]>());
        memoised(byFrame, at, () => []).push(wait);
      }
    const totalOf = (waits: Wait[]): Nanoseconds => sumOf(waits.map(lengthOf));
    const worth = (frames: Wait[][]): Nanoseconds => frames.length * medianOf(frames.map(totalOf));
    const [frames] = [...byZone.values()]
      .map((byFrame) => [...byFrame.values()])
      .sort((a, b) => worth(b) - worth(a));
    const typical = frames?.sort((a, b) => totalOf(a) - totalOf(b))[frames.length >> 1];
    return typical?.sort((a, b) => lengthOf(b) - lengthOf(a))[0];
  }

  mainWait(awaited: Awaited): WaitSite | undefined {
    const wait = this.longest(awaited);
    const waitNs =
      wait && medianOf(this.timesIn((each) => each.on === awaited && this.keyOf(each) === this.keyOf(wait)));
    return waitNs ? waitSiteOf(this.model, this.track, wait, waitNs) : undefined;
  }

  /** A zone that waits for the display in one scene may be all work in another. */
  isOnVsync(): boolean {
    const intervals = this.model.sample.beatNs / this.longest('display')!.periodNs!;
    return Math.abs(intervals - Math.round(intervals)) <= VSYNC_TOLERANCE;
  }

  /**
   * The time from the GPU's end to that of the wait for the display, if that wait holds the thread until its own frame is
   * drawn. Then it never ends before the GPU, and in a slow frame ends with it. Otherwise Infinity.
   */
  spareAfterGpuNs(): Nanoseconds {
    const { sample, gpu } = this.model;
    const waits = this.model.waitsOf(this.track);
    const key = this.keyOf(this.longest('display')!);
    const delaysIn = (rows: number[]): Nanoseconds[] =>
      rows.flatMap((row) => {
        const wait = waits.in(row).findLast((each) => this.keyOf(each) === key);
        const { busyNs, endNs } = gpu.of(row);
        return wait && busyNs > 0 ? wait.endNs - endNs : [];
      });
    const isSlow = (row: number): boolean =>
      lengthOf(sample.periodOf(row)) > (1 + VSYNC_TOLERANCE) * sample.beatNs;
    const isHeld =
      delaysIn(sample.rows.filter(isSlow)).some((ns) => ns <= WAKING_NS) &&
      delaysIn(sample.rows).every((ns) => ns >= -WAKING_NS);
    return isHeld ? Math.max(0, medianOf(delaysIn(sample.ordinary)) || 0) : Infinity;
  }

  /** Whether more work, as of a later frame, is usually queued already when the thread begins to wait for the GPU. */
  leavesWorkQueued(): boolean {
    const { gpu, set } = this.model;
    const waits = this.waits
      .flat()
      .filter(
        ({ gpuFrame, isQueueFull }) => isQueueFull ?? (gpuFrame && gpuFrame.row + 1 < set.frames.length),
      );
    const queued = waits.filter(
      ({ gpuFrame, isQueueFull, startNs }) =>
        isQueueFull ?? (gpu.of(gpuFrame!.row + 1).work[0]?.submittedNs ?? NaN) < startNs,
    );
    return 2 * sumOf(queued.map(lengthOf)) > sumOf(waits.map(lengthOf));
  }

  /** The frame's time without its waits, and the work in zones between it and the next. */
  busyNs(): Nanoseconds {
    const { trace, sample, set } = this.model;
    const { zones } = trace.tracks[this.track]!;
    return medianOf(
      sample.ordinary.map((row, at) => {
        const frame = spanAt(set.frames, row);
        const gap = { startNs: frame.endNs, endNs: sample.periodOf(row).endNs };
        const between = lengthOf(gap) > 0 ? segmentsOf(zones, gap) : [];
        const zoned = between.filter(({ zone }) => zone !== NONE && zones.start[zone]! >= gap.startNs);
        const spans = [frame, ...zoned.map((span) => ({ ...span, endNs: Math.min(span.endNs, gap.endNs) }))];
        return sumOf(spans.map((span) => lengthOf(span) - timeIn(this.waits[at]!, span)));
      }),
    );
  }

  /** The time of the work that lies in no zone, or only in one that spans the frame. */
  unzonedNs(): Nanoseconds {
    const { trace, sample, set } = this.model;
    const { zones } = trace.tracks[this.track]!;
    return medianOf(
      sample.ordinary.map((row, at) => {
        const [frame, period] = [spanAt(set.frames, row), sample.periodOf(row)];
        const spansFrame = (zone: number): boolean =>
          overlapOf(spanAt(zones, zone), frame) === lengthOf(frame);
        const unzoned = segmentsOf(zones, period).filter(({ zone }) => zone === NONE || spansFrame(zone));
        return sumOf(unzoned.map((segment) => overlapOf(segment, period) - timeIn(this.waits[at]!, segment)));
      }),
    );
  }

  /** The time of these waits in each ordinary frame. */
  private timesIn(counts: (wait: Wait) => boolean): Nanoseconds[] {
    const { sample } = this.model;
    return sample.ordinary.map((row, at) => timeIn(this.waits[at]!.filter(counts), sample.periodOf(row)));
  }

  private keyOf({ zone }: Wait): number {
    return zone === NONE ? NONE : this.model.keyOf({ track: this.track, zone });
  }
}

export function waitSiteOf(
  model: FrameModel,
  track: number,
  { on, zone }: Wait,
  waitNs: Nanoseconds,
): WaitSite {
  if (zone === NONE) return { zone: null, on, waitNs };
  const site = siteOf(model.trace, { track, zone });
  const { name, file, line } = model.trace.sites[site]!;
  const keys = zoneKeys(model.trace);
  // The first of a numbered zone's sites is the key of the others.
  const isNumbered = keys[site] !== site || keys.includes(site, site + 1);
  return {
    zone: isNumbered ? name.replace(/[ _#:=-]*\d+$/, '') : name,
    file,
    line,
    section: { track, zone },
    on,
    waitNs,
  };
}
