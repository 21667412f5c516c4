import type { Nanoseconds, TimeRange } from '../../../protocol/capture';
import type {
  CauseGroup,
  FrameReport,
  FrameTimes,
  LimitOfFrames,
  ListedStretch,
  SlowFrameQueries,
} from '../../../protocol/outliers';
import type { Trace } from '../../model/trace';
import { FrameSetReview } from './frame-set-review';

export class SlowFrameAnswers implements SlowFrameQueries {
  private readonly reviews: FrameSetReview[] = [];

  constructor(private readonly trace: Trace) {}

  limit({ set, range }: { set: number; range?: TimeRange }): LimitOfFrames | null {
    return this.reviewOf(set).limit(range);
  }

  stretches(set: number): ListedStretch[] {
    return this.reviewOf(set).stretches();
  }

  frameTimes(set: number): FrameTimes | null {
    return this.reviewOf(set).times();
  }

  framesOver({ set, limitNs }: { set: number; limitNs: Nanoseconds }): number {
    return this.reviewOf(set).countOver(limitNs);
  }

  causeGroups(set: number): CauseGroup[] {
    return this.reviewOf(set).causeGroups();
  }

  frameReport({ set, frame }: { set: number; frame: number }): FrameReport | null {
    return this.reviewOf(set).report(frame);
  }

  private reviewOf(index: number): FrameSetReview {
    const set = this.trace.frameSets[index];
    if (!set) throw new RangeError('The capture has no such set of frames.');
    return (this.reviews[index] ??= new FrameSetReview(this.trace, set));
  }
}
