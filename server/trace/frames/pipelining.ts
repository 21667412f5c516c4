/** Async compute for one frame often runs while the graphics queue is still on the frame before. */

import { groupBy } from '../../collections';
import type { Nanoseconds } from '../../protocol/capture';
import type { FrameModel } from './frame-model';
import { unionOf } from './gpu-frames';
import { busyWithin } from './gpu-waits';
import { sumOf } from './medians';
import { lengthOf } from './spans';

/** A share of a typical frame's time. Less is a pass that begins before the last has drained. */
const LEAST_OVERLAP = 0.1;

/** By how much a frame lengthens the time in which the GPU is busy. */
export function addedTimeOf({ gpu }: FrameModel, row: number): Nanoseconds {
  const { busy, busyNs } = gpu.of(row);
  const before = row > 0 && gpu.sharesCpuClock ? [gpu.of(row - 1)] : [];
  return busyNs - sumOf(busy.map((span) => busyWithin(span, before)));
}

/** The shortest interval at which the GPU could run such frames. Where they overlap, the busiest queue sets it. */
export function neededTimeOf(model: FrameModel, row: number): Nanoseconds {
  const { work, busyNs } = model.gpu.of(row);
  const overlaps = busyNs - addedTimeOf(model, row) > LEAST_OVERLAP * model.sample.typicalNs;
  if (!overlaps) return busyNs;
  const workOn = groupBy(work, ({ section }) => [section.track]);
  const queues = new Set(work.map(({ section }) => section.track));
  return Math.max(0, ...[...queues].map((queue) => sumOf(unionOf(workOn(queue)).map(lengthOf))));
}
