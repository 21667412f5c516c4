/** Makes a tree of zones that have only times: one that lies within another is its child. */

import type { Nanoseconds } from '../../protocol/capture';
import { type Events, Phase } from './pair-events';
import { NONE } from './trace';
import type { TrackBuilder } from './track-builder';

const orForever = (end: Nanoseconds): Nanoseconds => (Number.isNaN(end) ? Infinity : end);

/** The rows that are zones, by start, and the longer first. */
export function nestingOrder({ phase, start, end }: Events): Uint32Array {
  const rows = new Uint32Array(phase.length).map((_, row) => row).filter((row) => phase[row] !== Phase.end);
  const compare = (a: number, b: number): number =>
    start[a]! - start[b]! || orForever(end[b]!) - orForever(end[a]!) || a - b;
  return rows.every((row, at) => at === 0 || compare(rows[at - 1]!, row) < 0) ? rows : rows.sort(compare);
}

export interface Nesting {
  origin: Nanoseconds;
  siteOf: (label: number) => number;
  /** By row: the thread on which a zone ended, where that is not its own. */
  endThreads: Map<number, number>;
  /** By row: where a zone's work came from. */
  submits: Map<number, { thread: number; time: Nanoseconds }>;
}

export function nestInto(
  track: TrackBuilder,
  { label, start, end, detail }: Events,
  order: Uint32Array,
  nesting: Nesting,
): void {
  const { origin, siteOf, endThreads, submits } = nesting;
  const open: number[] = [];
  const leave = (): void => {
    const time = end[open.pop()!]!;
    if (Number.isNaN(time)) track.leaveOpen();
    else track.end(time - origin);
  };
  const holds = (parent: number, row: number): boolean =>
    orForever(end[row]!) <= orForever(end[parent]!) && start[row]! < orForever(end[parent]!);

  track.expect(order.length);
  for (const row of order) {
    while (open.length > 0 && !holds(open.at(-1)!, row)) leave();
    track.begin(siteOf(label[row]!), start[row]! - origin, detail[row]);
    open.push(row);
    if (submits.size > 0)
      track.beginSubmit((submits.get(row)?.time ?? NaN) - origin, submits.get(row)?.thread ?? NONE);
    if (endThreads.size > 0 && endThreads.has(row)) track.noteEndThread(endThreads.get(row)!);
  }
  while (open.length > 0) leave();
}
