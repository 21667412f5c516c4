/**
 * A zone that skips its end takes the end of the zone around it, and so on outwards: the one that stays open is the
 * outermost, whichever leaked. This finds the one that did, and gives the others their ends back.
 */

import { memoised } from '../../../../collections';
import { NONE } from '../../../model/trace';
import { Uncertainty, type Pairs } from './gpu-events';
import { UsualDurations } from './usual';

/** Explanations whose costs differ by less than this are equally good. */
const MARGIN = 0.3;

interface Explanation {
  leak: number;
  /** How much worse the durations fit than if the open zone itself had leaked. */
  cost: number;
}

/**
 * Returns the begins that the program has left behind, as opposed to those that may still be running.
 * @param begins In the order in which they were stacked.
 * @param stackOf The stack on which a begin was.
 */
export function findLeaks(
  pairs: Pairs,
  begins: Uint32Array,
  stackOf: (begin: number) => number,
): Set<number> {
  const { partner } = pairs;
  const leaks = new Set<number>();
  if (!begins.some((begin) => partner[begin] === NONE)) return leaks;

  const lastOpen = new Map<string, number>();
  const openSites = new Set<number>();
  for (const begin of begins) {
    const site = pairs.gpuEvents.site[begin]!;
    if (partner[begin] === NONE) openSites.add(site);
    else if (!openSites.has(site)) continue;
    const key = `${stackOf(begin)} ${site}`;
    if (lastOpen.has(key)) leaks.add(lastOpen.get(key)!);
    if (partner[begin] === NONE) lastOpen.set(key, begin);
  }

  for (const [open, explanations] of explanationsOf(pairs, begins)) {
    if (leaks.has(open)) explanations.push({ leak: open, cost: 0 });
    const [best, ...others] = explanations.sort((a, b) => a.cost - b.cost) as [Explanation, ...Explanation[]];
    if (!leaks.has(open) && best.cost > -MARGIN) continue;
    const leak = best.cost > -MARGIN ? open : best.leak;
    passEndsOutwards(pairs, leak, open);
    leaks.delete(open);
    leaks.add(leak);
    for (const rival of [best, ...others])
      if (rival.leak !== leak && rival.cost < Math.min(0, best.cost) + MARGIN)
        pairs.markUncertain(rival.leak, Uncertainty.always);
  }
  return leaks;
}

/** For each open begin, the zones inside it that may as well have leaked. */
function explanationsOf(pairs: Pairs, begins: Uint32Array): Map<number, Explanation[]> {
  const { partner, parent } = pairs;
  const { site, gpu, length } = pairs.gpuEvents;
  const usual = new UsualDurations(pairs);
  const openAbove = new Int32Array(length).fill(NONE);
  const costs = new Float32Array(length);
  const found = new Map<number, Explanation[]>();
  for (const begin of begins) {
    const [above, end] = [parent[begin]!, partner[begin]!];
    if (end === NONE) openAbove[begin] = begin;
    if (end === NONE || above === NONE || openAbove[above] === NONE) continue;
    const open = (openAbove[begin] = openAbove[above]!);
    const deviationOf = (zone: number): number => usual.deviation(site[zone]!, gpu[end]! - gpu[zone]!);
    const cost = (costs[begin] = costs[above]! + deviationOf(above) - deviationOf(begin));
    // A later hitch fits nothing either, so the end must also be a usual one for the zone that would get it.
    if (cost < MARGIN && deviationOf(above) < MARGIN)
      memoised(found, open, () => []).push({ leak: begin, cost });
  }
  return found;
}

function passEndsOutwards(pairs: Pairs, leak: number, open: number): void {
  let end = pairs.partner[leak]!;
  pairs.partner[leak] = NONE;
  for (let zone = leak; zone !== open;) {
    zone = pairs.parent[zone]!;
    const next = pairs.partner[zone]!;
    pairs.join(zone, end);
    end = next;
  }
}
