import { greatest, least } from 'd3';
import type { Frames, TimeRange } from '../../server/protocol/capture';
import type { FrameSpan } from '../../server/protocol/outliers';
import type { CaptureOverview } from '../../server/protocol/overview';
import type { QueryClient } from '../../server/protocol/queries';
import { overlaps, pad, spanOf, type TimeScale } from './time-range';

/** More than a screen has pixels. */
const MAX_STRIP_FRAMES = 4096;
const PICK_RADIUS = 3;

export interface Frame extends FrameSpan {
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
  const takesAll = count <= MAX_STRIP_FRAMES;

  async function load(range: TimeRange): Promise<Frame[]> {
    const { startNs, endNs } = range;
    const bucketNs = takesAll ? 1 : Math.max(spanOf(range) / MAX_STRIP_FRAMES, 1);
    const frames = listFrames(await queries.ask('frames', { set, startNs, endNs, bucketNs }));
    return frames.filter((frame) => !frame.partial);
  }

  const frames = await load(overview);
  // One wrong GPU clock can make a capture hours long, and its frames then share a few buckets.
  const crowded =
    frames.length > 0 && frames.length < count && spanOf(extentOf(frames)) < spanOf(overview) / 2;
  return crowded ? load(pad(extentOf(frames), 0.5)) : frames;
}

/** The time that these frames cover. They must be in order, and there must be at least one. */
export function extentOf(frames: Frame[]): TimeRange {
  return { startNs: frames[0]!.startNs, endNs: frames.at(-1)!.endNs };
}

/** The frame at `x`. Where bars are too thin to aim at, the longest one nearby, which is the one that shows. */
export function frameAt(frames: FrameSpan[], scale: TimeScale, x: number): FrameSpan | undefined {
  const timeNs = scale.toTime(x);
  const reach = { startNs: scale.toTime(x - PICK_RADIUS), endNs: scale.toTime(x + PICK_RADIUS) };
  const near = frames.filter((frame) => overlaps(frame, reach));
  const closest = least(near, (frame) => Math.max(frame.startNs - timeNs, timeNs - frame.endNs));
  return closest && spanOf(closest) >= spanOf(reach) ? closest : greatest(near, spanOf);
}

/** Like `frameAt`, but among thin bars a slow frame wins: it is drawn on top, and `frames` may not have it. */
export function stripFrameAt(
  frames: FrameSpan[],
  slow: FrameSpan[],
  scale: TimeScale,
  x: number,
): FrameSpan | undefined {
  const frame = frameAt(frames, scale, x);
  const isWide = frame && spanOf(frame) >= 2 * PICK_RADIUS * scale.nsPerPixel;
  return isWide ? frame : (frameAt(slow, scale, x) ?? frame);
}
