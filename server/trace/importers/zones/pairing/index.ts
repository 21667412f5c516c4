/**
 * Gives each GPU zone its own end. A thread's stack is right while zones stay within a command list, also where
 * passes overlap. The GPU's order is right where they do not. The first holds until the timestamps refute it.
 */

import type { Nanoseconds } from '../../../../protocol/capture';
import { firstIndex } from '../../../model/search';
import { NONE } from '../../../model/trace';
import { GpuOrderPairing, isImpossibleEnd } from './by-gpu-time';
import { type IsForeign, pairByThread } from './by-thread';
import { beginsOf, Doubt, type Halves, inGpuOrder, type Pairs, rowsWhere } from './halves';
import { findLeaks } from './leaks';
import { UsualDurations } from './usual';

/** The lists of one frame are recorded within this time of each other. */
const NEARBY_NS = 100e6;

export interface Pairing {
  /** A pair that is still in doubt cannot be told from another. */
  pairs: Pairs;
  /** The begins whose end the program skipped. */
  leaks: Set<number>;
  isByGpuTime: boolean;
  /** For a half that has no partner: whether that may only lack its timestamp. */
  mayLackTimestamp(half: number): boolean;
}

/** @param connectedNs When recording began, if the program was already at work. */
export function pairHalves(halves: Halves, isForeign: IsForeign, connectedNs?: Nanoseconds): Pairing {
  let order: Uint32Array | undefined;
  const gpuOrder = (): Uint32Array => (order ??= inGpuOrder(halves));
  const recorded = pairByThread(halves, isForeign, gpuOrder);
  const isRefuted = recorded.partner.some((_, row) => isImpossibleEnd(recorded, row));
  const inGpuTime = isRefuted ? new GpuOrderPairing(recorded, gpuOrder()) : undefined;

  if (!inGpuTime?.isBetter) {
    const leaks = findLeaks(recorded, beginsOf(halves), (begin) => halves.thread[begin]!);
    settleDoubts(recorded);
    return { pairs: recorded, leaks, isByGpuTime: false, mayLackTimestamp: () => false };
  }

  const { pairs } = inGpuTime;
  const begins = gpuOrder().filter((row) => halves.site[row] !== NONE);
  const isNearGap = gapTest(pairs, connectedNs);
  const leaks = findLeaks(pairs, begins, () => 0);
  for (const begin of begins) {
    const end = pairs.partner[begin]!;
    if (end !== NONE && !inGpuTime.isConfirmed(begin) && (isNearGap(begin) || isNearGap(end)))
      pairs.castDoubt(begin, Doubt.unlessUsual);
  }
  settleDoubts(pairs);
  return { pairs, leaks, isByGpuTime: true, mayLackTimestamp: isNearGap };
}

/** A half without a timestamp leaves a gap in the GPU's order, across which its neighbours may have been paired. */
function gapTest({ halves, partner }: Pairs, connectedNs?: Nanoseconds): (half: number) => boolean {
  const { cpu, gpu } = halves;
  const lost = rowsWhere(halves, (row) => Number.isNaN(gpu[row]) && !Number.isNaN(gpu[partner[row]!] ?? 0));
  const times = Float64Array.from(lost, (row) => cpu[row]!).sort();
  return (half) => {
    const next = times[firstIndex(0, times.length, (at) => times[at]! >= cpu[half]! - NEARBY_NS)] ?? Infinity;
    return next <= cpu[half]! + NEARBY_NS || cpu[half]! <= (connectedNs ?? -Infinity) + NEARBY_NS;
  };
}

function settleDoubts(pairs: Pairs): void {
  const { doubt, halves } = pairs;
  if (!doubt.includes(Doubt.unlessUsual)) return;
  const usual = new UsualDurations(pairs, (begin) => doubt[begin] === Doubt.none);
  doubt.forEach((each, begin) => {
    if (each === Doubt.unlessUsual && usual.misfit(halves.site[begin]!, pairs.durationOf(begin)) === 0)
      doubt[begin] = Doubt.none;
  });
}
