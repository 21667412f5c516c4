/** The slow frames of a capture, and why each was slow. */

import type { Nanoseconds, TimeRange } from '../../../protocol/capture';
import type { Cause, Outlier } from '../../../protocol/outliers';
import {
  type FrameModel,
  frameModelOf,
  isFollowed,
  type ThreadFrame,
  timeIn,
  type ZoneCosts,
} from '../../frames/frame-model';
import { waitSiteOf } from '../../frames/limit';
import { lengthOf, overlapOf, spanAt, spanOf } from '../../frames/spans';
import { medianOf } from '../../frames/medians';
import type { Wait } from '../../frames/waits';
import { type FrameSet, NONE, type Trace } from '../../model/trace';
import { Blockers } from './blockers';
import { excessOf, grownZones, leadingCauses } from './causes';
import { slowFrames, type SlowFrame } from './slow-frames';

/** Where waits cannot be seen, GPU work from this many frames before may still be the cause. */
const USUAL_FRAMES_IN_FLIGHT = 4;
// Shares of the frame's excess.
const LEAST_BLOCKED_SHARE = 0.2;
const LEAST_WAITED_SHARE = 0.25;
const MAIN_SHARE = 0.5;

/** In order of time. */
export function findOutliers(trace: Trace, set: FrameSet): Outlier[] {
  const slow = slowFrames(set);
  if (slow.length === 0) return [];
  const explainer = new Explainer(frameModelOf(trace, set));
  return slow.map((frame) => explainer.explain(frame));
}

/** A frame is its thread's work and waits. Work that grew is a cause, and a wait that grew leads to the GPU's work. */
export class Explainer {
  private readonly blockers: Blockers;

  constructor(private readonly model: FrameModel) {
    this.blockers = new Blockers(model);
  }

  explain({ row, typicalNs, typicalRows }: SlowFrame): Outlier {
    const { model } = this;
    const { frames, firstNumber } = model.set;
    const frame = spanAt(frames, row);
    const excessNs = lengthOf(frame) - typicalNs;
    const own = model.cpuOf(row);
    const overTypical = (figure: (own: ThreadFrame, frame: TimeRange) => Nanoseconds): Nanoseconds =>
      Math.max(
        0,
        figure(own, frame) -
          medianOf(typicalRows.map((each) => figure(model.cpuOf(each), spanAt(frames, each)))),
      );
    const waitExcessNs = overTypical(({ waits }, span) => timeIn(waits.filter(isFollowed), span));
    const unzonedExcessNs = overTypical(({ unzonedNs }) => unzonedNs);
    let cpu = grownZones(
      model,
      own.costs,
      typicalRows.map((each) => model.cpuOf(each).costs),
    );

    const usualGpu = typicalRows.map((each) => model.gpuCostsOf(each));
    const waits = own.waits.filter((wait) => isFollowed(wait) && overlapOf(wait, frame) > 0);
    const hasWaited = waitExcessNs >= LEAST_WAITED_SHARE * excessNs;
    let gpu =
      hasWaited && model.gpu.sharesCpuClock ? this.gpuWorkDuring(row, waits.at(-1)!.endNs, usualGpu) : [];
    const gpuUnzonedNs = hasWaited ? this.unzonedOnGpu(waits, typicalRows) : 0;
    for (const cause of cpu)
      if (cause.excessNs >= LEAST_BLOCKED_SHARE * excessNs)
        cause.blockedBy = this.blockers.byLock(cause, frame) ?? this.blockers.withoutLock(cause, frame);

    // A wait may not be seen for what it is: by a wrong clock, for want of a zone, or through a thread in between.
    const unsure = cpu.filter(
      (cause) => cause.excessNs >= MAIN_SHARE * excessNs && this.mayBeWait(cause, frame),
    );
    const mayHaveWaited =
      unsure.length > 0 || unzonedExcessNs >= MAIN_SHARE * excessNs || model.ownTrack === NONE;
    if (excessOf(gpu) < MAIN_SHARE * excessNs && mayHaveWaited) {
      const earlier = this.gpuWorkBefore(row, excessNs, usualGpu);
      if (earlier) [gpu, cpu] = [earlier, cpu.filter((cause) => !unsure.includes(cause))];
    }
    const blockedNs = excessOf(cpu.filter(({ blockedBy }) => blockedBy));

    // Under vsync, a little more work than fits in a frame costs a whole interval.
    const { typicalNs: periodNs } = model.sample;
    const isPaced = waits.some(({ on }) => on === 'display');
    const usualGpuNs = medianOf(typicalRows.map((each) => model.gpu.of(each).busyNs));
    const gpuMissedBeat = isPaced && usualGpuNs + excessOf(gpu) > periodNs && excessOf(gpu) > excessOf(cpu);
    const cpuMissedBeat =
      isPaced &&
      lengthOf(frame) -
        timeIn(
          waits.filter(({ on }) => on === 'display'),
          frame,
        ) >
        periodNs;
    const gpuBound =
      (gpuMissedBeat || excessOf(gpu) + gpuUnzonedNs >= MAIN_SHARE * excessNs) &&
      blockedNs < MAIN_SHARE * excessNs;
    const toExplainNs = gpuBound
      ? excessOf(gpu) + gpuUnzonedNs
      : Math.max(cpuMissedBeat ? 0 : excessNs, excessOf(cpu) + unzonedExcessNs);

    const causes = leadingCauses([...cpu, ...gpu], excessNs);
    const leader = causes.findIndex(({ kind }) => (kind === 'gpu') === gpuBound);
    const [longest] = hasWaited ? waits.toSorted((a, b) => lengthOf(b) - lengthOf(a)) : [];
    return {
      frame: firstNumber + row,
      startNs: frame.startNs,
      durationNs: lengthOf(frame),
      typicalNs,
      typicalFrame: firstNumber + typicalRows[0]!,
      gpuBound,
      mainCause: (causes[leader]?.excessNs ?? 0) > MAIN_SHARE * toExplainNs ? leader : null,
      unzonedExcessNs,
      causes,
      wait: longest && waitSiteOf(model, model.ownTrack, longest, overlapOf(longest, frame)),
    };
  }

