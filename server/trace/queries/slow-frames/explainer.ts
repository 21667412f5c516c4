/** The slow frames of a capture, and why each was slow. */

import { memoised } from '../../../collections';
import type { Nanoseconds, TimeRange } from '../../../protocol/capture';
import type { Cause, Outlier } from '../../../protocol/outliers';
import { type FrameModel, frameModelOf, isFollowed, timeIn, type ZoneCosts } from '../../frames/frame-model';
import { waitSiteOf } from '../../frames/thread-load';
import { medianOf } from '../../frames/medians';
import { gpuTimeOf } from '../../frames/pipelining';
import { lengthOf, overlapOf, spanAt, spanOf } from '../../frames/spans';
import type { Wait } from '../../frames/waits';
import { type FrameSet, NONE, type Trace } from '../../model/trace';
import { Blockers } from './blockers';
import { excessOf, grownZones, leadingCauses, MAIN_SHARE, sampledIn, stallOf } from './causes';
import { slowFrames, type SlowFrame, USUAL_FRAMES_IN_FLIGHT } from './slow-frames';

// These are shares of the frame's excess, which is its time over that of a typical frame.
const LEAST_BLOCKED_SHARE = 0.2;
const LEAST_WAITED_SHARE = 0.25;

/** What a slow frame's own thread did, compared with the typical frames. */
interface Symptoms extends SlowFrame {
  frame: TimeRange;
  excessNs: Nanoseconds;
  /** Its waits for the GPU and the display. */
  waits: Wait[];
  /** Whether those account for much of the excess. */
  hasWaited: boolean;
  unzonedExcessNs: Nanoseconds;
}

/** The work that grew. */
interface Growth {
  cpu: Cause[];
  gpu: Cause[];
  /** The GPU time that grew outside any pass. */
  gpuUnzonedNs: Nanoseconds;
}

const isForDisplay = ({ on }: Wait): boolean => on === 'display';

/** In order of time. */
export function findOutliers(trace: Trace, set: FrameSet): Outlier[] {
  const slow = slowFrames(trace, set);
  if (slow.length === 0) return [];
  const explainer = new Explainer(frameModelOf(trace, set));
  return slow.map((frame) => explainer.explain(frame));
}

/** A frame is its thread's work and waits. Work that grew is a cause, and a wait that grew leads to the GPU's work. */
export class Explainer {
  private readonly blockersByTrack = new Map<number, Blockers>();

  constructor(private readonly model: FrameModel) {}

  explain(slow: SlowFrame): Outlier {
    const { model } = this;
    const symptoms = this.symptomsOf(slow);
    const { row, frame, typicalNs, typicalRows, excessNs, unzonedExcessNs, waits, hasWaited } = symptoms;
    const growth = this.growthOf(symptoms);
    const stall = stallOf(model, symptoms, growth.cpu, (track) => model.costsOn(track, row));
    const gpuBound = this.isGpuBound(symptoms, growth);
    const toExplainNs = gpuBound
      ? excessOf(growth.gpu) + growth.gpuUnzonedNs
      : Math.max(this.cpuMissedVsync(symptoms) ? 0 : excessNs, excessOf(growth.cpu) + unzonedExcessNs);

    const causes = leadingCauses([...stall, ...growth.cpu, ...growth.gpu], excessNs);
    for (const cause of causes) cause.sampled = sampledIn(model, cause, frame);
    const leader = causes.findIndex(({ kind }) => (kind === 'gpu') === gpuBound);
    const [longest] = hasWaited ? waits.toSorted((a, b) => lengthOf(b) - lengthOf(a)) : [];
    return {
      frame: model.set.firstNumber + row,
      startNs: frame.startNs,
      durationNs: lengthOf(frame),
      typicalNs,
      typicalFrame: model.set.firstNumber + typicalRows[0]!,
      missedDeadline: model.set.missedDeadlines?.has(model.set.firstNumber + row),
      gpuBound,
      mainCause: (causes[leader]?.excessNs ?? 0) > MAIN_SHARE * toExplainNs ? leader : null,
      unzonedExcessNs,
      causes,
      wait: longest && waitSiteOf(model, model.ownTrack, longest, overlapOf(longest, frame)),
    };
  }

  private symptomsOf(slow: SlowFrame): Symptoms {
    const { model } = this;
    const spanOfRow = (row: number): TimeRange => spanAt(model.set.frames, row);
    const waitsIn = (row: number): Wait[] =>
      model.cpuOf(row).waits.filter((wait) => isFollowed(wait) && overlapOf(wait, spanOfRow(row)) > 0);
    const overTypical = (figureOf: (row: number) => Nanoseconds): Nanoseconds =>
      Math.max(0, figureOf(slow.row) - medianOf(slow.typicalRows.map(figureOf)));
    const frame = spanOfRow(slow.row);
    const excessNs = lengthOf(frame) - slow.typicalNs;
    return {
      ...slow,
      frame,
      excessNs,
      waits: waitsIn(slow.row),
      hasWaited: overTypical((row) => timeIn(waitsIn(row), spanOfRow(row))) >= LEAST_WAITED_SHARE * excessNs,
      unzonedExcessNs: overTypical((row) => model.cpuOf(row).unzonedNs),
    };
  }

