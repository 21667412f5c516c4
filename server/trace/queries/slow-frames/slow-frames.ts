/** Which frames are slow. Each is judged by its neighbours, so a heavy scene is one slow stretch and not a row of outliers. */

import type { Nanoseconds } from '../../../protocol/capture';
import { hasLaunchQueues } from '../../frames/backlog';
import { frameModelOf, renderedRows } from '../../frames/frame-model';
import { deviationOf, medianOf } from '../../frames/medians';
import { gpuTimeOf } from '../../frames/pipelining';
import { median } from '../../model/percentile';
import { type FrameSet, NONE, type Trace } from '../../model/trace';

export const NEIGHBOURHOOD = 19;
const LEAST_EXCESS_SHARE = 0.2;
/** The least excess is half a typical frame, within these bounds: at 240 Hz, 4 ms is a whole frame. */
const LEAST_EXCESS = { share: 0.5, fromNs: 1e6, toNs: 4e6 };
/**
 * A slow frame exceeds the typical one by this many median deviations, so that an unsteady program's jitter is not
 * reported. `near` is for its own neighbours. Those may be steady by chance, so `wide` is for five neighbourhoods in
 * a row.
 */
const LEAST_DEVIATIONS = { near: 4, wide: 5 };
/** The wider jitter counts only up to this share of a typical frame, since it may come from another scene. */
const MOST_WIDE_JITTER = 1 / 3;
const TYPICAL_FRAME_COUNT = 7;
/**
 * In typical frames: the longest that one missed vsync makes a frame, and the least GPU time that makes frames miss
 * it again and again.
 */
const GPU_BOUND = { longest: 2.1, least: 1.1 };
/** A frame's GPU work can slow the CPU up to this many frames later. */
export const USUAL_FRAMES_IN_FLIGHT = 4;

export interface SlowFrame {
  row: number;
  typicalNs: Nanoseconds;
  /** The neighbours that are closest to `typicalNs`, the closest first. */
  typicalRows: number[];
}

export const slowFrames = (trace: Trace, set: FrameSet): SlowFrame[] =>
  new Neighbourhoods(trace, set).slowFrames();

/** The rendered frames of a set, each among those around it. */
export class Neighbourhoods {
  /** The rows of the rendered frames in the set's table. An `index` is a position in this list. */
  readonly rows: Uint32Array;
  readonly durations: Float64Array;

  constructor(
    private readonly trace: Trace,
    private readonly set: FrameSet,
  ) {
    const { frames } = set;
    this.rows = renderedRows(set);
    this.durations = new Float64Array(this.rows).map((row) => frames.end[row]! - frames.start[row]!);
  }

  slowFrames(): SlowFrame[] {
    const slow: SlowFrame[] = [];
    const end = this.rows.length - this.shutdown().length;
    for (let index = this.startUp().length; index < end; index++)
      if (this.standsOut(index)) slow.push(this.compare(index));
    return slow;
  }

  /** The durations of the slow frames with which the capture begins. They are not reported as slow. */
  startUp(): Float64Array {
    let count = 0;
    while (count < this.rows.length && this.standsOut(count)) count++;
    return this.durations.subarray(0, count);
  }

  /** The same for a slow last section of a frame zone, in which a loop is told to quit. */
  shutdown(): Float64Array {
    const last = this.rows.length - 1;
    const isLast = this.set.firstNumber + this.rows[last]! === this.set.finalNumber;
    return this.durations.subarray(isLast && this.standsOut(last) ? last : last + 1);
  }

  /** The durations, with a typical one in the place of each that stands out. */
  withoutSlowFrames(): Float64Array {
    return this.durations.map((ns, index) => (this.standsOut(index) ? median(this.around(index)) : ns));
  }

  /**
   * Like `withoutSlowFrames`, but where long and short frames alternate because of the GPU, all count as long. They
   * then form one level.
   */
  sustained(): Float64Array {
    const durations = this.withoutSlowFrames();
    let previous = -Infinity;
    for (let index = 0; index < durations.length; index++) {
      if (!this.exceedsNeighbours(index) || !this.isGpuBoundAsUsual(index)) continue;
      if (index - previous < NEIGHBOURHOOD) durations.fill(durations[index]!, previous + 1, index);
      previous = index;
    }
    return durations;
  }

  standsOut(index: number): boolean {
    return (this.exceedsNeighbours(index) && !this.isGpuBoundAsUsual(index)) || this.isLateByItself(index);
  }

