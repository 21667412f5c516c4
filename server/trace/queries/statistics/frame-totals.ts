import type { Nanoseconds, TimeRange } from '../../../protocol/capture';
import { FrameFinder } from '../../frames/frame-sets';
import { median } from '../../model/percentile';
import { NONE, type FrameSet } from '../../model/trace';

/** Medians over the frames that have the zone. */
export interface PerFrame {
  sectionsPerFrame: number;
  perFrameNs: Nanoseconds;
}

/** Adds up one site's sections frame by frame. It serves site after site, at the cost of the frames each has. */
export class FrameTotals {
  private readonly frames: FrameSet['frames'];
  private readonly finder: FrameFinder;
  private readonly counts: Float64Array;
  private readonly totals: Float64Array;
  private readonly framesMet: number[] = [];
  /** Sections mostly come frame by frame, so the latest frame's are added up apart, which is quicker. */
  private readonly run = { frame: NONE, startNs: NaN, endNs: NaN, count: 0, totalNs: 0 };

  constructor({ frames }: FrameSet) {
    this.frames = frames;
    this.finder = new FrameFinder(frames);
    this.counts = new Float64Array(frames.length);
    this.totals = new Float64Array(frames.length);
  }

  add(time: Nanoseconds, durationNs: Nanoseconds): void {
    const { run } = this;
    if (!(time >= run.startNs && time < run.endNs) && !this.beginRun(time)) return;
    run.count++;
    run.totalNs += durationNs;
  }

  /** After `spanMet`: adds only to a frame that has something already. */
  complete(time: Nanoseconds, durationNs: Nanoseconds): void {
    const frame = this.finder.at(time);
    if (frame === NONE || this.counts[frame] === 0) return;
    this.counts[frame]!++;
    this.totals[frame]! += durationNs;
  }

  /** Returns whether the time is in a frame. */
  private beginRun(time: Nanoseconds): boolean {
    const frame = this.finder.at(time);
    if (frame === NONE) return false;
    this.endRun();
    const { run, frames } = this;
    run.frame = frame;
    run.startNs = frames.start[frame]!;
    run.endNs = frames.end[frame]!;
    return true;
  }

  private endRun(): void {
    const { run, counts, totals } = this;
    if (run.count === 0) return;
    if (counts[run.frame] === 0) this.framesMet.push(run.frame);
    counts[run.frame]! += run.count;
    totals[run.frame]! += run.totalNs;
    run.count = 0;
    run.totalNs = 0;
  }

  /** From the first frame that has something to the last. No time lies in it if none has. */
  spanMet(): TimeRange {
    this.endRun();
    const { start, end } = this.frames;
    return {
      startNs: this.framesMet.reduce((first, frame) => Math.min(first, start[frame]!), Infinity),
      endNs: this.framesMet.reduce((last, frame) => Math.max(last, end[frame]!), -Infinity),
    };
  }

  /** Of all that was added since the last call. */
  takeMedians(): PerFrame | undefined {
    this.endRun();
    const { framesMet, counts, totals } = this;
    if (framesMet.length === 0) return undefined;
    const medians = {
      sectionsPerFrame: median(take(counts, framesMet)),
      perFrameNs: median(take(totals, framesMet)),
    };
    framesMet.length = 0;
    return medians;
  }
}

/** Leaves these rows zero. */
function take(column: Float64Array, rows: number[]): Float64Array {
  const values = new Float64Array(rows.length);
  for (let at = 0; at < rows.length; at++) {
    values[at] = column[rows[at]!]!;
    column[rows[at]!] = 0;
  }
  return values;
}
