import { greatest, least } from 'd3';
import type { CaptureOverview, Frames } from '../../server/protocol/capture';
import type { QueryClient } from '../../server/protocol/query-client';
import { overlaps, spanOf, type TimeRange, type TimeScale } from './time-range';

/** More than a screen has pixels. */
const MAX_STRIP_FRAMES = 4096;
const PICK_RADIUS = 3;
const SLOW_FACTOR = 1.5;

export interface Frame extends TimeRange {
  number: number;
  partial: boolean;
}

export function listFrames({ number, start, end, partial }: Frames): Frame[] {
  return Array.from(number, (frameNumber, i) => ({
    number: frameNumber,
    startNs: start[i]!,
    endNs: end[i]!,
    partial: partial[i] === 1,
  }));
}

/** The rendered frames of a set; of a long one, the longest in each stretch of time. */
export async function loadStripFrames(
  queries: Pick<QueryClient, 'ask'>,
  overview: CaptureOverview,
  set: number,
): Promise<Frame[]> {
  const count = overview.frameSets[set]?.count;
  if (!count) return [];
  const { startNs, endNs } = overview;
  const bucketNs = count <= MAX_STRIP_FRAMES ? 1 : Math.ceil(spanOf(overview) / MAX_STRIP_FRAMES);
  const frames = listFrames(await queries.ask('frames', { set, startNs, endNs, bucketNs }));
  return frames.filter((frame) => !frame.partial);
}

/** Of frames in order; there must be at least one. */
export function extentOf(frames: Frame[]): TimeRange {
  return { startNs: frames[0]!.startNs, endNs: frames.at(-1)!.endNs };
}

export function isSlow(frame: Frame, medianNs: number | undefined): boolean {
  return medianNs !== undefined && !frame.partial && spanOf(frame) > medianNs * SLOW_FACTOR;
}

/** The frame at `x`. Where bars are too thin to aim at, the longest one nearby, which is the one that shows. */
export function frameAt(frames: Frame[], scale: TimeScale, x: number): Frame | undefined {
  const timeNs = scale.toTime(x);
  const reach = { startNs: scale.toTime(x - PICK_RADIUS), endNs: scale.toTime(x + PICK_RADIUS) };
  const near = frames.filter((frame) => overlaps(frame, reach));
  const closest = least(near, (frame) => Math.max(frame.startNs - timeNs, timeNs - frame.endNs));
  return closest && spanOf(closest) >= spanOf(reach) ? closest : greatest(near, spanOf);
}
