/** The time between the sections of a frame zone, which is in no frame. */

import type { Nanoseconds } from '../../protocol/capture';
import type { FrameSet } from '../model/trace';
import { medianOf } from './medians';

/** A gap is long if it exceeds the usual one by a whole frame, and by this much. */
const LEAST_EXCESS_NS = 10e6;

export interface Gap {
  /** The frame before it. */
  row: number;
  durationNs: Nanoseconds;
}

/** The longest comes first. */
export function gapsIn({ frames: { start, end, partial } }: FrameSet): Gap[] {
  return [...start.keys()]
    .filter((row) => partial[row] === 0 && partial[row + 1] === 0)
    .map((row) => ({ row, durationNs: Math.max(0, start[row + 1]! - end[row]!) }))
    .sort((a, b) => b.durationNs - a.durationNs);
}

export function longGaps(set: FrameSet): Gap[] {
  const gaps = set.isFromZone ? gapsIn(set) : [];
  const { start } = set.frames;
  const periodNs = medianOf(gaps.map(({ row }) => start[row + 1]! - start[row]!));
  const longNs = medianOf(gaps.map(({ durationNs }) => durationNs)) + Math.max(periodNs, LEAST_EXCESS_NS);
  return gaps.filter(({ durationNs }) => durationNs > longNs);
}

/** The frames as they are if each of these gaps belongs to the frame before it. */
export function withGapsInFrames(set: FrameSet, gaps: Gap[]): FrameSet {
  const end = set.frames.end.slice();
  for (const { row, durationNs } of gaps) end[row]! += durationNs;
  return { ...set, frames: { ...set.frames, end } };
}
