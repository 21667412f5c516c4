/**
 * Pairs begins and ends in the order in which they were recorded: an end closes the zone that its thread began last.
 */

import type { Nanoseconds } from '../../../../protocol/capture';
import { NONE } from '../../../model/trace';
import { type CpuEvidence, Uncertainty, type GpuEvents, Pairs } from './gpu-events';
import type { GpuOrder } from './gpu-order';
import { forEachOverlap, overlapAtEdges, REACH_MARGIN } from './overlaps';
import { UsualDurations } from './usual';

/** The begin for an end that names no thread is looked for among this many threads, which began a zone last. */
const MOST_CANDIDATES = 64;
/**
 * If this share of query ids are consecutive, they come from one counter, and do not show which begin an end belongs
 * to.
 */
const COUNTED_SHARE = 0.9;

/** Chooses between the zone that began last on the GPU and the one before it. */
type TieBreak = (pairs: Pairs, end: number, latest: number, earlier: number) => number;

export function pairByThread(gpuEvents: GpuEvents, evidence: CpuEvidence, gpuOrder: () => GpuOrder): Pairs {
  const { site, gpu } = gpuEvents;
  /** By begin: how soon after another zone's begin an end came that might have been its own. */
  const closest = new Map<number, Nanoseconds>();
  const first = new Stacks(gpuEvents, evidence, (_, end, latest, earlier) => {
    for (const begin of [latest, earlier])
      closest.set(begin, Math.min(closest.get(begin) ?? Infinity, gpu[end]! - gpu[latest]!));
    // Two threads' passes that overlap at their edges are likelier than one that holds only a sliver of the other's.
    const order = gpuOrder();
    if (order.looksPipelined(latest) && order.step(latest, -1) === earlier && order.step(latest, 1) === end)
      return earlier;
    // An empty zone's end is recorded right after its begin. Otherwise one pass ends as the next begins.
    return gpu[latest] === gpu[end] && latest !== end - 1 ? earlier : latest;
  }).pairAll();
  if (closest.size === 0) return first;

  // Passes that touch or overlap leave the order of timestamps undecided, so their usual lengths decide.
  let reachNs = 0;
  forEachOverlap(first, gpuOrder(), (earlier, later, ns) => {
    if (overlapAtEdges(first, earlier, later)) reachNs = Math.max(reachNs, REACH_MARGIN * ns);
  });
  const clear = new UsualDurations(first, (begin) => (closest.get(begin) ?? Infinity) > reachNs);
  const all = new UsualDurations(first);
  const deviation = (begin: number, end: number): number =>
    (clear.has(site[begin]!) ? clear : all).deviation(site[begin]!, gpu[end]! - gpu[begin]!);
  return new Stacks(gpuEvents, evidence, (pairs, end, latest, earlier) => {
    if (gpu[end]! - gpu[latest]! > reachNs || deviation(latest, end) === 0) return latest;
    if (deviation(earlier, end) === 0) return earlier;
    for (const begin of [latest, earlier]) pairs.markUncertain(begin, Uncertainty.unlessUsual);
    return deviation(earlier, end) < deviation(latest, end) ? earlier : latest;
  }).pairAll();
}

class Stacks {
  private readonly pairs: Pairs;
  /** By thread, the innermost open begin. */
  private readonly tops: number[] = [];
  /** The threads that have one. */
  private readonly busy: number[] = [];
  private areIdsCounted?: boolean;

  constructor(
    private readonly gpuEvents: GpuEvents,
    private readonly evidence: CpuEvidence,
    private readonly tieBreak: TieBreak,
  ) {
    this.pairs = new Pairs(gpuEvents);
  }

  pairAll(): Pairs {
    const { pairs, tops, busy } = this;
    const { site, thread, length } = this.gpuEvents;
    for (let row = 0; row < length; row++) {
      const own = thread[row]!;
      if (site[row] !== NONE) {
        pairs.parent[row] = tops[own] ?? NONE;
        tops[own] = row;
        if (pairs.parent[row] === NONE && busy.push(own) > MOST_CANDIDATES) busy.shift();
        continue;
      }
      const begin = own === NONE ? this.likeliestBegin(row) : (tops[own] ?? NONE);
      if (begin === NONE) continue;
      pairs.join(begin, row);
      tops[thread[begin]!] = pairs.parent[begin]!;
      const place = pairs.parent[begin] === NONE ? busy.indexOf(thread[begin]!) : NONE;
      if (place !== NONE) busy.copyWithin(place, place + 1).pop();
    }
    return pairs;
  }

  /** Of the threads' innermost zones, the one that the GPU began last before this end. */
  private likeliestBegin(end: number): number {
    const { gpu, query } = this.gpuEvents;
    const { busy, tops, pairs } = this;
    if (busy.length === 1) return this.evidence.isForeign(tops[busy[0]!]!, end) ? NONE : tops[busy[0]!]!;

    const candidates = busy
      .map((thread) => tops[thread]!)
      .filter((begin) => !this.evidence.isForeign(begin, end));
    const begun = candidates
      .filter((begin) => gpu[begin]! <= gpu[end]!)
      .sort((a, b) => gpu[b]! - gpu[a]! || b - a);
    const untimed = candidates.filter((begin) => Number.isNaN(gpu[begin]));
    const possible = Number.isNaN(gpu[end]) ? candidates : [...begun, ...untimed];

    this.areIdsCounted ??= areCounted(query);
    const neighbour = this.areIdsCounted
      ? undefined
      : possible.find((begin) => query[begin]! + 1 === query[end]);
    if (neighbour !== undefined) return neighbour;
    const due = possible.filter((begin) => this.isLastEndOfJob(begin, end));
    if (due.length === 1) return due[0]!;
    if (possible.length > Math.max(1, begun.length))
      for (const begin of possible) pairs.markUncertain(begin, Uncertainty.unlessUsual);
    const latestUntimed = Math.max(NONE, ...untimed);
    if (latestUntimed > (begun[0] ?? NONE)) return latestUntimed;
    if (begun.length > 1) return this.tieBreak(pairs, end, begun[0]!, begun[1]!);
    return begun[0] ?? Math.max(NONE, ...candidates);
  }

  /** Whether the job that recorded this begin is over before any other end comes. */
  private isLastEndOfJob(begin: number, end: number): boolean {
    const { site, cpu } = this.gpuEvents;
    const [jobEndNs, next] = [this.evidence.jobEndOf(begin), site.indexOf(NONE, end + 1)];
    return jobEndNs >= cpu[end]! && jobEndNs < (cpu[next] ?? Infinity);
  }
}

function areCounted(query: Uint32Array): boolean {
  let steps = 0;
  for (let row = 1; row < query.length; row++)
    if (query[row] === query[row - 1]! + 1 || query[row] === 0) steps++;
  return steps >= COUNTED_SHARE * (query.length - 1);
}