  private growthOf(symptoms: Symptoms): Growth {
    const { model } = this;
    const { row, frame, typicalRows, excessNs, unzonedExcessNs, waits, hasWaited } = symptoms;
    const isMain = (ns: Nanoseconds): boolean => ns >= MAIN_SHARE * excessNs;
    const usualGpu = typicalRows.map((each) => model.gpuCostsOf(each));
    const cpu = this.grownOnCpu(symptoms);
    const gpu =
      hasWaited && model.gpu.sharesCpuClock ? this.gpuWorkDuring(row, waits.at(-1)!.endNs, usualGpu) : [];
    const gpuUnzonedNs = hasWaited ? this.unzonedOnGpu(waits, typicalRows) : 0;
    if (isMain(excessOf(gpu))) return { cpu, gpu, gpuUnzonedNs };

    // A launch that blocks behind only a few others, as that of a graph may, passes for work.
    const ahead = model.gpu.isBehindBacklog(row) ? this.gpuWorkDuring(row, frame.endNs, usualGpu) : [];
    if (isMain(excessOf(ahead)))
      return { cpu: cpu.filter((cause) => !isMain(cause.excessNs)), gpu: ahead, gpuUnzonedNs };

    // A wait for the GPU can pass for work where the clock is wrong, a zone is missing, or another thread is in between.
    const unsure = cpu.filter((cause) => isMain(cause.excessNs) && this.mayBeWait(cause, frame));
    const mayHaveWaited = unsure.length > 0 || isMain(unzonedExcessNs) || model.ownTrack === NONE;
    const earlier = mayHaveWaited ? this.gpuWorkBefore(row, excessNs, usualGpu) : undefined;
    return earlier
      ? { cpu: cpu.filter((cause) => !unsure.includes(cause)), gpu: earlier, gpuUnzonedNs }
      : { cpu, gpu, gpuUnzonedNs };
  }

  private grownOnCpu(symptoms: Symptoms): Cause[] {
    const { model } = this;
    const { row, frame, typicalRows, excessNs } = symptoms;
    const usual = typicalRows.map((each) => model.cpuOf(each).costs);
    const grown = grownZones(model, model.cpuOf(row).costs, usual);
    for (const cause of grown.filter((each) => each.excessNs >= LEAST_BLOCKED_SHARE * excessNs)) {
      const blockers = this.blockersOn(cause.section.track);
      cause.blockedBy =
        blockers.byLock(cause, frame) ??
        blockers.withoutLock(cause, frame) ??
        blockers.byGrowth(cause, symptoms);
    }
    return grown;
  }

  private blockersOn(track: number): Blockers {
    return memoised(this.blockersByTrack, track, () => new Blockers(this.model, track));
  }

  private isGpuBound(symptoms: Symptoms, growth: Growth): boolean {
    const mainNs = MAIN_SHARE * symptoms.excessNs;
    if (excessOf(growth.cpu.filter(({ blockedBy }) => blockedBy)) >= mainNs) return false;
    // However slow the GPU was beside that work, the frame waited for it for less time.
    if (growth.cpu.some(({ excessNs }) => excessNs > mainNs)) return false;
    return excessOf(growth.gpu) + growth.gpuUnzonedNs >= mainNs || this.gpuMissedVsync(symptoms, growth);
  }

  /** Under vsync, a little more work than fits in a frame costs a whole interval. */
  private gpuMissedVsync(symptoms: Symptoms, { cpu, gpu }: Growth): boolean {
    const { model } = this;
    const { waits, typicalRows } = symptoms;
    if (!waits.some(isForDisplay) || excessOf(gpu) <= excessOf(cpu)) return false;
    // A thread that reads the frame back has the GPU's time on top of its own.
    if (!waits.every(isForDisplay) && this.cpuMissedVsync(symptoms)) return true;
    const usualNs = medianOf(typicalRows.map((each) => gpuTimeOf(model, each).neededNs));
    return usualNs + excessOf(gpu) > model.sample.typicalNs;
  }

  private cpuMissedVsync({ waits, frame }: Symptoms): boolean {
    const paced = waits.filter(isForDisplay);
    return paced.length > 0 && lengthOf(frame) - timeIn(paced, frame) > this.model.sample.typicalNs;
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
