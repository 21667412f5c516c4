import type { Frames, Nanoseconds, TimeWindow } from '../../protocol/capture';
import { NONE, type FrameSet, type Trace, type Track } from '../model/trace';
import { boundedWindow, IntervalIndex } from './interval-index';
import { median, percentile } from './percentile';
import { firstIndex } from './search';

export interface FrameStatistics {
  count: number;
  medianNs: Nanoseconds;
  p95Ns: Nanoseconds;
  p99Ns: Nanoseconds;
  maxNs: Nanoseconds;
}

/** The set that figures per frame go by: the main one, unless the program marks only named frames. */
export function leadingFrameSet(trace: Trace): FrameSet | undefined {
  return trace.frameSets.find(({ frames }) => frames.partial.includes(0));
}

/** Over the rendered frames, if there are any. */
export function frameStatistics({ frames }: FrameSet): FrameStatistics | undefined {
  const durations = frames.end
    .map((end, frame) => end - frames.start[frame]!)
    .filter((_, frame) => frames.partial[frame] === 0);
  if (durations.length === 0) return undefined;
  return {
    count: durations.length,
    medianNs: median(durations),
    p95Ns: percentile(durations, 95),
    p99Ns: percentile(durations, 99),
    maxNs: percentile(durations, 100),
  };
}

/** The time that decides each zone's frame. GPU work belongs to the frame that submitted it. */
export const frameTimes = (track: Track): Float64Array => track.submits?.start ?? track.zones.start;

/** Finds the rendered frame at a time. Quickest when the times come in order. */
export class FrameFinder {
  private last = 0;

  constructor(private readonly frames: FrameSet['frames']) {}

  at(time: Nanoseconds): number {
    const { start, end, partial } = this.frames;
    if (!(time >= start[this.last]! && time < end[this.last]!)) {
      const frame = this.lastBegunBy(time);
      if (frame === NONE || time >= end[frame]!) return NONE;
      this.last = frame;
    }
    return partial[this.last] === 0 ? this.last : NONE;
  }

  private lastBegunBy(time: Nanoseconds): number {
    const { start } = this.frames;
    return firstIndex(0, start.length, (frame) => start[frame]! > time) - 1;
  }
}

/** One set's frames, for the strip above the timeline. */
export class FrameStrip {
  private readonly index: IntervalIndex;

  constructor(private readonly set: FrameSet) {
    this.index = new IntervalIndex(set.frames, Uint32Array.from(set.frames.start.keys()));
  }

  sample(window: TimeWindow): Frames {
    const { frames, firstNumber } = this.set;
    const { ids } = this.index.sample(0, frames.length, boundedWindow(window, 1));
    return {
      number: Float64Array.from(ids, (frame) => firstNumber + frame),
      start: Float64Array.from(ids, (frame) => frames.start[frame]!),
      end: Float64Array.from(ids, (frame) => frames.end[frame]!),
      partial: Uint8Array.from(ids, (frame) => frames.partial[frame]!),
    };
  }
}
