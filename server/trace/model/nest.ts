/** Makes a tree of zones that have only times: one that lies within another is its child. */

import { type Nanoseconds, ZoneFlag, type ZoneSite } from '../../protocol/capture';
import type { FlowPoints } from './flows';
import type { LAUNCHES } from './logged-track';
import { type Events, Phase } from './pair-events';
import { sortByKey } from './sort';
import type { Table } from './table';
import { NONE } from './trace';
import type { TrackBuilder } from './track-builder';

type Labels = Pick<ZoneSite, 'role'>[];

/** A start and a duration are rounded apart, so a zone may outlast the one around it by this much. */
const ROUNDING_NS = 1;

const orForever = (end: Nanoseconds): Nanoseconds => (Number.isNaN(end) ? Infinity : end);

/** The rows that are zones, sorted by nesting group, then by start, and then with the longer first. */
export function nestingOrder(events: Events, labels: Labels): Uint32Array {
  const { phase, start, nestingGroup } = events;
  const rows = sortByKey(zoneRows(phase), start);
  putLongerFirst(rows, events, labels);
  return hasNestingGroups(nestingGroup) ? sortByKey(rows, Float64Array.from(nestingGroup)) : rows;
}

function zoneRows(phase: Uint8Array): Uint32Array {
  const rows = new Uint32Array(phase.length);
  let count = 0;
  for (let row = 0; row < phase.length; row++) if (phase[row] !== Phase.end) rows[count++] = row;
  return rows.subarray(0, count);
}

/** Among the zones that start together. An annotation of a single kernel is as long as that, and holds it. */
function putLongerFirst(rows: Uint32Array, { start, end, label }: Events, labels: Labels): void {
  const isAnnotation = (row: number): number => Number(labels[label[row]!]!.role === 'annotation');
  const byLength = (a: number, b: number): number =>
    orForever(end[b]!) - orForever(end[a]!) || isAnnotation(b) - isAnnotation(a) || a - b;
  for (let first = 0, next = 1; first < rows.length; first = next++) {
    let isInOrder = true;
    for (; next < rows.length && start[rows[next]!] === start[rows[first]!]; next++)
      isInOrder &&= byLength(rows[next - 1]!, rows[next]!) < 0;
    if (!isInOrder) rows.subarray(first, next).sort(byLength);
  }
}

function hasNestingGroups(nestingGroup: Uint32Array): boolean {
  for (let row = 0; row < nestingGroup.length; row++) if (nestingGroup[row] !== 0) return true;
  return false;
}

export interface Nesting {
  origin: Nanoseconds;
  sites: { of(label: number): number };
  /** By row: the thread on which a zone ended, where that is not its own. */
  endThreads: Map<number, number>;
  /** By row: the flow point from which a zone's work came, or NONE. */
  causes: Int32Array | undefined;
  flowPoints: FlowPoints;
  launches: Table<typeof LAUNCHES> | undefined;
  isFlat: boolean;
  /** By logged track. */
  threads: number[];
  /** By detail: the `ZoneFlag` that the file gives a zone. */
  flags: Map<number, number>;
}

export function nestInto(track: TrackBuilder, events: Events, order: Uint32Array, nesting: Nesting): void {
  track.expect(order.length);
  const nester = new Nester(track, events, nesting);
  for (let at = 0; at < order.length; at++) nester.add(order[at]!);
  nester.finish();
}

class Nester {
  private readonly open: number[] = [];
  /** By depth: how far each open zone holds others. One that never ended does so only as long as its parent. */
  private readonly reaches: Nanoseconds[] = [Infinity];

  constructor(
    private readonly track: TrackBuilder,
    private readonly events: Events,
    private readonly nesting: Nesting,
  ) {}

  add(row: number): void {
    const { track, open, reaches } = this;
    const { label, start, end, detail } = this.events;
    const { origin, sites, endThreads, causes, launches, isFlat } = this.nesting;
    while (open.length > 0 && (isFlat || !this.isInInnermost(row))) this.leave();
    track.begin(sites.of(label[row]!), start[row]! - origin, detail[row]);
    open.push(row);
    reaches[open.length] = Math.min(orForever(end[row]!), reaches[open.length - 1]!);
    if (launches) this.launch(launches, row);
    else if (causes) this.submit(causes[row]!);
    if (endThreads.size > 0 && endThreads.has(row)) track.noteEndThread(endThreads.get(row)!);
  }

  finish(): void {
    while (this.open.length > 0) this.leave();
  }

  private isInInnermost(row: number): boolean {
    const { open } = this;
    const { start, end, nestingGroup } = this.events;
    const reach = this.reaches[open.length]!;
    const isRounded = end[row]! - ROUNDING_NS <= reach && start[row]! + ROUNDING_NS < reach;
    const isWithin = start[row]! < reach && (end[row]! <= reach || isRounded || this.neverEnded(row));
    return isWithin && nestingGroup[row] === nestingGroup[open[open.length - 1]!];
  }

  private submit(point: number): void {
    const { origin, flowPoints, threads } = this.nesting;
    if (point === NONE) this.track.beginSubmit(NaN, NONE);
    else this.track.beginSubmit(flowPoints.time[point]! - origin, threads[flowPoints.track[point]!]!);
  }

  private launch({ caller, start, end }: Table<typeof LAUNCHES>, row: number): void {
    const { origin, threads } = this.nesting;
    if (!caller[row]) this.track.beginSubmit(NaN, NONE);
    else {
      this.track.beginSubmit(start[row]! - origin, threads[caller[row] - 1]!);
      this.track.endSubmit(end[row]! - origin);
    }
  }

  private leave(): void {
    const { track, events } = this;
    const { origin, flags } = this.nesting;
    const row = this.open.pop()!;
    const flag = flags.size > 0 && flags.get(events.detail[row]!);
    if (flag) track.endFlagged(events.end[row]! - origin, flag);
    else if (events.isUntimed[row]) track.endFlagged(NaN, ZoneFlag.impossible);
    else if (this.neverEnded(row)) track.leaveOpen();
    else track.end(events.end[row]! - origin);
  }

  private neverEnded(row: number): boolean {
    const { phase, end } = this.events;
    return phase[row] === Phase.abandoned || Number.isNaN(end[row]);
  }
}
