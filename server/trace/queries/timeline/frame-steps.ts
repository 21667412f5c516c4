import type { FrameStepRequest, Nanoseconds, NumberedFrame } from '../../../protocol/capture';
import { firstIndex } from '../../model/search';
import type { FrameSet } from '../../model/trace';

/** The first rendered frame that lies wholly after a moment, or the last that lies wholly before it. */
export function frameBeside(
  { frames, firstNumber }: FrameSet,
  { timeNs, step }: Omit<FrameStepRequest, 'set'>,
): NumberedFrame | null {
  const { start, end, partial, length } = frames;
  let frame =
    step > 0
      ? firstIndex(0, length, (index) => start[index]! > timeNs)
      : firstIndex(0, length, (index) => end[index]! >= timeNs) - 1;
  while (partial[frame]) frame += step;
  if (frame < 0 || frame >= length) return null;
  return { number: firstNumber + frame, startNs: start[frame]!, endNs: end[frame]! };
}

/** The rendered frame at a moment, or else the nearest. */
export function frameNearest(set: FrameSet, timeNs: Nanoseconds): NumberedFrame | null {
  const before = frameBeside(set, { timeNs, step: -1 });
  const after = frameBeside(set, { timeNs, step: 1 });
  const { start, end, partial, length } = set.frames;
  const row = firstIndex(0, length, (index) => start[index]! > timeNs) - 1;
  if (partial[row] === 0 && timeNs <= end[row]!)
    return { number: set.firstNumber + row, startNs: start[row]!, endNs: end[row]! };
  return before && after && after.startNs - timeNs < timeNs - before.endNs ? after : (before ?? after);
}
