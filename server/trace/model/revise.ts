/** Changes to a trace that is already built, for checks and their repairs. */

import { ZoneFlag, type Nanoseconds } from '../../protocol/capture';
import { Budget } from './limits';
import { placeSuspects } from './place-suspects';
import { NONE, type Trace, type Track, type Zones } from './trace';
import { extent } from './trace-builder';

export type Times = Pick<Zones, 'start' | 'end'>;

/** The times that the capture holds, also for the flagged zones, which are drawn elsewhere. */
export function recordedTimes({ zones, suspects }: Track): Times {
  if (suspects.length === 0) return zones;
  const times = { start: zones.start.slice(), end: zones.end.slice() };
  restore(times, suspects);
  return times;
}

/** `edit` sees the recorded times, and may change times and flags. Flagged zones are then placed anew. */
export function revise(trace: Trace, edit: () => void): void {
  for (const { zones, suspects } of trace.tracks) restore(zones, suspects);
  edit();
  for (const track of trace.tracks) track.isWellNested = false;

  for (const track of trace.tracks) measure(track, (flags) => flags === 0);
  const lastNs = extent(trace.tracks, trace.frameSets)?.endNs ?? 0;
  const budget = new Budget();
  for (const track of trace.tracks) {
    track.suspects = placeSuspects(track.zones, track.submits, lastNs, budget);
    if (track.suspects.length > 0) measure(track, () => true);
  }
  Object.assign(trace, extent(trace.tracks, trace.frameSets));
}

/** Within `revise`: gives a zone other times, and the flag that they deserve. */
export function retime(zones: Zones, zone: number, start: Nanoseconds, end: Nanoseconds): void {
  zones.start[zone] = start;
  zones.end[zone] = end;
  if (zones.flags[zone] === ZoneFlag.open) return;
  if (start < 0 || end < 0 || end < start) zones.flags[zone] = ZoneFlag.impossible;
  else zones.flags[zone] = Number.isNaN(start + end) ? ZoneFlag.unresolved : 0;
}

/** Within `revise`: stores the zones in this order, in which each must be followed by its descendants. */
export function reorder(track: Track, order: Uint32Array): void {
  const { zones, submits, endThreads } = track;
  const newRows = new Int32Array(order.length);
  order.forEach((zone, row) => (newRows[zone] = row));
  const columns = [zones, submits].flatMap(
    (table) => Object.values(table ?? {}) as (Float64Array | number)[],
  );
  for (const column of columns) {
    if (typeof column !== 'number') column.set(column.map((_, row) => column[order[row]!]!));
  }
  zones.parent.set(zones.parent.map((parent) => (parent === NONE ? NONE : newRows[parent]!)));
  track.endThreads = new Map([...endThreads].map(([zone, thread]) => [newRows[zone]!, thread]));
}

function restore({ start, end }: Times, suspects: Track['suspects']): void {
  suspects.zone.forEach((zone, row) => {
    start[zone] = suspects.start[row]!;
    end[zone] = suspects.end[row]!;
  });
}

function measure(track: Track, counts: (flags: number) => boolean): void {
  const { start, end, flags, length } = track.zones;
  let [startNs, endNs] = [Infinity, -Infinity];
  for (let zone = 0; zone < length; zone++) {
    if (!counts(flags[zone]!)) continue;
    startNs = Math.min(startNs, start[zone]!);
    endNs = Math.max(endNs, end[zone]!);
  }
  Object.assign(track, { startNs, endNs });
}
