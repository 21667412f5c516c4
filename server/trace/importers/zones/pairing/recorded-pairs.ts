/** Which of the pairs that the threads' stacks gave can be believed. */

import type { Nanoseconds } from '../../../../protocol/capture';
import { NONE } from '../../../model/trace';
import type { Pairs } from './gpu-events';
import type { GpuOrder } from './gpu-order';
import { forEachOverlap, REACH_MARGIN } from './overlaps';

/** Timestamps that are written at different stages of the pipeline can cross by this much. */
const JITTER_NS = 1000;

/** Whether this is an end with no begin, or with one that the GPU ran later. */
export function isImpossibleEnd({ gpuEvents: { site, gpu }, partner }: Pairs, row: number): boolean {
  const begin = partner[row]!;
  return (
    site[row] === NONE && (begin === NONE ? !Number.isNaN(gpu[row]) : gpu[begin]! - gpu[row]! > JITTER_NS)
  );
}

export class RecordedPairs {
  /** An end that follows a begin within this time may be that of an earlier zone. 0 without pipelining. */
  readonly reachNs: Nanoseconds;
  /** The sites that a thread's stack fails at least once. Their other pairs may be right only by chance. */
  private readonly crossing = new Set<number>();
  private following?: Set<number>;
  private readonly holdsCrossing: (from: number, to: number) => boolean;

  constructor(
    readonly pairs: Pairs,
    private readonly order: GpuOrder,
    overlapping: Set<number>,
  ) {
    const { site, gpu } = pairs.gpuEvents;
    const lastEnds = new Map<number, Nanoseconds>();
    for (const begin of order.begins) {
      const end = pairs.partner[begin]!;
      // A begin that waited on its stack for an end of a later frame holds its own site's next section.
      if (lastEnds.get(site[begin]!)! > gpu[end]!) this.crossing.add(site[begin]!);
      lastEnds.set(site[begin]!, gpu[end]!);
      if (end === NONE || isImpossibleEnd(pairs, end) || overlapping.has(begin))
        this.crossing.add(site[begin]!);
    }
    this.holdsCrossing = order.anyBetween((row) => !this.isTrusted(row));
    this.reachNs = REACH_MARGIN * this.longestPipelining();
  }

  /** Whether this event has a partner, of a site that the stacks never fail. */
  isTrusted(event: number): boolean {
    const { site } = this.pairs.gpuEvents;
    const other = this.pairs.partner[event]!;
    return other !== NONE && !this.crossing.has(Math.max(site[event]!, site[other]!));
  }

  /** Whether the pair stands, because the GPU's order says nothing of it: it is empty, untimed or pipelined. */
  stands(begin: number): boolean {
    const { pairs, order, reachNs } = this;
    const { site, gpu } = pairs.gpuEvents;
    if (!this.isTrusted(begin)) return false;
    if (pairs.durationOf(begin) === 0) return !this.hasTakenLastEnd(begin);
    if (!(pairs.durationOf(begin) > 0)) return true;
    if (reachNs === 0) return false;
    const end = pairs.partner[begin]!;
    // Apart from its neighbours' begins and ends at its edges, it must hold whole zones only.
    let [first, last] = [begin, end];
    const isOverlap = (row: number, edge: number): boolean =>
      row !== begin && row !== end && Math.abs(gpu[row]! - gpu[edge]!) <= reachNs;
    while (site[order.step(first, 1)] === NONE && isOverlap(order.step(first, 1), begin))
      first = order.step(first, 1);
    while (site[order.step(last, -1)] !== NONE && isOverlap(order.step(last, -1), end))
      last = order.step(last, -1);
    return !this.holdsCrossing(first, order.step(last, -1));
  }

  /** Whether a zone seems empty only because it took the end of the pass that its site always follows at once. */
  private hasTakenLastEnd(begin: number): boolean {
    const { pairs, order } = this;
    const { site, gpu } = pairs.gpuEvents;
    const followsEnds = (row: number, count: number): boolean =>
      site[order.step(row, -count)] === NONE && gpu[order.step(row, -count)] === gpu[row];
    this.following ??= this.sitesWhereMost((each) => pairs.durationOf(each) > 0 && followsEnds(each, 1));
    return this.following.has(site[begin]!) && !followsEnds(begin, 2);
  }

  private sitesWhereMost(test: (begin: number) => boolean): Set<number> {
    const { site } = this.pairs.gpuEvents;
    const balances = new Map<number, number>();
    for (const begin of this.order.begins)
      balances.set(site[begin]!, (balances.get(site[begin]!) ?? 0) + (test(begin) ? 1 : -1));
    return new Set([...balances.keys()].filter((each) => balances.get(each)! > 0));
  }

  /**
   * The longest overlap of passes that usually overlap. Wrong pairs overlap too, but only now and then, or around
   * zones that span lists.
   */
  private longestPipelining(): Nanoseconds {
    const { pairs, order } = this;
    const { partner } = pairs;
    const { site, gpu } = pairs.gpuEvents;
    const overlaps = new Map<number, Nanoseconds>();
    const isReliable = (begin: number): boolean =>
      this.isTrusted(begin) && !this.holdsCrossing(begin, partner[begin]!);
    forEachOverlap(pairs, order, (earlier, later, ns) => {
      if (isReliable(earlier) && isReliable(later)) overlaps.set(earlier, ns).set(later, ns);
    });
    for (const begin of order.begins) {
      const [before, end] = [order.step(begin, -1), order.step(begin, 1)];
      // So short a zone does not lie in two command lists.
      if (order.isSliver(begin) && !(this.isTrusted(begin) && partner[begin] === end))
        overlaps.set(begin, gpu[end]! - gpu[begin]!);
      if (!order.looksPipelined(begin)) continue;
      const reliable =
        partner[before] === end ? before : partner[begin] === order.step(begin, 2) ? begin : NONE;
      if (reliable !== NONE && this.isTrusted(reliable)) overlaps.set(reliable, gpu[end]! - gpu[begin]!);
    }

    const pipelined = this.sitesWhereMost((begin) => overlaps.has(begin));
    let longestNs = 0;
    for (const [begin, ns] of overlaps) if (pipelined.has(site[begin]!)) longestNs = Math.max(longestNs, ns);
    return longestNs;
  }
}
