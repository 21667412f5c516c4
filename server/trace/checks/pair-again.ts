/** Finds the parts of a GPU track whose ends cannot belong to their begins, and pairs them again by GPU time. */

import type { Nanoseconds } from '../../protocol/capture';
import { recordedTimes, reorder, retime, type Times } from '../model/revise';
import { NONE, type Trace, type Track } from '../model/trace';
import { subtreeEnd } from './measures';
import { recordersOf } from './recorders';

/** Timestamps that are written at different stages of the pipeline can cross by this much. */
const JITTER_NS = 1000;
/** The threads that recorded a track are worked out from at most this many of its zones. */
const MOST_SAMPLED = 256;

/** Top-level zones, with their descendants, that are joined by overlapping in time. */
export interface MispairedGroup {
  zones: number[];
  /** For each zone whose end is wrong, the zone that holds its true end. */
  trueEnds: Map<number, number>;
  /**
   * Whether it shows something that pipelining cannot explain: threads that share one stack, or an end before its
   * begin.
   */
  isEvident: boolean;
}

/** A top-level zone's rows, and the time that they span. */
interface Tree {
  root: number;
  rowsEnd: number;
  from: Nanoseconds;
  until: Nanoseconds;
}

export function findMispairedGroups(trace: Trace, track: Track): MispairedGroup[] {
  if (!track.submits || track.isWellNested || trace.notes.arePairsSettled) return [];
  const threads = track.submits.thread;
  const times = recordedTimes(track);
  const { start, end } = times;
  const { parent } = track.zones;
  const isReversed = (zone: number): boolean => end[zone]! < start[zone]!;
  const isOdd = (zone: number): boolean =>
    isReversed(zone) || (parent[zone] !== NONE && end[zone]! > end[parent[zone]!]! + JITTER_NS);
  const hasForeignParent = (zone: number): boolean =>
    parent[zone] !== NONE && threads[zone] !== threads[parent[zone]!];
  if (!parent.some((_, zone) => isOdd(zone))) return [];

  const groups = overlappingGroups(treesOf(track, times)).flatMap((zones): MispairedGroup[] => {
    const trueEnds = zones.some(isOdd) ? pairInTimeOrder(zones, times) : undefined;
    const isEvident = zones.some((zone) => isReversed(zone) || hasForeignParent(zone));
    return trueEnds?.size ? [{ zones, trueEnds, isEvident }] : [];
  });
  // One thread cannot record out of order: where its zones overlap, they are pipelined work.
  if (threads.some((thread) => thread !== NONE)) {
    return groups.filter(({ zones }) => zones.some((zone) => threads[zone] !== threads[zones[0]!]));
  }
  const sample = groups.flatMap(({ trueEnds }) => [...trueEnds.keys()]).slice(0, MOST_SAMPLED);
  const { areSeveral, areDifferent } = recordersOf(trace, track, sample);
  if (areDifferent) return groups.map((group) => ({ ...group, isEvident: true }));
  return groups.filter(({ isEvident }) => isEvident || areSeveral);
}

/** Leaves out those with a time that is missing or negative. */
function treesOf(track: Track, { start, end }: Times): Tree[] {
  const trees: Tree[] = [];
  for (let root = 0, rowsEnd; root < start.length; root = rowsEnd) {
    rowsEnd = subtreeEnd(track, root);
    let [from, until] = [Infinity, -Infinity];
    for (let zone = root; zone < rowsEnd; zone++) {
      from = Math.min(from, start[zone]!, end[zone]!);
      until = Math.max(until, start[zone]!, end[zone]!);
    }
    if (from >= 0) trees.push({ root, rowsEnd, from, until });
  }
  return trees;
}

function overlappingGroups(trees: Tree[]): number[][] {
  const groups: number[][] = [];
  let groupUntil = -Infinity;
  for (const { root, rowsEnd, from, until } of trees.sort((a, b) => a.from - b.from)) {
    if (from >= groupUntil) groups.push([]);
    groupUntil = Math.max(groupUntil, until);
    for (let zone = root; zone < rowsEnd; zone++) groups.at(-1)!.push(zone);
  }
  return groups;
}

/** Each end closes the innermost zone that is open on the GPU. Undefined if an end finds none. */
function pairInTimeOrder(zones: number[], { start, end }: Times): MispairedGroup['trueEnds'] | undefined {
  // A begin and an end at one instant belong together, and would be put in the wrong order below.
  const lasting = zones.filter((zone) => start[zone] !== end[zone]);
  const begins = lasting.toSorted((a, b) => start[a]! - start[b]! || a - b);
  const open: number[] = [];
  const trueEnds = new Map<number, number>();
  let begun = 0;
  for (const holder of lasting.sort((a, b) => end[a]! - end[b]!)) {
    while (begun < begins.length && start[begins[begun]!]! < end[holder]!) open.push(begins[begun++]!);
    const zone = open.pop();
    if (zone === undefined) return undefined;
    if (end[zone] !== end[holder]) trueEnds.set(zone, holder);
  }
  return trueEnds;
}

/**
 * Gives the zones their true ends and parents, and returns their former rows in the new order. Call it within
 * `revise`.
 */
export function pairAgain(track: Track, groups: MispairedGroup[]): Uint32Array {
  const { zones } = track;
  const groupOf = new Map<number, MispairedGroup>();
  for (const group of groups) {
    exchangeEnds(track, group);
    nestByTime(track, group.zones);
    for (const zone of group.zones) groupOf.set(zone, group);
  }

  const order = new Uint32Array(zones.length);
  const unplaced = new Set(groups);
  let row = 0;
  for (let zone = 0; zone < zones.length; zone++) {
    const group = groupOf.get(zone);
    if (!group) order[row++] = zone;
    else if (unplaced.delete(group)) for (const member of group.zones) order[row++] = member;
  }
  reorder(track, order);
  return order;
}

function exchangeEnds({ zones, submits }: Track, { trueEnds }: MispairedGroup): void {
  const ends = [...trueEnds].map(([zone, holder]) => ({
    zone,
    gpu: zones.end[holder]!,
    cpu: submits!.end[holder]!,
  }));
  for (const { zone, gpu, cpu } of ends) {
    retime(zones, zone, zones.start[zone]!, gpu);
    submits!.end[zone] = cpu;
  }
}

/** Sorts `members` so that each is followed by its new descendants. */
function nestByTime({ zones: { start, end, parent } }: Track, members: number[]): void {
  members.sort((a, b) => start[a]! - start[b]! || end[b]! - end[a]! || a - b);
  let above = NONE;
  for (const zone of members) {
    while (above !== NONE && end[zone]! > end[above]!) above = parent[above]!;
    parent[zone] = above;
    above = zone;
  }
}
