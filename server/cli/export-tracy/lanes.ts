/**
 * Tracy's viewer finds zones by binary search, and draws siblings in one row. So siblings are put in order of
 * start, and top-level zones that overlap go to lanes, each of which is a thread to Tracy.
 */

import { Groups } from '../../trace/model/groups';
import { NONE, type Track } from '../../trace/model/trace';
import { timeOrder } from '../../trace/model/tree';

/** Beyond this many, a zone overlaps others in the lane that is free soonest. */
const MOST_LANES = 64;

/** The rows of each lane, with each zone followed by its descendants. */
export function lanesOf({ zones, kind, isWellNested }: Track): Uint32Array[] {
  const { start, end, parent, flags, length } = zones;
  const order =
    (isWellNested ? undefined : timeOrder(zones)) ?? new Uint32Array(length).map((_, zone) => zone);
  if (length === 0) return [];
  if (isWellNested || kind === 'cpu') return [order];

  const busyUntil: number[] = [];
  let lane = 0;
  const lanes = order.map((zone) => {
    if (parent[zone] !== NONE) return lane;
    lane = busyUntil.findIndex((until) => until <= start[zone]!);
    if (lane === NONE)
      lane = busyUntil.length < MOST_LANES ? busyUntil.length : busyUntil.indexOf(Math.min(...busyUntil));
    // An excluded zone is written without an end.
    busyUntil[lane] = flags[zone] === 0 ? end[zone]! : start[zone]!;
    return lane;
  });
  const steps = Groups.of(lanes, busyUntil.length);
  return busyUntil.map((_, each) => steps.get(each).map((step) => order[step]!));
}
