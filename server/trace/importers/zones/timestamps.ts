/** Gives each begin and end its timestamp. Query ids are used again, and a timestamp may come late, early or never. */

import type { Nanoseconds } from '../../../protocol/capture';
import { Groups } from '../../model/groups';
import { sortByKey } from '../../model/sort';
import type { Table } from '../../model/table';
import type { GpuEvents } from './pairing/gpu-events';

export const TIMESTAMPS = {
  time: Float64Array,
  query: Uint32Array,
  /** How many begins and ends had arrived before it. */
  after: Uint32Array,
};
type Timestamps = Table<typeof TIMESTAMPS>;

/** The GPU's clock may seem to run ahead of the recording by this share of the time between two uses of an id. */
const SKEW_SHARE = 0.25;

export interface Delivery {
  /** Whether all came through the client's serial queue. Otherwise one thread's events can overtake another's. */
  isSerial: boolean;
  /** Whether queries may have been issued before recording began. */
  isOnDemand: boolean;
}

/** Fills `gpuEvents.gpu`, and returns how many timestamps belong to no begin or end. */
export function assignTimestamps(
  gpuEvents: GpuEvents,
  stamps: Timestamps,
  { isSerial, isOnDemand }: Delivery,
): number {
  const { cpu, gpu } = gpuEvents;
  gpu.fill(NaN);
  const [uses, results] = byQuery(gpuEvents.query, stamps.query);
  const behindNs = Math.min(0, typicalLag(gpuEvents, stamps, uses, results));

  let assigned = 0;
  for (let id = 0; id < uses.count; id++) {
    const [own, times] = [sortByKey(uses.get(id), cpu), results.get(id)];
    let use = 0;
    for (let result = 0; result < times.length && use < own.length; result++) {
      const stamp = times[result]!;
      const ranNs = stamps.time[stamp]! - behindNs;
      const hadArrived = (event: number): boolean => event < stamps.after[stamp]!;
      const spareUses = (): number => own.length - use - (times.length - result);
      const isUnpaired = !hadArrived(own[use]!) && ranNs < cpu[own[use]!]! && (isOnDemand || spareUses() < 0);
      if (isUnpaired) continue;
      // Where timestamps are too few, each goes to the last use that was recorded before the GPU wrote it.
      for (; spareUses() > 0; use++) {
        const [event, next] = [own[use]!, own[use + 1]!];
        const slackNs = hadArrived(next) ? SKEW_SHARE * (cpu[next]! - cpu[event]!) : isSerial ? -Infinity : 0;
        if (ranNs + slackNs < cpu[next]!) break;
      }
      gpu[own[use++]!] = stamps.time[stamp]!;
      assigned++;
    }
  }
  return stamps.length - assigned;
}

/** Groups both by the same numbers, one for each id that occurs. */
function byQuery(ofEvents: Uint32Array, ofStamps: Uint32Array): [Groups, Groups] {
  const numbers = new Map<number, number>();
  const numberOf = (id: number): number => numbers.get(id) ?? numbers.set(id, numbers.size).size - 1;
  const [uses, results] = [ofEvents.map(numberOf), ofStamps.map(numberOf)];
  return [Groups.of(uses, numbers.size), Groups.of(results, numbers.size)];
}

/** From recording to running, by the first use of each id. It is negative if the GPU's clock is behind. */
function typicalLag(
  { cpu }: GpuEvents,
  { time, after }: Timestamps,
  uses: Groups,
  results: Groups,
): Nanoseconds {
  const lags: number[] = [];
  for (let id = 0; id < uses.count; id++) {
    if (uses.offsets[id] === uses.offsets[id + 1]) continue;
    const first = uses.get(id)[0]!;
    const stamp = results.get(id).find((each) => first < after[each]!);
    if (stamp !== undefined) lags.push(time[stamp]! - cpu[first]!);
  }
  return Float64Array.from(lags).sort()[lags.length >> 1] ?? 0;
}
