import type { Frames, TimeWindow } from '../../../protocol/capture';
import { Groups } from '../../model/groups';
import type { FrameSet } from '../../model/trace';
import { boundedWindow, IntervalIndex } from './interval-index';

/** One set's frames, for the strip above the timeline. */
export class FrameStrip {
  /** Rendered frames and partial ones are sampled apart, so that a long shutdown hides no slow frame. */
  private readonly kinds: Groups;
  private readonly index: IntervalIndex;

  constructor(private readonly set: FrameSet) {
    this.kinds = Groups.of(new Uint32Array(set.frames.partial), 2);
    this.index = new IntervalIndex(set.frames, this.kinds.members);
  }

  sample(request: TimeWindow): Frames {
    const { frames, firstNumber } = this.set;
    const { offsets } = this.kinds;
    const window = boundedWindow(request, 1);
    const ids = [0, 1]
      .flatMap((kind) => this.index.sample(offsets[kind]!, offsets[kind + 1]!, window).ids)
      .sort((a, b) => a - b);
    return {
      number: Float64Array.from(ids, (frame) => firstNumber + frame),
      start: Float64Array.from(ids, (frame) => frames.start[frame]!),
      end: Float64Array.from(ids, (frame) => frames.end[frame]!),
      partial: Uint8Array.from(ids, (frame) => frames.partial[frame]!),
    };
  }
}
