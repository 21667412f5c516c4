/** Gives each begin its end. */

import type { Nanoseconds } from '../../protocol/capture';
import { inOrderOf, type Table } from './table';
import { NONE } from './trace';

export const Phase = { zone: 0, begin: 1, end: 2 } as const;
export const EVENTS = {
  phase: Uint8Array,
  label: Int32Array,
  start: Float64Array,
  end: Float64Array,
  detail: Uint32Array,
};
export type Events = Table<typeof EVENTS>;

export interface StrayEnd {
  track: number;
  time: Nanoseconds;
  label: number;
}

/** The begin in `row` of `track` was ended on `endTrack`. */
export interface Crossing {
  track: number;
  row: number;
  endTrack: number;
}

/** Writes each begin's end into its row. A begin that gets none keeps NaN. */
export function pairEvents(
  tracks: Events[],
  processes: (string | undefined)[],
  labels: { name: string }[],
): { strays: StrayEnd[]; crossings: Crossing[] } {
  const keyOf = (track: number, label: number): string | undefined =>
    processes[track] === undefined || label === NONE
      ? undefined
      : `${processes[track]}\0${labels[label]!.name}`;
  const begun = new Set<string | undefined>();
  tracks.forEach(({ phase, label }, track) => {
    const own = new Set(label.filter((_, row) => phase[row] === Phase.begin));
    for (const each of own) begun.add(keyOf(track, each));
  });
  begun.delete(undefined);

  const strays = tracks.flatMap((events, track) =>
    pairWithinTrack(events, labels, (label) => begun.has(keyOf(track, label))).map((row) => ({
      track,
      time: events.start[row]!,
      label: events.label[row]!,
    })),
  );
  return strays.length === 0 ? { strays, crossings: [] } : pairAcrossTracks(tracks, strays, keyOf);
}

/** Returns the rows of the ends that close nothing. */
function pairWithinTrack(
  events: Events,
  labels: { name: string }[],
  isBegunSomewhere: (label: number) => boolean,
): number[] {
  const { phase, label, start, end } = events;
  if (phase.every((each) => each === Phase.zone)) return [];
  const open: number[] = [];
  /** For each name, the depths at which it is open, so that a deep stack is never searched. */
  const depths = new Map<string, number[]>();
  const depthsOf = (row: number): number[] => {
    const { name } = labels[label[row]!]!;
    return depths.get(name) ?? depths.set(name, []).get(name)!;
  };
  const strays: number[] = [];
  for (const row of inOrderOf(start)) {
    if (phase[row] === Phase.begin) depthsOf(row).push(open.push(row) - 1);
    if (phase[row] !== Phase.end) continue;
    const named = label[row] === NONE ? undefined : depthsOf(row).at(-1);
    // An end whose name no zone has is taken for a label of its own, and closes the innermost.
    const depth = named ?? (label[row] !== NONE && isBegunSomewhere(label[row]!) ? NONE : open.length - 1);
    if (depth === NONE) strays.push(row);
    else {
      end[open[depth]!] = start[row]!;
      for (const left of open.splice(depth)) depthsOf(left).pop();
    }
  }
  return strays;
}

function pairAcrossTracks(
  tracks: Events[],
  allStrays: StrayEnd[],
  keyOf: (track: number, label: number) => string | undefined,
): { strays: StrayEnd[]; crossings: Crossing[] } {
  const open = tracks.flatMap(({ phase, label, start, end }, track) =>
    [...phase.keys()]
      .filter((row) => phase[row] === Phase.begin && Number.isNaN(end[row]))
      .map((row) => ({ track, row, time: start[row]!, label: label[row]! })),
  );
  const waiting = new Map<string, typeof open>();
  const strays: StrayEnd[] = [];
  const crossings: Crossing[] = [];
  const events: (StrayEnd & { row?: number })[] = [...open, ...allStrays];
  for (const event of events.sort((a, b) => a.time - b.time)) {
    const key = keyOf(event.track, event.label);
    const begins = key === undefined ? [] : (waiting.get(key) ?? waiting.set(key, []).get(key)!);
    if (event.row !== undefined) begins.push({ ...event, row: event.row });
    else if (begins.length === 0 || begins.at(-1)!.track === event.track) strays.push(event);
    else {
      const { track, row } = begins.pop()!;
      tracks[track]!.end[row] = event.time;
      crossings.push({ track, row, endTrack: event.track });
    }
  }
  return { strays, crossings };
}
