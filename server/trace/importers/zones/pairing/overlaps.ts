/** Pairs that overlap without nesting. The GPU may begin a pass before the last has drained, or the pairs are wrong. */

import type { Nanoseconds } from '../../../../protocol/capture';
import { NONE } from '../../../model/trace';
import type { CpuEvidence, Pairs } from './gpu-events';
import { type GpuOrder, isShallow } from './gpu-order';

/** The next overlap may be somewhat longer than the longest seen. */
export const REACH_MARGIN = 1.25;

export function forEachOverlap(
  pairs: Pairs,
  order: GpuOrder,
  visit: (earlier: number, later: number, overlapNs: Nanoseconds) => void,
): void {
  const { site, gpu } = pairs.gpuEvents;
  const running: number[] = [];
  const endOf = (begin: number): Nanoseconds => gpu[pairs.partner[begin]!]!;
  for (const row of order.rows) {
    if (site[row] === NONE || !(pairs.durationOf(row) > 0)) continue;
    while (running.length > 0 && endOf(running.at(-1)!) < endOf(row)) {
      const earlier = running.pop()!;
      if (endOf(earlier) > gpu[row]! && gpu[earlier] !== gpu[row])
        visit(earlier, row, endOf(earlier) - gpu[row]!);
    }
    running.push(row);
  }
}

export const overlapAtEdges = (
  { gpuEvents: { gpu }, partner }: Pairs,
  earlier: number,
  later: number,
): boolean => isShallow(gpu[earlier]!, gpu[later]!, gpu[partner[earlier]!]!, gpu[partner[later]!]!);

/**
 * Where ends name no thread, a zone that spans several threads' lists can take another's end and still seem possible.
 * Returns the zones that may have done so, two by two: they overlap too deeply for pipelining.
 */
export function findDeepOverlaps(pairs: Pairs, order: GpuOrder, evidence: CpuEvidence): DeepOverlap[] {
  const { partner } = pairs;
  const { site, thread, cpu, length } = pairs.gpuEvents;
  let last = NONE;
  const isNewThread = (row: number): boolean => site[row] !== NONE && last !== (last = thread[row]!);
  const spansThreads = order.anyBetween(isNewThread);
  const turns = new Uint32Array(length);
  for (let row = 0; row < length; row++) turns[row] = (turns[row - 1] ?? 0) + +isNewThread(row);
  const wrapsForeign = (begin: number, first = order.step(begin, 1)): boolean =>
    site[first] !== NONE &&
    thread[first] !== thread[begin] &&
    order.stepsBetween(partner[first]!, partner[begin]!) > 0;
  const isOwnEnd = (begin: number): boolean =>
    (turns[begin] === turns[partner[begin]!] && !wrapsForeign(begin)) ||
    evidence.jobEndOf(begin) >= cpu[partner[begin]!]!;

  const deepOverlaps: DeepOverlap[] = [];
  forEachOverlap(pairs, order, (earlier, later) => {
    const [firstEnd, lastEnd] = [partner[earlier]!, partner[later]!];
    if (overlapAtEdges(pairs, earlier, later)) return;
    if (isOwnEnd(earlier) && isOwnEnd(later)) return;
    if (spansThreads(earlier, firstEnd) || spansThreads(later, lastEnd)) deepOverlaps.push([earlier, later]);
  });
  return deepOverlaps;
}

export type DeepOverlap = [earlier: number, later: number];
