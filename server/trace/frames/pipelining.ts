/** Async compute for one frame often runs while the graphics queue is still on the frame before. */

import { groupBy } from '../../collections';
import type { Nanoseconds } from '../../protocol/capture';
import type { FrameModel } from './frame-model';
import { type GpuWork, unionOf } from './gpu-frames';
import { busyWithin } from './gpu-waits';
import { sumOf } from './medians';
import { lengthOf } from './spans';

/** A share of a typical frame's time. Less is a pass that begins before the last has drained. */
const LEAST_OVERLAP = 0.1;

export interface GpuTime {
  /** By how much the frame lengthens the time in which the GPU is busy. */
  addedNs: Nanoseconds;
  /** The shortest interval at which the GPU could run such frames. Where they overlap, the busiest queue sets it. */
  neededNs: Nanoseconds;
  /** `neededNs` without the time that lies in no pass. */
  passesNs: Nanoseconds;
}

export function gpuTimeOf({ gpu, sample }: FrameModel, row: number): GpuTime {
  const { work, busy, busyNs, unzonedNs } = gpu.of(row);
  const before = row > 0 && gpu.sharesCpuClock ? [gpu.of(row - 1)] : [];
  const sharedNs = sumOf(busy.map((span) => busyWithin(span, before)));
  const neededNs = sharedNs > LEAST_OVERLAP * sample.typicalNs ? busiestQueueOf(work) : busyNs;
  return { addedNs: busyNs - sharedNs, neededNs, passesNs: neededNs - unzonedNs };
}

function busiestQueueOf(work: GpuWork[]): Nanoseconds {
  const workOn = groupBy(work, ({ section }) => [section.track]);
  const queues = new Set(work.map(({ section }) => section.track));
  return Math.max(0, ...[...queues].map((queue) => sumOf(unionOf(workOn(queue)).map(lengthOf))));
}
