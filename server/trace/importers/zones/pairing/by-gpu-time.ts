/**
 * Pairs begins and ends in the order in which the GPU ran them: an end closes the innermost zone that is open there.
 * That is right for a zone whose begin and end lie in different command lists, however those were recorded.
 */

import type { Nanoseconds } from '../../../../protocol/capture';
import { NONE } from '../../../model/trace';
import { beginsOf, Uncertainty, Pairs } from './gpu-events';
import type { GpuOrder } from './gpu-order';
import type { RecordedPairs } from './recorded-pairs';

/** At most this many begins at one instant, or within the depth of the GPU's pipelining, are told apart. */
const MOST_RIVALS = 64;

export function pairByGpuTime(recorded: RecordedPairs, order: GpuOrder): Pairs {
  const { gpuEvents, partner, uncertainty } = recorded.pairs;
  const pairs = new Pairs(gpuEvents);
  for (const begin of beginsOf(gpuEvents).filter((each) => recorded.stands(each))) {
    pairs.join(begin, partner[begin]!);
    pairs.uncertainty[begin] = uncertainty[begin]!;
  }
  const stack = new Stack(pairs, recorded, order);
  for (const row of order.rows) {
    if (pairs.partner[row] !== NONE) continue;
    if (gpuEvents.site[row] === NONE) stack.close(row);
    else stack.begin(row);
  }
  return pairs;
}

class Stack {
  private readonly open: number[] = [];
  /** Up to this time, an end may have been overtaken by a begin. */
  private uncertainUntilNs: Nanoseconds = -Infinity;

  constructor(
    private readonly pairs: Pairs,
    private readonly recorded: RecordedPairs,
    private readonly order: GpuOrder,
  ) {}

  begin(row: number): void {
    this.pairs.parent[row] = this.open.at(-1) ?? NONE;
    this.open.push(row);
  }

  close(end: number): void {
    const { open, pairs, recorded } = this;
    const { gpu } = pairs.gpuEvents;
    // Ends at one instant have no order, so a zone takes its own thread's.
    while (open.length > 0 && pairs.partner[end] === NONE) {
      const own = recorded.pairs.partner[open.at(-1)!]!;
      if (!recorded.isTrusted(open.at(-1)!) || gpu[own] !== gpu[end] || pairs.partner[own] !== NONE) break;
      pairs.join(open.pop()!, own);
    }
    if (open.length === 0 || pairs.partner[end] !== NONE) return;
    if (recorded.reachNs > 0) this.markOverlap(end);
    pairs.join(open.splice(this.innermostFor(end), 1)[0]!, end);
  }

  /** Where passes are pipelined, an end just after a begin may belong to the last zone that began before that. */
  private markOverlap(end: number): void {
    const { open, pairs } = this;
    const { reachNs } = this.recorded;
    const { gpu } = pairs.gpuEvents;
    if (open.length > 1)
      this.uncertainUntilNs = Math.max(this.uncertainUntilNs, gpu[open.at(-1)!]! + reachNs);
    if (gpu[end]! > this.uncertainUntilNs) return;
    for (const [depth, begin] of open.slice(-MOST_RIVALS).reverse().entries()) {
      const wasUncertain = pairs.uncertainty[begin] === Uncertainty.always;
      pairs.markUncertain(begin, Uncertainty.always);
      if (depth > 0 && !wasUncertain && gpu[end]! - gpu[begin]! > reachNs) break;
    }
  }

  /** Begins at one instant have no order either, unless their recording gives one. Returns a place in the stack. */
  private innermostFor(end: number): number {
    const { open, pairs, recorded } = this;
    const { gpu, thread } = pairs.gpuEvents;
    const top = open.length - 1;
    if (gpu[open[top - 1] ?? NONE] !== gpu[open[top]!]) return top;

    const tied = open.slice(-MOST_RIVALS).filter((begin) => gpu[begin] === gpu[open[top]!]);
    const areOrdered = (begins: number[]): boolean =>
      begins.every((begin, at) => at === 0 || this.order.isRecordedAround(begins[at - 1]!, begin));
    if (areOrdered(tied)) return top;

    const isSettled = (event: number): boolean => thread[end] !== NONE && recorded.isTrusted(event);
    const own = recorded.pairs.partner[end]!;
    if (isSettled(end) && tied.includes(own)) return open.lastIndexOf(own);
    const loose = tied.filter((begin) => !isSettled(begin));
    if (!areOrdered(loose)) for (const begin of loose) pairs.markUncertain(begin, Uncertainty.always);
    return open.lastIndexOf(loose.at(-1) ?? open[top]!);
  }
}
