/** Marks the pairs that may be wrong, and clears those that prove to be like the others of their site. */

import type { Nanoseconds } from '../../../../protocol/capture';
import { firstIndex } from '../../../model/search';
import { NONE } from '../../../model/trace';
import { beginsOf, Uncertainty, type Pairs, rowsWhere } from './gpu-events';
import type { GpuOrder } from './gpu-order';
import { UsualDurations } from './usual';

/** The lists of one frame are recorded within this time of each other. */
const NEARBY_NS = 100e6;

export function markDifferences(pairs: Pairs, others: Pairs): void {
  for (const begin of beginsOf(pairs.gpuEvents))
    if (pairs.partner[begin] !== others.partner[begin]) pairs.markUncertain(begin, Uncertainty.always);
}

/**
 * Returns a test for events that were recorded near one without a timestamp. The GPU's order has a gap there, so
 * their pairs may be wrong.
 */
export function gapTest(
  { gpuEvents, partner }: Pairs,
  connectedNs?: Nanoseconds,
): (event: number) => boolean {
  const { cpu, gpu } = gpuEvents;
  const lost = rowsWhere(
    gpuEvents,
    (row) => Number.isNaN(gpu[row]) && !Number.isNaN(gpu[partner[row]!] ?? 0),
  );
  const times = Float64Array.from(lost, (row) => cpu[row]!).sort();
  return (event) => {
    const next =
      times[firstIndex(0, times.length, (at) => times[at]! >= cpu[event]! - NEARBY_NS)] ?? Infinity;
    return next <= cpu[event]! + NEARBY_NS || cpu[event]! <= (connectedNs ?? -Infinity) + NEARBY_NS;
  };
}

export function markNearGaps(pairs: Pairs, begins: Uint32Array, isNearGap: (event: number) => boolean): void {
  for (const begin of begins) {
    const end = pairs.partner[begin]!;
    if (end !== NONE && (isNearGap(begin) || isNearGap(end)))
      pairs.markUncertain(begin, Uncertainty.unlessUsual);
  }
}

/** Clears the pairs that are like a certain section of their site: as long, and with as many zones inside. */
export function settleUncertainty(pairs: Pairs, order: () => GpuOrder): void {
  const { uncertainty, partner, gpuEvents } = pairs;
  if (!uncertainty.includes(Uncertainty.unlessUsual)) return;
  const isCertain = (begin: number): boolean =>
    uncertainty[begin] === Uncertainty.none && pairs.durationOf(begin) >= 0;
  const usual = new UsualDurations(pairs, isCertain);
  const shapeOf = (begin: number): number =>
    gpuEvents.site[begin]! * gpuEvents.length + order().stepsBetween(begin, partner[begin]!);
  const { begins } = order();
  const shapes = new Set(Float64Array.from(begins.filter(isCertain), shapeOf));
  for (const begin of begins) {
    const isUsual =
      uncertainty[begin] === Uncertainty.unlessUsual &&
      usual.deviation(gpuEvents.site[begin]!, pairs.durationOf(begin)) === 0;
    if (isUsual && shapes.has(shapeOf(begin))) uncertainty[begin] = Uncertainty.none;
  }
}
