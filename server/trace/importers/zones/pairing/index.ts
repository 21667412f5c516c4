/**
 * Gives each GPU zone its own end. A thread's stack is right while zones stay within a command list, also where
 * passes overlap. The GPU's order is right where they do not. The first holds until the timestamps refute it.
 */

import type { Nanoseconds } from '../../../../protocol/capture';
import { firstIndex } from '../../../model/search';
import { NONE } from '../../../model/trace';
import { pairByGpuTime } from './by-gpu-time';
import { pairByThread } from './by-thread';
import { GpuOrder } from './gpu-order';
import { beginsOf, type CpuEvidence, Doubt, type Halves, isStackShared, type Pairs, rowsWhere } from './halves';
import { findLeaks } from './leaks';
import { findTangles, type Tangle } from './overlaps';
import { isImpossibleEnd, RecordedPairs } from './recorded-pairs';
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
  settleDoubts(byThread, order);
  return { pairs: byThread, leaks, isByGpuTime: false, mayLackTimestamp: () => false };
}

/** Whether each outer zone was also recorded around the inner, as a frame is. Else the passes may truly overlap. */
const areWrappers = ({ partner }: Pairs, tangles: Tangle[]): boolean =>
  tangles.every(([outer, inner]) => outer < inner && partner[inner]! < partner[outer]!);

function doubtDifferences(pairs: Pairs, others: Pairs): void {
  for (const begin of beginsOf(pairs.halves))
    if (pairs.partner[begin] !== others.partner[begin]) pairs.castDoubt(begin, Doubt.always);
}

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
  for (const begin of begins) {
    const end = pairs.partner[begin]!;
    const isConfirmed = recorded.isSound(begin) && recorded.pairs.partner[begin] === end;
    if (end !== NONE && !isConfirmed && (isNearGap(begin) || isNearGap(end)))
      pairs.castDoubt(begin, Doubt.unlessUsual);
  }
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

/** Clears the pairs that are like an undoubted section of their site: as long, and with as much inside. */
function settleDoubts(pairs: Pairs, order: () => GpuOrder): void {
  const { doubt, partner, halves } = pairs;
  if (!doubt.includes(Doubt.unlessUsual)) return;
  const isUndoubted = (begin: number): boolean => doubt[begin] === Doubt.none && pairs.durationOf(begin) >= 0;
  const usual = new UsualDurations(pairs, isUndoubted);
  const shapeOf = (begin: number): number =>
    halves.site[begin]! * halves.length + order().stepsBetween(begin, partner[begin]!);
  const { begins } = order();
  const shapes = new Set(Float64Array.from(begins.filter(isUndoubted), shapeOf));
  for (const begin of begins) {
    const isUsual =
      doubt[begin] === Doubt.unlessUsual && usual.misfit(halves.site[begin]!, pairs.durationOf(begin)) === 0;
    if (isUsual && shapes.has(shapeOf(begin))) doubt[begin] = Doubt.none;
  }
}
