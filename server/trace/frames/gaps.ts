/** Finds stalls between the sections of a frame zone. Such time is in no frame. */

import type { Nanoseconds } from '../../protocol/capture';
import { median } from '../model/percentile';
import type { FrameSet } from '../model/trace';

/** A gap is long if it exceeds the usual one by a whole frame, and by this much. */
const LEAST_EXCESS_NS = 10e6;

export interface Gap {
  /** The frame before it. */
  row: number;
  durationNs: Nanoseconds;
}

/** The longest comes first. */
export function longGaps({ isFromZone, frames: { start, end, partial } }: FrameSet): Gap[] {
  if (!isFromZone) return [];
  const rows = [...start.keys()].filter((row) => partial[row] === 0 && partial[row + 1] === 0);
  if (rows.length === 0) return [];
  const gapOf = (row: number): number => start[row + 1]! - end[row]!;
  const periodNs = median(Float64Array.from(rows, (row) => start[row + 1]! - start[row]!));
  const longNs = median(Float64Array.from(rows, gapOf)) + Math.max(periodNs, LEAST_EXCESS_NS);
  return rows
    .filter((row) => gapOf(row) > longNs)
    .map((row) => ({ row, durationNs: gapOf(row) }))
    .sort((a, b) => b.durationNs - a.durationNs);
}

/** The frames as they are if each long gap belongs to the frame before it. */
export function withGapsInFrames(set: FrameSet, gaps: Gap[]): FrameSet {
  const end = set.frames.end.slice();
  for (const { row, durationNs } of gaps) end[row]! += durationNs;
  return { ...set, frames: { ...set.frames, end } };
}
