/** Engines leave passes and threads unmarked. These are the signs by which a verdict is kept from resting on a gap. */

import type { Nanoseconds } from '../../protocol/capture';
import { NONE } from '../model/trace';
import type { FrameModel } from './frame-model';
import { submittingThreadOf, trackOfThread } from './frame-thread';
import { medianOf, moveTogether } from './medians';

/** A serial frame leaves the GPU waiting for commands to be recorded for at least this share of its time. */
const LEAST_STARVED_SHARE = 0.05;

/** Any zone may be waiting for a thread that submits the GPU's work, and has no zones to show it. */
export function isFedByUntracedThread({ trace, gpu, sample }: FrameModel): boolean {
  const untraced = sample.ordinary.filter((row) => {
    const thread = submittingThreadOf(trace, gpu.of(row));
    return thread !== NONE && trackOfThread(trace, thread) === NONE;
  });
  return 2 * untraced.length > sample.ordinary.length;
}

/** A GPU that is still on one frame when the CPU has finished the next may never have been without work. */
export function trailsByAFrame({ gpu, sample }: FrameModel): boolean {
  const submitted = sample.ordinary
    .map((row) => gpu.of(row))
    .filter(({ work }) => Number.isFinite(work[0]?.submittedNs));
  const lateNs = medianOf(submitted.map(({ row, endNs }) => endNs - sample.periodOf(row).endNs));
  return lateNs >= sample.typicalNs;
}

/**
 * Whether the GPU is idle after a thread's waits for it, and not in a pass without a zone. It is if its next commands
 * are still being recorded, or if it starts again the later, the longer the thread works.
 */
export function starvesGpu(model: FrameModel, track: number): boolean {
  const { sample } = model;
  const waits = sample.rows.flatMap((row) => model.waitsOf(track).in(row)).filter(({ gpuFrame }) => gpuFrame);
  const turns = waits.slice(0, -1).flatMap(({ gpuFrame, endNs }, at) => {
    const next = workAfter(model, gpuFrame!.row, endNs);
    if (!next) return [];
    const workNs = waits[at + 1]!.startNs - endNs;
    return { starvedNs: next.recordedNs - endNs, idleNs: next.startNs - endNs, workNs };
  });
  const starvedNs = (medianOf(turns.map((turn) => turn.starvedNs)) * waits.length) / sample.rows.length;
  return (
    starvedNs >= LEAST_STARVED_SHARE * sample.typicalNs ||
    moveTogether(turns.map(({ idleNs, workNs }) => [idleNs, workNs]))
  );
}

/** When the GPU goes on, in this frame or the next, and when the last pass that it had by then was recorded. */
function workAfter(
  { gpu, set }: FrameModel,
  awaitedRow: number,
  timeNs: Nanoseconds,
): Record<'startNs' | 'recordedNs', Nanoseconds> | undefined {
  for (let row = awaitedRow; row <= awaitedRow + 1 && row < set.frames.length; row++) {
    const work = gpu.of(row).work.filter(({ startNs, isUnzoned }) => !isUnzoned && startNs >= timeNs);
    if (work.length === 0) continue;
    const startNs = work.reduce((first, each) => Math.min(first, each.startNs), Infinity);
    const recorded = work.map(({ submittedNs }) => submittedNs).filter((ns) => ns <= startNs);
    return { startNs, recordedNs: recorded.reduce((last, ns) => Math.max(last, ns), timeNs) };
  }
  return undefined;
}
