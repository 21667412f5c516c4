/** One thread's rows, and how they become a track or a set of frames. */

import type { Table } from '../../model/table';
import { FRAMES, type FrameSet, NONE } from '../../model/trace';
import type { TraceBuilder } from '../../model/trace-builder';
import type { TrackBuilder } from '../../model/track-builder';

/** `depth` is `NONE` in an export without that column. */
export const ROWS = { timer: Uint32Array, start: Float64Array, end: Float64Array, depth: Int32Array };
export type Rows = Table<typeof ROWS>;

const orForever = (end: number): number => (Number.isNaN(end) ? Infinity : end);

/** The file's own order, which alone tells whose child a zero-length row is, unless a spreadsheet has lost it. */
function parentsFirst({ start, end, depth, length }: Rows): Uint32Array {
  const order = new Uint32Array(length).map((_, row) => row);
  const isIntact = order.every((row) => row === 0 || !(start[row]! < start[row - 1]!));
  if (isIntact) return order;
  return order.sort(
    (a, b) => start[a]! - start[b]! || depth[a]! - depth[b]! || orForever(end[b]!) - orForever(end[a]!),
  );
}

export function fillTrack(track: TrackBuilder, rows: Rows, siteOf: (timer: number) => number): void {
  const { timer, start, end, depth } = rows;
  const open: number[] = [];

  // Depth alone is not enough: an export of chosen timers leaves parents out.
  function holds(parent: number, row: number): boolean {
    const startsInside = start[row]! < orForever(end[parent]!);
    const endsInside = orForever(end[row]!) <= orForever(end[parent]!);
    if (depth[row] === NONE) return startsInside && endsInside;
    return depth[parent]! < depth[row]! && (startsInside || endsInside);
  }

  function leave(): void {
    const time = end[open.pop()!]!;
    if (Number.isNaN(time)) track.leaveOpen();
    else track.end(time);
  }

  track.expect(rows.length);
  for (const row of parentsFirst(rows)) {
    while (open.length > 0 && !holds(open.at(-1)!, row)) leave();
    track.begin(siteOf(timer[row]!), start[row]!);
    open.push(row);
  }
  while (open.length > 0) leave();
}

export function framesOf(rows: Rows, builder: TraceBuilder): FrameSet['frames'] {
  const frames = builder.table(FRAMES);
  for (const row of parentsFirst(rows)) {
    const [start, end] = [rows.start[row]!, rows.end[row]!];
    if (!(start >= 0)) builder.skip('frames without a start');
    else if (end >= start) frames.push({ start, end, partial: 0 });
    else frames.push({ start, end: Math.max(start, builder.recordedUntilNs), partial: 1 });
  }
  return frames.finish();
}