  /**
   * A frame that the system reports as late is slow at a smaller excess. Where its neighbours are as long, it belongs
   * to a slow stretch instead.
   */
  private isLateByItself(index: number): boolean {
    const { missedDeadlines, firstNumber } = this.set;
    if (!missedDeadlines?.has(firstNumber + this.rows[index]!)) return false;
    return this.durations[index]! > (1 + LEAST_EXCESS_SHARE) * median(this.around(index));
  }

  /**
   * Where the GPU always needs longer than a typical frame, it is the short frames that are the exception: they fill
   * its queue, or under vsync lie between those that miss it. The long ones are no hitches.
   */
  private isGpuBoundAsUsual(index: number): boolean {
    const [durationNs, typicalNs] = [this.durations[index]!, median(this.around(index))];
    if (durationNs > GPU_BOUND.longest * typicalNs && !hasLaunchQueues(this.trace)) return false;
    const model = frameModelOf(this.trace, this.set);
    if (model.ownTrack === NONE || !model.gpu.sharesCpuClock) return false;
    const slackNs = model.waitsOf(model.ownTrack).arePaced ? typicalNs : leastExcessOver(typicalNs);
    return [index, index - USUAL_FRAMES_IN_FLIGHT].some((middle) => {
      const from = this.firstAround(middle);
      const rows = [...this.rows.subarray(from, from + NEIGHBOURHOOD)];
      const gpuNs = medianOf(rows.map((row) => gpuTimeOf(model, row).neededNs));
      return gpuNs > GPU_BOUND.least * typicalNs && durationNs <= gpuNs + slackNs;
    });
  }

  private exceedsNeighbours(index: number): boolean {
    return this.exceedsHalfOfThoseAround(index) && this.durations[index]! > this.slowAbove(index);
  }

  private slowAbove(index: number): Nanoseconds {
    const typicalNs = median(this.around(index));
    if (typicalNs <= 0) return Infinity;
    const deviationAt = (step: number): Nanoseconds =>
      deviationOf([...this.around(index + step * NEIGHBOURHOOD)]);
    const jitterNs = Math.max(
      LEAST_DEVIATIONS.near * deviationAt(0),
      Math.min(
        LEAST_DEVIATIONS.wide * medianOf([-2, -1, 0, 1, 2].map(deviationAt)),
        MOST_WIDE_JITTER * typicalNs,
      ),
    );
    return typicalNs + Math.max(leastExcessOver(typicalNs), jitterNs);
  }

  /** For a frame that does not stand out, `typicalRows` may be empty. */
  compare(index: number): SlowFrame {
    const { rows, durations } = this;
    const around = this.around(index);
    const typicalNs = median(around);
    const limitNs = this.slowAbove(index);
    const from = this.firstAround(index);
    const distanceOf = (other: number): Nanoseconds => Math.abs(durations[other]! - typicalNs);
    const typicalRows = Array.from(around, (_, offset) => from + offset)
      .filter((other) => other !== index && durations[other]! <= limitNs)
      .sort((a, b) => distanceOf(a) - distanceOf(b) || Math.abs(a - index) - Math.abs(b - index))
      .slice(0, TYPICAL_FRAME_COUNT)
      .map((other) => rows[other]!);
    return { row: rows[index]!, typicalNs, typicalRows };
  }

  /** A cheap test that rules out nearly every frame before a median is needed. */
  private exceedsHalfOfThoseAround(index: number): boolean {
    const { durations } = this;
    const from = this.firstAround(index);
    const to = Math.min(from + NEIGHBOURHOOD, durations.length);
    let exceeded = 0;
    for (let other = from; other < to; other++) {
      if (durations[index]! > durations[other]! + leastExcessOver(durations[other]!)) exceeded++;
    }
    return 2 * exceeded >= to - from;
  }

  private firstAround(index: number): number {
    return Math.max(0, Math.min(index - Math.floor(NEIGHBOURHOOD / 2), this.rows.length - NEIGHBOURHOOD));
  }

  private around(index: number): Float64Array {
    const from = this.firstAround(index);
    return this.durations.slice(from, from + NEIGHBOURHOOD);
  }
}

export function leastExcessOver(typicalNs: Nanoseconds): Nanoseconds {
  const { share, fromNs, toNs } = LEAST_EXCESS;
  return Math.max(LEAST_EXCESS_SHARE * typicalNs, Math.min(Math.max(share * typicalNs, fromNs), toNs));
}
