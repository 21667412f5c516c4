import type { Nanoseconds, TimeRange } from '../../protocol/capture';
import type { FrameSet, Trace } from '../model/trace';
import { percentiles } from '../model/percentile';
import { lengthOf } from './spans';
import { evenly } from './medians';
import { beatOf, VSYNC_TOLERANCE } from './pacing';

/** Frames are taken in runs, since pacing shows only from one frame to the next. */
const RUN_LENGTH = 48;
const MOST_RUNS = 8;
/** Where frames are heavy, fewer runs are taken. */
const MOST_ZONES = 80_000;

/** Enough of some rendered frames to learn what is usual in them, at a cost that does not grow with the capture. */
export class FrameSample {
  /** Runs of consecutive frames, from which waits are learnt. */
  readonly rows: number[];
  /** Frames whose time is near the median, from all over the capture. */
  readonly ordinary: number[];
  /** The median time from the start of one frame to that of the next. */
  readonly typicalNs: Nanoseconds;
  /** The same time as a display would set it, where frames are long and short by turns. */
  readonly beatNs: Nanoseconds;
  /** Whether that is the interval of vsyncs which the capture has recorded. */
  readonly isAtDisplayRate: boolean;

  /** @param all Rows of rendered frames, in order. */
  constructor(
    { tracks }: Trace,
    private readonly set: FrameSet,
    all: Uint32Array,
  ) {
    const zonesPerFrame = tracks.reduce((sum, { zones }) => sum + zones.length, 0) / set.frames.length;
    const runs = Math.max(1, Math.min(MOST_RUNS, Math.floor(MOST_ZONES / (RUN_LENGTH * zonesPerFrame))));
    const share = all.length / runs;
    this.rows =
      share <= RUN_LENGTH
        ? [...all]
        : Array.from({ length: runs }, (_, run) => Math.floor((run + 0.5) * share - RUN_LENGTH / 2)).flatMap(
            (first) => [...all.subarray(first, first + RUN_LENGTH)],
          );
    const periods = new Float64Array(all).map((row) => lengthOf(this.periodOf(row)));
    const [leastNs, typicalNs, mostNs] = percentiles(periods.slice(), [25, 50, 75]);
    // Paced frames differ only by their jitter, and the steadiest half of them would be the lightest.
    const isOrdinary = (index: number): boolean =>
      all.length <= RUN_LENGTH ||
      (periods[index]! >= leastNs && periods[index]! <= mostNs) ||
      Math.abs(periods[index]! / typicalNs - 1) <= VSYNC_TOLERANCE;
    this.typicalNs = typicalNs;
    const { vsyncNs = NaN } = set;
    const beatNs = beatOf(this.rows.map((row) => lengthOf(this.periodOf(row)))) ?? typicalNs;
    this.isAtDisplayRate = Math.abs(beatNs / vsyncNs - 1) <= VSYNC_TOLERANCE;
    this.beatNs = this.isAtDisplayRate ? vsyncNs : beatNs;
    this.ordinary = evenly(
      all.filter((_, index) => isOrdinary(index)),
      (runs * RUN_LENGTH) / 2,
    );
  }

  /** `rows`, run by run. */
  get runs(): number[][] {
    return Array.from({ length: Math.ceil(this.rows.length / RUN_LENGTH) }, (_, run) =>
      this.rows.slice(run * RUN_LENGTH, (run + 1) * RUN_LENGTH),
    );
  }

  /** A frame with the time up to the next one. A program that marks only its work may wait in that time. */
  periodOf(row: number): TimeRange {
    const { start, end } = this.set.frames;
    return { startNs: start[row]!, endNs: Math.max(end[row]!, start[row + 1] ?? -Infinity) };
  }
}
