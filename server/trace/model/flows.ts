/** Flows say where a zone's work came from, such as the call that launched a kernel. */

import type { Nanoseconds } from '../../protocol/capture';
import type { Events } from './pair-events';
import { firstIndex } from './search';
import { inOrderOf, type Table } from './table';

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
} as const;
export type FlowRole = (typeof FlowRole)[keyof typeof FlowRole];

export const FLOW_POINTS = { flow: Uint32Array, track: Uint32Array, time: Float64Array, role: Uint8Array };

export interface Cause {
  track: number;
  time: Nanoseconds;
}

/** A point lies in one of the last few zones begun before it, or in none that is worth the search. */
const MAX_ZONES_BACK = 64;
/** A point in whole microseconds may fall this far before the zone whose start it means. */
const ROUNDING_NS = 1000;

/** For each track, and each row of it in which a flow arrives, the point before. */
export function bindFlows(
  points: Table<typeof FLOW_POINTS>,
  tracks: Events[],
  orders: Uint32Array[],
): Map<number, Map<number, Cause>> {
  const causes = new Map<number, Map<number, Cause>>();
  const latest = loneStarts(points);
  /** For each track, how far in its order zones have had their turn. */
  const turns = new Uint32Array(tracks.length);
  for (const point of inOrderOf(points.time)) {
    const [flow, track, time, role] = [
      points.flow[point]!,
      points.track[point]!,
      points.time[point]!,
      points.role[point]!,
    ];
    const cause = role === FlowRole.start ? undefined : latest.get(flow);
    if (role === FlowRole.start || role === FlowRole.step) latest.set(flow, { track, time });
    else if (role === FlowRole.last) latest.delete(flow);
    const [events, order] = [tracks[track]!, orders[track]!];
    if (role === FlowRole.inTurn)
      turns[track] = Math.max(turns[track]!, firstFrom(events.start, order, time));
    const row =
      cause && (role === FlowRole.inTurn ? order[turns[track]!++] : zoneAt(events, order, time, role));
    if (cause && row !== undefined)
      causes.set(track, (causes.get(track) ?? new Map<number, Cause>()).set(row, cause));
  }
  return causes;
}

/** A GPU clock that is off puts a kernel before its launch. Where an id is used once, that is still its cause. */
function loneStarts({ flow, track, time, role }: Table<typeof FLOW_POINTS>): Map<number, Cause> {
  const counts = new Uint32Array(flow.length);
  for (const id of flow) counts[id]!++;
  const starts = new Map<number, Cause>();
  flow.forEach((id, point) => {
    if (counts[id] === 2 && role[point] === FlowRole.start)
      starts.set(id, { track: track[point]!, time: time[point]! });
  });
  return starts;
}

const firstFrom = (start: Float64Array, order: Uint32Array, time: Nanoseconds): number =>
  firstIndex(0, order.length, (at) => start[order[at]!]! >= time);

function zoneAt(
  { start, end }: Events,
  order: Uint32Array,
  time: Nanoseconds,
  role: number,
): number | undefined {
  if (role === FlowRole.beforeNext) return order[firstFrom(start, order, time)];
  const after = firstIndex(0, order.length, (at) => start[order[at]!]! > time);
  const recent = order.subarray(Math.max(0, after - MAX_ZONES_BACK), after);
  const next = after < order.length && start[order[after]!]! - time < ROUNDING_NS ? order[after] : undefined;
  return recent.findLast((row) => !(end[row]! < time)) ?? next;
}
