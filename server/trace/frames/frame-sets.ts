import type { Nanoseconds } from '../../protocol/capture';
import { NONE, type FrameSet, type Trace } from '../model/trace';
import { percentiles } from '../model/percentile';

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
  const [medianNs, p95Ns, p99Ns, maxNs] = percentiles(durations, [50, 95, 99, 100]);
  return { count: durations.length, medianNs, p95Ns, p99Ns, maxNs };
}

/** The number that the capture's own profiler shows for the rendered frame at a time. */
export function frameNumberAt(trace: Trace, time: Nanoseconds): number | undefined {
  const set = leadingFrameSet(trace);
  const row = set ? new FrameFinder(set.frames).at(time) : NONE;
  return set && row !== NONE ? set.firstNumber + row : undefined;
}

/** Finds the rendered frame at a time. Quickest when the times come in order. */
export class FrameFinder {
  private last = 0;
  private readonly framesPerNs: number;

  constructor(private readonly frames: FrameSet['frames']) {
    // Of the middle half, since start-up and shutdown can take any time.
    const [from, to] = [Math.floor(frames.length / 4), Math.floor((3 * frames.length) / 4)];
    this.framesPerNs = (to - from) / (frames.start[to]! - frames.start[from]!);
  }

  at(time: Nanoseconds): number {
    const { start, end, partial } = this.frames;
    if (!(time >= start[this.last]! && time < end[this.last]!) || time >= start[this.last + 1]!) {
      const frame = this.lastBegunBy(time);
      if (frame === NONE || time >= end[frame]!) return NONE;
      this.last = frame;
    }
    return partial[this.last] === 0 ? this.last : NONE;
  }

  /** Guesses by the usual rate of frames, and searches outwards from there. */
  private lastBegunBy(time: Nanoseconds): number {
    const { start, length } = this.frames;
    const guess = this.last + Math.floor((time - start[this.last]!) * this.framesPerNs);
    // The answer is `low`, or between it and `high`.
    let low = guess >= 0 ? Math.min(guess, length - 1) | 0 : NONE;
    let high = low + 1;
    for (let stride = 1; low >= 0 && start[low]! > time; stride *= 2) {
      high = low;
      low = Math.max(NONE, low - stride);
    }
    for (let stride = 1; high < length && start[high]! <= time; stride *= 2) {
      low = high;
      high = Math.min(length, high + stride);
    }
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (start[middle]! > time) high = middle;
      else low = middle;
    }
    return low;
  }
}
