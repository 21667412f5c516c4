/** Marks the pairs that may be wrong, and clears those that prove to be like the others of their site. */

import type { Nanoseconds } from '../../../../protocol/capture';
import { firstIndex } from '../../../model/search';
import { NONE } from '../../../model/trace';
import type { GpuOrder } from './gpu-order';
import { beginsOf, Doubt, type Pairs, rowsWhere } from './halves';
import { UsualDurations } from './usual';

/** The lists of one frame are recorded within this time of each other. */
const NEARBY_NS = 100e6;

export function doubtDifferences(pairs: Pairs, others: Pairs): void {
  for (const begin of beginsOf(pairs.halves))
    if (pairs.partner[begin] !== others.partner[begin]) pairs.castDoubt(begin, Doubt.always);
}

/** A half without a timestamp leaves a gap in the GPU's order, across which its neighbours may have been paired. */
export function gapTest({ halves, partner }: Pairs, connectedNs?: Nanoseconds): (half: number) => boolean {
  const { cpu, gpu } = halves;
  const lost = rowsWhere(halves, (row) => Number.isNaN(gpu[row]) && !Number.isNaN(gpu[partner[row]!] ?? 0));
  const times = Float64Array.from(lost, (row) => cpu[row]!).sort();
  return (half) => {
    const next = times[firstIndex(0, times.length, (at) => times[at]! >= cpu[half]! - NEARBY_NS)] ?? Infinity;
    return next <= cpu[half]! + NEARBY_NS || cpu[half]! <= (connectedNs ?? -Infinity) + NEARBY_NS;
  };
}

export function doubtNearGaps(pairs: Pairs, begins: Uint32Array, isNearGap: (half: number) => boolean): void {
  for (const begin of begins) {
    const end = pairs.partner[begin]!;
    if (end !== NONE && (isNearGap(begin) || isNearGap(end))) pairs.castDoubt(begin, Doubt.unlessUsual);
  }
}

/** Clears the pairs that are like an undoubted section of their site: as long, and with as much inside. */
export function settleDoubts(pairs: Pairs, order: () => GpuOrder): void {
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
