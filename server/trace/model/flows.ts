/** Flows say where a zone's work came from, such as the call that launched a kernel. */

import type { Nanoseconds } from '../../protocol/capture';
import type { Events } from './pair-events';
import { inOrderOf, type Table } from './table';
import { NONE } from './trace';

export const FlowRole = {
  /** Begins the flow anew. */
  start: 0,
  /** Arrives in the zone that is open at its time, and goes on from there. */
  step: 1,
  /** Arrives in the first zone that starts at or after its time. */
  beforeNext: 2,
  /** Arrives like a step, but goes no further: one launch of a graph finishes in each of its kernels. */
  finish: 3,
  /** Arrives like a step, and frees the id for another flow. */
  last: 4,
  /** Like `beforeNext`, but zones that start together take one flow each, the outermost first. */
  inTurn: 5,
  /** Its time is lost, so it links nothing. */
  none: 6,
} as const;
export type FlowRole = (typeof FlowRole)[keyof typeof FlowRole];

export const FLOW_POINTS = { flow: Uint32Array, track: Uint32Array, time: Float64Array, role: Uint8Array };
export type FlowPoints = Table<typeof FLOW_POINTS>;

/** A point lies in one of the last few zones begun before it, or in none that is worth the search. */
const MAX_ZONES_BACK = 64;
/** A point in whole microseconds may fall this far before the zone whose start it means. */
const ROUNDING_NS = 1000;

/** For each track in which a flow arrives, and each of its rows: the point before, or NONE. */
export function bindFlows(
  points: FlowPoints,
  tracks: Events[],
  orders: Uint32Array[],
): (Int32Array | undefined)[] {
  const { flow, track, time, role } = points;
  const arrivals = tracks.map((events, index) => new Arrivals(events, orders[index]!));
  /** For each flow, the point from which it goes on. */
  const latest = loneStarts(points);
  const inOrder = inOrderOf(time);
  for (let at = 0; at < inOrder.length; at++) {
    const point = inOrder[at]!;
    if (role[point] === FlowRole.none) continue;
    const cause = role[point] === FlowRole.start ? NONE : latest[flow[point]!]!;
    if (role[point] === FlowRole.start || role[point] === FlowRole.step) latest[flow[point]!] = point;
    else if (role[point] === FlowRole.last) latest[flow[point]!] = NONE;
    if (cause !== NONE) arrivals[track[point]!]!.add(time[point]!, role[point]!, cause);
  }
  return arrivals.map(({ causes }) => causes);
}

/** A GPU clock that is off puts a kernel before its launch. Where an id is used once, that is still its cause. */
function loneStarts({ flow, role, length }: FlowPoints): Int32Array {
  const counts = new Uint32Array(length);
  for (let point = 0; point < length; point++) counts[flow[point]!]!++;
  const starts = new Int32Array(length).fill(NONE);
  for (let point = 0; point < length; point++)
    if (counts[flow[point]!] === 2 && role[point] === FlowRole.start) starts[flow[point]!] = point;
  return starts;
}

/** Finds the zones of one track in which flows arrive. They must come in order of time. */
class Arrivals {
  causes?: Int32Array;
  /** How many zones start before the last arrival, how many start no later, and how many have had their turn. */
  private before = 0;
  private begun = 0;
  private turn = 0;

  constructor(
    private readonly events: Events,
    private readonly order: Uint32Array,
  ) {}

  add(time: Nanoseconds, role: number, cause: number): void {
    const { order } = this;
    const { start, length } = this.events;
    while (this.before < order.length && start[order[this.before]!]! < time) this.before++;
    while (this.begun < order.length && start[order[this.begun]!]! <= time) this.begun++;
    const place = this.placeOf(time, role);
    if (place < order.length) (this.causes ??= new Int32Array(length).fill(NONE))[order[place]!] = cause;
  }

  /** In the order, or past its end. */
  private placeOf(time: Nanoseconds, role: number): number {
    if (role === FlowRole.beforeNext) return this.before;
    if (role === FlowRole.inTurn) {
      this.turn = Math.max(this.turn, this.before);
      return this.turn++;
    }
    const { order, begun } = this;
    const { start, end } = this.events;
    for (let place = begun - 1; place >= Math.max(0, begun - MAX_ZONES_BACK); place--)
      if (!(end[order[place]!]! < time)) return place;
    return begun < order.length && start[order[begun]!]! - time < ROUNDING_NS ? begun : order.length;
  }
}
