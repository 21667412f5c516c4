/**
 * Gives each GPU zone its own end. Pairing by each thread's stack is right while zones stay within a command list,
 * even where passes overlap. Pairing by GPU time is right where they span lists. The first is used unless the
 * timestamps refute it.
 */

import type { Nanoseconds } from '../../../../protocol/capture';
import { NONE } from '../../../model/trace';
import { pairByGpuTime } from './by-gpu-time';
import { pairByThread } from './by-thread';
import { beginsOf, type CpuEvidence, type GpuEvents, isStackShared, type Pairs } from './gpu-events';
import { GpuOrder } from './gpu-order';
import { findLeaks } from './leaks';
import { findDeepOverlaps, type DeepOverlap } from './overlaps';
import { isImpossibleEnd, RecordedPairs } from './recorded-pairs';
import { markDifferences, markNearGaps, gapTest, settleUncertainty } from './uncertainty';

export interface Pairing {
  /** A pair that is still uncertain fits the events no better than another would. */
  pairs: Pairs;
  /** The begins whose end the program skipped. */
  leaks: Set<number>;
  isByGpuTime: boolean;
  /** Whether an event may be unpaired only because its partner's timestamp never arrived. */
  mayLackTimestamp(event: number): boolean;
}

/** @param connectedNs When recording began, if the program was already at work. */
export function pairGpuEvents(
  gpuEvents: GpuEvents,
  evidence: CpuEvidence,
  connectedNs?: Nanoseconds,
): Pairing {
  let sorted: GpuOrder | undefined;
  const order = (): GpuOrder => (sorted ??= new GpuOrder(gpuEvents));
  const byThread = pairByThread(gpuEvents, evidence, order);
  const isShared = isStackShared(gpuEvents);
  const deepOverlaps = isShared ? findDeepOverlaps(byThread, order(), evidence) : [];
  const isRefuted = byThread.partner.some((_, row) => isImpossibleEnd(byThread, row));

  if (isRefuted || deepOverlaps.length > 0) {
    const overlapping = new Set(deepOverlaps.flat());
    const recorded = new RecordedPairs(byThread, order(), overlapping);
    const pairs = pairByGpuTime(recorded, order());
    if (!isRefuted && !areWrappers(pairs, deepOverlaps)) markDifferences(pairs, byThread);
    if (isBetterPairing(pairs, byThread, overlapping))
      return settleByGpuTime(pairs, recorded, order(), connectedNs);
  }

  // On a shared stack, a zone that leaks takes the end of the zone around it on the GPU, whichever thread's that is.
  const begins = isShared ? stackByTime(byThread, order()) : beginsOf(gpuEvents);
  const leaks = findLeaks(byThread, begins, (begin) => gpuEvents.thread[begin]!);
  if (isShared) markNearGaps(byThread, begins, gapTest(byThread));
  settleUncertainty(byThread, order);
  return { pairs: byThread, leaks, isByGpuTime: false, mayLackTimestamp: () => false };
}

/** Whether each outer zone was also recorded around the inner, as a frame is. Else the passes may truly overlap. */
const areWrappers = ({ partner }: Pairs, deepOverlaps: DeepOverlap[]): boolean =>
  deepOverlaps.every(([outer, inner]) => outer < inner && Math.max(inner, partner[inner]!) < partner[outer]!);

/**
 * Whether pairing by GPU time leaves fewer faults. It does for ends that belong to another list's begins, but not for
 * surplus ends or false timestamps.
 */
function isBetterPairing(pairs: Pairs, byThread: Pairs, overlapping: Set<number>): boolean {
  const { gpu, length } = pairs.gpuEvents;
  const isFault = (each: Pairs, row: number): number =>
    +(isImpossibleEnd(each, row) || Number.isNaN(gpu[each.partner[row]!] ?? NaN));
  let [fewerFaults, fixesOne] = [overlapping.size, overlapping.size > 0];
  for (let row = 0; row < length; row++) {
    if (Number.isNaN(gpu[row])) continue;
    fewerFaults += isFault(byThread, row) - isFault(pairs, row);
    fixesOne ||= isImpossibleEnd(byThread, row) && !isImpossibleEnd(pairs, row);
  }
  return fixesOne && fewerFaults > 0;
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
    recorded.isTrusted(begin) && recorded.pairs.partner[begin] === pairs.partner[begin];
  markNearGaps(
    pairs,
    begins.filter((begin) => !isConfirmed(begin)),
    isNearGap,
  );
  settleUncertainty(pairs, () => order);
  return { pairs, leaks, isByGpuTime: true, mayLackTimestamp: isNearGap };
}

/** Makes each begin's parent the zone that holds it on the GPU, and returns the begins in that order. */
function stackByTime({ gpuEvents: { gpu }, partner, parent }: Pairs, { begins }: GpuOrder): Uint32Array {
  const endOf = (begin: number): Nanoseconds => gpu[partner[begin]!] ?? Infinity;
  let above = NONE;
  for (const begin of begins) {
    while (above !== NONE && !(endOf(above) >= endOf(begin))) above = parent[above]!;
    parent[begin] = above;
    above = begin;
  }
  return begins;
}
