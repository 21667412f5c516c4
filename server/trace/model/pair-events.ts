/** Gives each begin its end. */

import { memoised } from '../../collections';
import type { Nanoseconds } from '../../protocol/capture';
import { inOrderOf, type Table } from './table';
import { NONE } from './trace';

export const Phase = {
  zone: 0,
  begin: 1,
  end: 2,
  /** A begin that was still open when a zone around it ended. Its `end` is that zone's. */
  abandoned: 3,
} as const;
export const EVENTS = {
  phase: Uint8Array,
  label: Int32Array,
  start: Float64Array,
  end: Float64Array,
  detail: Uint32Array,
  nestingGroup: Uint32Array,
  /** 1 where the file's time is lost, and the row has only a place to be drawn. */
  isUntimed: Uint8Array,
};
export type Events = Table<typeof EVENTS>;

/** A begin or an end. */
export interface BeginOrEnd {
  track: number;
  row: number;
  time: Nanoseconds;
  label: number;
}

export interface Pairing {
  /** The ends that close nothing. */
  strays: BeginOrEnd[];
  /** By track and row of a begin: the other track, on which it was ended. */
  crossings: Map<number, Map<number, number>>;
}

/** Writes each begin's end into its row. A begin that gets none keeps NaN, or is abandoned. */
export function pairEvents(
  tracks: Events[],
  processes: (string | undefined)[],
  labels: { name: string }[],
  joinDetails: (begin: number, end: number) => number,
): Pairing {
  const crossings: Pairing['crossings'] = new Map();
  /** A begin and an end on different tracks can be a pair if their keys are equal. */
  const keyOf = (track: number, label: number): string =>
    `${processes[track] ?? `\0${track}`}\0${labels[label]!.name}`;
  const nameOf = nameNumbers(labels);
  const lastOpen = new Int32Array(labels.length).fill(NONE);
  let begun: Set<string> | undefined;
  const closers = tracks.map((events, track) =>
    pairWithinTrack(events, nameOf, lastOpen, (label) =>
      (begun ??= keysOfBegins(tracks, keyOf)).has(keyOf(track, label)),
    ),
  );
  const eventAt = (track: number, row: number): BeginOrEnd => {
    const { start, label } = tracks[track]!;
    return { track, row, time: start[row]!, label: label[row]! };
  };
  const close = (track: number, row: number, endTrack: number, endRow: number): void => {
    const [own, other] = [tracks[track]!, tracks[endTrack]!];
    own.phase[row] = Phase.begin;
    own.end[row] = other.start[endRow]!;
    if (other.isUntimed[endRow]) own.isUntimed[row] = 1;
    if (other.detail[endRow] !== 0) own.detail[row] = joinDetails(own.detail[row]!, other.detail[endRow]!);
    if (track !== endTrack) memoised(crossings, track, () => new Map<number, number>()).set(row, endTrack);
  };
  const forEachEvent = (visit: (track: number, row: number, partner: number) => void): void =>
    closers.forEach((partners, track) => {
      const { phase } = tracks[track]!;
      for (let row = 0; row < partners.length; row++)
        if (phase[row] !== Phase.zone) visit(track, row, partners[row]!);
    });
  const isEnd = ({ track, row }: BeginOrEnd): boolean => tracks[track]!.phase[row] === Phase.end;

  // Only a name that has a stray end is looked at across tracks.
  const strays: BeginOrEnd[] = [];
  const byStrayName = new Map<string, BeginOrEnd[]>();
  forEachEvent((track, row, partner) => {
    if (partner !== NONE || tracks[track]!.phase[row] !== Phase.end) return;
    const stray = eventAt(track, row);
    if (stray.label === NONE) strays.push(stray);
    else byStrayName.set(keyOf(track, stray.label), []);
  });
  forEachEvent((track, row, partner) => {
    const { phase, label } = tracks[track]!;
    const isEnding = phase[row] === Phase.end;
    const named = label[isEnding && partner !== NONE ? partner : row]!;
    const namesakes =
      byStrayName.size > 0 && named !== NONE ? byStrayName.get(keyOf(track, named)) : undefined;
    if (namesakes) namesakes.push(eventAt(track, row));
    else if (!isEnding && partner !== NONE) close(track, row, track, partner);
  });

  for (const events of byStrayName.values()) {
    events.sort((a, b) => a.time - b.time || +isEnd(b) - +isEnd(a));
    // A zone that moves among the threads of a pool leaves each with begins and ends that only look like pairs.
    const takesTurns = events.every((event, index) => isEnd(event) === (index % 2 === 1));
    const waiting: BeginOrEnd[] = [];
    for (const event of events) {
      const partner = takesTurns ? NONE : closers[event.track]![event.row]!;
      if (partner !== NONE) {
        if (!isEnd(event)) close(event.track, event.row, event.track, partner);
      } else if (!isEnd(event)) waiting.push(event);
      else if (waiting.length === 0) strays.push(event);
      else {
        const begin = waiting.pop()!;
        close(begin.track, begin.row, event.track, event.row);
      }
    }
  }
  return { strays: strays.sort((a, b) => a.time - b.time), crossings };
}

