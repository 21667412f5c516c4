/**
 * Pairs the halves as the GPU ran them: an end closes the innermost zone that is open there. That is what a zone
 * means when its halves lie in different command lists, in whatever order and on whichever threads those were recorded.
 */

import type { Nanoseconds } from '../../../../protocol/capture';
import { NONE } from '../../../model/trace';
import type { GpuOrder } from './gpu-order';
import { beginsOf, Doubt, Pairs } from './halves';
import type { RecordedPairs } from './recorded-pairs';

/** Begins at one instant, or within a pipeline's reach, are told apart up to this many. */
const MOST_RIVALS = 64;

export function pairByGpuTime(recorded: RecordedPairs, order: GpuOrder): Pairs {
  const { halves, partner, doubt } = recorded.pairs;
  const pairs = new Pairs(halves);
  for (const begin of beginsOf(halves).filter((each) => recorded.stands(each))) {
    pairs.join(begin, partner[begin]!);
    pairs.doubt[begin] = doubt[begin]!;
  }
  const stack = new Stack(pairs, recorded, order);
  for (const row of order.rows) {
    if (pairs.partner[row] !== NONE) continue;
    if (halves.site[row] === NONE) stack.close(row);
    else stack.begin(row);
  }
  return pairs;
}

class Stack {
  private readonly open: number[] = [];
  /** Up to this time, an end may have been overtaken by a begin. */
  private doubtedUntilNs: Nanoseconds = -Infinity;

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
    const { gpu } = pairs.halves;
    // Ends at one instant have no order, so a zone takes its own thread's.
    while (open.length > 0 && pairs.partner[end] === NONE) {
      const own = recorded.pairs.partner[open.at(-1)!]!;
      if (!recorded.isSound(open.at(-1)!) || gpu[own] !== gpu[end] || pairs.partner[own] !== NONE) break;
      pairs.join(open.pop()!, own);
    }
    if (open.length === 0 || pairs.partner[end] !== NONE) return;
    if (recorded.reachNs > 0) this.doubtOverlap(end);
    pairs.join(open.splice(this.innermostFor(end), 1)[0]!, end);
  }

  /** Where passes are pipelined, an end just after a begin may belong to the last zone that began before that. */
  private doubtOverlap(end: number): void {
    const { open, pairs } = this;
    const { reachNs } = this.recorded;
    const { gpu } = pairs.halves;
    if (open.length > 1) this.doubtedUntilNs = Math.max(this.doubtedUntilNs, gpu[open.at(-1)!]! + reachNs);
    if (gpu[end]! > this.doubtedUntilNs) return;
    for (const [depth, begin] of open.slice(-MOST_RIVALS).reverse().entries()) {
      const wasDoubted = pairs.doubt[begin] === Doubt.always;
      pairs.castDoubt(begin, Doubt.always);
      if (depth > 0 && !wasDoubted && gpu[end]! - gpu[begin]! > reachNs) break;
    }
  }

  /** Begins at one instant have no order either, unless their recording gives one. Returns a place in the stack. */
  private innermostFor(end: number): number {
    const { open, pairs, recorded } = this;
    const { gpu, thread } = pairs.halves;
    const top = open.length - 1;
    if (gpu[open[top - 1] ?? NONE] !== gpu[open[top]!]) return top;

    const tied = open.slice(-MOST_RIVALS).filter((begin) => gpu[begin] === gpu[open[top]!]);
    const areOrdered = (begins: number[]): boolean =>
      begins.every((begin, at) => at === 0 || this.order.isRecordedAround(begins[at - 1]!, begin));
    if (areOrdered(tied)) return top;

    const isSettled = (half: number): boolean => thread[end] !== NONE && recorded.isSound(half);
    const own = recorded.pairs.partner[end]!;
    if (isSettled(end) && tied.includes(own)) return open.lastIndexOf(own);
    const loose = tied.filter((begin) => !isSettled(begin));
    if (!areOrdered(loose)) for (const begin of loose) pairs.castDoubt(begin, Doubt.always);
    return open.lastIndexOf(loose.at(-1) ?? open[top]!);
  }
}
