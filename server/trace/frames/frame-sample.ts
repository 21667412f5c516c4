import type { Nanoseconds, TimeRange } from '../../protocol/capture';
import type { FrameSet, Trace } from '../model/trace';
import { lengthOf } from './spans';
import { medianOf } from './spread';

/** Frames are taken in runs, since pacing shows only from one frame to the next. */
const RUN_LENGTH = 48;
const MOST_RUNS = 8;
/** Where frames are heavy, fewer runs are taken. */
const MOST_ZONES = 200_000;

/** Enough of some rendered frames to learn what is usual in them, at a cost that does not grow with the capture. */
export class FrameSample {
  readonly rows: number[];
  /** From the start of one frame to that of the next. */
  readonly typicalNs: Nanoseconds;

  /** @param all Rows of rendered frames, in order. */
  constructor(
    { tracks }: Trace,
    private readonly set: FrameSet,
    all: Uint32Array,
  ) {
    const zonesPerFrame = tracks.reduce((sum, { zones }) => sum + zones.length, 0) / set.frames.length;
    const runs = Math.max(2, Math.min(MOST_RUNS, Math.floor(MOST_ZONES / (RUN_LENGTH * zonesPerFrame))));
    const share = all.length / runs;
    this.rows =
      share <= RUN_LENGTH
        ? [...all]
        : Array.from({ length: runs }, (_, run) => Math.floor((run + 0.5) * share - RUN_LENGTH / 2)).flatMap(
            (first) => [...all.subarray(first, first + RUN_LENGTH)],
          );
    this.typicalNs = medianOf(this.rows.map((row) => lengthOf(this.periodOf(row))));
  }

  /** With the time up to the next frame, in which a program that marks only its work may wait. */
  periodOf(row: number): TimeRange {
    const { start, end } = this.set.frames;
    return { startNs: start[row]!, endNs: Math.max(end[row]!, start[row + 1] ?? -Infinity) };
  }
}