/** Labels that differ only in their place get the same number. */
function nameNumbers(labels: { name: string }[]): Uint32Array {
  const firstLabels = new Map<string, number>();
  return Uint32Array.from(labels, ({ name }, label) => memoised(firstLabels, name, () => label));
}

function keysOfBegins(tracks: Events[], keyOf: (track: number, label: number) => string): Set<string> {
  const keys = new Set<string>();
  tracks.forEach(({ phase, label }, track) => {
    const begun = label.filter((_, row) => phase[row] === Phase.begin || phase[row] === Phase.abandoned);
    for (const each of new Set(begun)) keys.add(keyOf(track, each));
  });
  return keys;
}

/**
 * For each begin and end, the row of its partner or NONE. Marks the begins that were abandoned.
 * @param lastOpen Room for the innermost open row of each name. It is all NONE before and after.
 */
function pairWithinTrack(
  events: Events,
  nameOf: Uint32Array,
  lastOpen: Int32Array,
  isBegunSomewhere: (label: number) => boolean,
): Int32Array {
  const { phase, label, start, end } = events;
  if (!phase.includes(Phase.begin) && !phase.includes(Phase.end)) return new Int32Array();
  const partners = new Int32Array(events.length).fill(NONE);
  const open: number[] = [];
  /** With `lastOpen` this makes a stack for each name, so that a deep stack is never searched. */
  const under = new Int32Array(events.length);
  const beginOf = (row: number): number => {
    const innermost = open.at(-1) ?? NONE;
    if (label[row] === NONE) return innermost;
    const namesake = lastOpen[nameOf[label[row]!]!]!;
    // An end whose name no zone has is taken for a label of its own, and closes the innermost.
    return namesake !== NONE || isBegunSomewhere(label[row]!) ? namesake : innermost;
  };

  const inOrder = inOrderOf(start);
  for (let at = 0; at < inOrder.length; at++) {
    const row = inOrder[at]!;
    if (phase[row] === Phase.begin) {
      open.push(row);
      under[row] = lastOpen[nameOf[label[row]!]!]!;
      lastOpen[nameOf[label[row]!]!] = row;
    }
    const begin = phase[row] === Phase.end ? beginOf(row) : NONE;
    if (begin === NONE) continue;
    partners[begin] = row;
    partners[row] = begin;
    const name = nameOf[label[begin]!]!;
    if (lastOpen[name] === begin) lastOpen[name] = under[begin]!;
    // An abandoned zone can still be ended by its name: the two then overlap.
    if (phase[begin] === Phase.abandoned) continue;
    for (let inner = open.pop()!; inner !== begin; inner = open.pop()!) {
      phase[inner] = Phase.abandoned;
      end[inner] = start[row]!;
    }
  }
  for (let row = 0; row < label.length; row++) if (label[row] !== NONE) lastOpen[nameOf[label[row]!]!] = NONE;
  return partners;
}
