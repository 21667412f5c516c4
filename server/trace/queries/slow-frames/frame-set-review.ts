import type { FrameRange, Nanoseconds, TimeRange } from '../../../protocol/capture';
import type {
  CauseGroup,
  FrameReport,
  FrameSpan,
  FrameTimes,
  LimitOfFrames,
  ListedStretch,
} from '../../../protocol/outliers';
import { type FrameModel, frameModelOf } from '../../frames/frame-model';
import { frameSpanAt } from '../../frames/spans';
import { firstIndex } from '../../model/search';
import type { FrameSet, Trace } from '../../model/trace';
import { histogramOf } from '../statistics/histogram';
import { Explainer } from './explainer';
import { FrameSketchBuilder } from './frame-sketch';
import { explainedLimitOf } from './limit-wording';
import { Neighbourhoods, type SlowFrame } from './slow-frames';
import { baselineOf, findStretches } from './stretches';
import {
  causeTitle,
  explainedStretch,
  explanation,
  groupByCause,
  lostTime,
  mainCauseOf,
  roughDuration,
} from './wording';

/** What the panel asks about one set of frames. Zones are not looked at until a cause is wanted. */
export class FrameSetReview {
  private readonly neighbourhoods: Neighbourhoods;
  private readonly slow: SlowFrame[];
  private lazyExplainer?: Explainer;
  private knownStretches?: ListedStretch[];
  private groups?: CauseGroup[];

  constructor(
    private readonly trace: Trace,
    private readonly set: FrameSet,
  ) {
    this.neighbourhoods = new Neighbourhoods(trace, set);
    this.slow = this.neighbourhoods.slowFrames();
  }

  limit(range?: TimeRange): LimitOfFrames | null {
    if (this.neighbourhoods.rows.length === 0) return null;
    const { start, length } = this.set.frames;
    const rowFrom = (timeNs: Nanoseconds): number => firstIndex(0, length, (row) => start[row]! >= timeNs);
    const model = range ? this.model.within(rowFrom(range.startNs), rowFrom(range.endNs) - 1) : this.model;
    return model ? { ...explainedLimitOf(model), frames: framesOf(model) } : null;
  }

  stretches(): ListedStretch[] {
    if (this.neighbourhoods.rows.length === 0) return [];
    return (this.knownStretches ??= findStretches(this.model).map((stretch, _, all) => ({
      ...explainedStretch(stretch),
      baseline: baselineOf(stretch, all, framesOf(this.model)),
    })));
  }

  times(): FrameTimes | null {
    const { rows, durations } = this.neighbourhoods;
    if (rows.length === 0) return null;
    return {
      histogram: histogramOf(durations, (index) => frameSpanAt(this.set, rows[index]!)),
      slow: this.slow.map(({ row, typicalNs }) => ({ ...frameSpanAt(this.set, row), typicalNs })),
    };
  }

  countOver(limitNs: Nanoseconds): number {
    return this.neighbourhoods.durations.reduce((count, ns) => (ns > limitNs ? count + 1 : count), 0);
  }

  causeGroups(): CauseGroup[] {
    const spanOf = (frame: number): FrameSpan => frameSpanAt(this.set, frame - this.set.firstNumber);
    return (this.groups ??= groupByCause(this.slow.map((frame) => this.explainer.explain(frame))).map(
      (group) => ({
        title: causeTitle(group[0]!),
        lostNs: lostTime(group),
        frames: group.map(({ frame }) => spanOf(frame)),
      }),
    ));
  }

  report(frame: number): FrameReport | null {
    const { neighbourhoods } = this;
    const row = frame - this.set.firstNumber;
    const index = neighbourhoods.rows.indexOf(row);
    if (index < 0) return null;
    const compared = neighbourhoods.compare(index);
    const sketches = new FrameSketchBuilder(this.model);
    if (!neighbourhoods.standsOut(index)) {
      const took = roughDuration(neighbourhoods.durations[index]!);
      return {
        explanation: `Frame ${frame} took ${took}. It does not stand out from the frames around it.`,
        causes: [],
        mainCause: null,
        unzonedExcessNs: 0,
        ...sketches.sketch(compared),
      };
    }
    const outlier = this.explainer.explain(compared);
    const { causes, mainCause, unzonedExcessNs, wait } = outlier;
    const isStartUp = !this.slow.some((slow) => slow.row === row);
    return {
      explanation: explanation(outlier) + (isStartUp ? ' As part of the start-up, it is not listed.' : ''),
      causes,
      mainCause,
      unzonedExcessNs,
      wait,
      ...sketches.sketch(compared, mainCauseOf(outlier)),
    };
  }

  private get explainer(): Explainer {
    return (this.lazyExplainer ??= new Explainer(this.model));
  }

  private get model(): FrameModel {
    return frameModelOf(this.trace, this.set);
  }
}

function framesOf({ set, rows }: FrameModel): FrameRange {
  return { first: set.firstNumber + rows[0]!, last: set.firstNumber + rows.at(-1)! };
}
