/**
 * Gives each GPU zone its own end. A thread's stack is right while zones stay within a command list, also where
 * passes overlap. The GPU's order is right where they do not. The first holds until the timestamps refute it.
 */

import type { Nanoseconds } from '../../../../protocol/capture';
import { NONE } from '../../../model/trace';
import { pairByGpuTime } from './by-gpu-time';
import { pairByThread } from './by-thread';
import { doubtDifferences, doubtNearGaps, gapTest, settleDoubts } from './doubts';
import { GpuOrder } from './gpu-order';
import { beginsOf, type CpuEvidence, type Halves, isStackShared, type Pairs } from './halves';
import { findLeaks } from './leaks';
import { findTangles, type Tangle } from './overlaps';
import { isImpossibleEnd, RecordedPairs } from './recorded-pairs';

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
export function pairHalves(halves: Halves, evidence: CpuEvidence, connectedNs?: Nanoseconds): Pairing {
  let sorted: GpuOrder | undefined;
  const order = (): GpuOrder => (sorted ??= new GpuOrder(halves));
  const byThread = pairByThread(halves, evidence, order);
  const isShared = isStackShared(halves);
  const tangles = isShared ? findTangles(byThread, order(), evidence) : [];
  const isRefuted = byThread.partner.some((_, row) => isImpossibleEnd(byThread, row));

  if (isRefuted || tangles.length > 0) {
    const tangled = new Set(tangles.flat());
    const recorded = new RecordedPairs(byThread, order(), tangled);
    const pairs = pairByGpuTime(recorded, order());
    if (!isRefuted && !areWrappers(pairs, tangles)) doubtDifferences(pairs, byThread);
    if (mends(pairs, byThread, tangled)) return settleByGpuTime(pairs, recorded, order(), connectedNs);
  }

  // On a shared stack, a zone that leaks takes the end of the zone around it on the GPU, whichever thread's that is.
  const begins = isShared ? stackByTime(byThread, order()) : beginsOf(halves);
  const leaks = findLeaks(byThread, begins, (begin) => halves.thread[begin]!);
  if (isShared) doubtNearGaps(byThread, begins, gapTest(byThread));
  settleDoubts(byThread, order);
  return { pairs: byThread, leaks, isByGpuTime: false, mayLackTimestamp: () => false };
}

/** Whether each outer zone was also recorded around the inner, as a frame is. Else the passes may truly overlap. */
const areWrappers = ({ partner }: Pairs, tangles: Tangle[]): boolean =>
  tangles.every(([outer, inner]) => outer < inner && Math.max(inner, partner[inner]!) < partner[outer]!);

/** Tells ends that belong to another list's begins from ends too many and false timestamps, which no order mends. */
function mends(pairs: Pairs, byThread: Pairs, tangled: Set<number>): boolean {
  const { gpu, length } = pairs.halves;
  const isFault = (each: Pairs, row: number): number =>
    +(isImpossibleEnd(each, row) || Number.isNaN(gpu[each.partner[row]!] ?? NaN));
  let [fewerFaults, mendsOne] = [tangled.size, tangled.size > 0];
  for (let row = 0; row < length; row++) {
    if (Number.isNaN(gpu[row])) continue;
    fewerFaults += isFault(byThread, row) - isFault(pairs, row);
    mendsOne ||= isImpossibleEnd(byThread, row) && !isImpossibleEnd(pairs, row);
  }
  return mendsOne && fewerFaults > 0;
}

function settleByGpuTime(
  pairs: Pairs,
  recorded: RecordedPairs,
  order: GpuOrder,
  connectedNs?: Nanoseconds,
): Pairing {
  const { begins } = order;
  const isNearGap = gapTest(pairs, connectedNs);
  const leaks = findLeaks(pairs, begins, () => 0);
  const isConfirmed = (begin: number): boolean =>
    recorded.isSound(begin) && recorded.pairs.partner[begin] === pairs.partner[begin];
  doubtNearGaps(
    pairs,
    begins.filter((begin) => !isConfirmed(begin)),
    isNearGap,
  );
  settleDoubts(pairs, () => order);
  return { pairs, leaks, isByGpuTime: true, mayLackTimestamp: isNearGap };
}

/** Makes each begin's parent the zone that holds it on the GPU, and returns the begins in that order. */
function stackByTime({ halves: { gpu }, partner, parent }: Pairs, { begins }: GpuOrder): Uint32Array {
  const endOf = (begin: number): Nanoseconds => gpu[partner[begin]!] ?? Infinity;
  let above = NONE;
  for (const begin of begins) {
    while (above !== NONE && !(endOf(above) >= endOf(begin))) above = parent[above]!;
    parent[begin] = above;
    above = begin;
  }
  return begins;
}