  private mayBeWait({ section, blockedBy }: Cause, frame: TimeRange): boolean {
    const { model } = this;
    if (blockedBy) return blockedBy.evidence !== 'lock';
    const spansFrame = overlapOf(spanOf(model.trace, section), frame) === lengthOf(frame);
    return spansFrame || !model.gpu.sharesCpuClock || model.waitsOf(section.track).isWaiting(section.zone);
  }

  /** How much more than usual the awaited frames spent in no pass. */
  private unzonedOnGpu(waits: Wait[], typicalRows: number[]): Nanoseconds {
    const usualNs = medianOf(typicalRows.map((each) => this.model.gpu.of(each).unzonedNs));
    return Math.max(0, ...waits.map(({ gpuFrame }) => (gpuFrame?.unzonedNs ?? 0) - usualNs));
  }

  /** What grew in the GPU's frames, whichever they were, that ran from the start of this frame to the end of its wait. */
  private gpuWorkDuring(row: number, untilNs: Nanoseconds, usual: ZoneCosts[]): Cause[] {
    const { model } = this;
    const span = { startNs: model.set.frames.start[row]!, endNs: untilNs };
    const grown = model.gpu
      .during(row, span)
      .flatMap((frame) => this.grownOnGpu(frame.row, row, usual, untilNs));
    const byZone = new Map<number, Cause>();
    for (const cause of grown.sort((a, b) => b.excessNs - a.excessNs)) {
      const first = byZone.get(model.keyOf(cause.section));
      if (first) first.excessNs += cause.excessNs;
      else byZone.set(model.keyOf(cause.section), cause);
    }
    return [...byZone.values()];
  }

  /** What grew in the latest of the frames in flight that was slower by much the same time as this one. */
  private gpuWorkBefore(row: number, excessNs: Nanoseconds, usual: ZoneCosts[]): Cause[] | undefined {
    for (let earlier = row; earlier >= Math.max(0, row - USUAL_FRAMES_IN_FLIGHT); earlier--) {
      const grown = this.grownOnGpu(earlier, row, usual);
      if (excessOf(grown) >= MAIN_SHARE * excessNs) return grown;
    }
    return undefined;
  }

  private grownOnGpu(gpuRow: number, slowRow: number, usual: ZoneCosts[], untilNs?: Nanoseconds): Cause[] {
    const { model } = this;
    const submittedInFrame = gpuRow < slowRow ? model.set.firstNumber + gpuRow : undefined;
    return grownZones(model, model.gpuCostsOf(gpuRow, untilNs), usual).map((cause) => ({
      ...cause,
      submittedInFrame,
    }));
  }
}
