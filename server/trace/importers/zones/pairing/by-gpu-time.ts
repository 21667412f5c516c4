/**
 * Pairs the halves as the GPU ran them: an end closes the innermost zone that is open there. That is what a zone
 * means when its halves lie in different command lists, in whatever order and on whichever threads those were recorded.
 */

import { NONE } from '../../../model/trace';
import { Doubt, Pairs } from './halves';
import { pipeliningOf } from './pipelining';

/** Timestamps that are written at different stages of the pipeline can cross by this much. */
const JITTER_NS = 1000;
/** Begins at one instant are told apart up to this many. */
const MOST_TIED = 64;

/** Whether a thread's stack gave this end no begin, or one that the GPU ran later. */
export const isImpossibleEnd = (pairs: Pairs, row: number): boolean => {
  const { site, gpu } = pairs.halves;
  const begin = pairs.partner[row]!;
  return (
    site[row] === NONE && (begin === NONE ? !Number.isNaN(gpu[row]) : gpu[begin]! - gpu[row]! > JITTER_NS)
  );
};

export class GpuOrderPairing {
  readonly pairs: Pairs;
  /** The sites that a thread's stack fails at least once. Where it does not, that may be an accident. */
  private readonly crossing = new Set<number>();
  private readonly open: number[] = [];
  private readonly reachNs: number;

  constructor(
    private readonly recorded: Pairs,
    gpuOrder: Uint32Array,
  ) {
    const { site, length } = recorded.halves;
    this.pairs = new Pairs(recorded.halves);
    for (const row of gpuOrder) {
      const end = recorded.partner[row]!;
      if (site[row] !== NONE && (end === NONE || isImpossibleEnd(recorded, end)))
        this.crossing.add(site[row]!);
    }
    const pipelining = pipeliningOf(recorded, gpuOrder, this.witnessTest(gpuOrder));
    this.reachNs = pipelining.reachNs;

    // The order of timestamps says nothing of these.
    for (let row = 0; row < length; row++) {
      if (site[row] === NONE || !this.isSound(row)) continue;
      if (recorded.durationOf(row) > 0 && !pipelining.sites.has(site[row]!)) continue;
      this.pairs.join(row, recorded.partner[row]!);
      this.pairs.doubt[row] = recorded.doubt[row]!;
    }
    for (const row of gpuOrder)
      if (site[row] === NONE) this.close(row);
      else if (this.pairs.partner[row] === NONE) this.begin(row);
  }

  /** Tells ends that belong to another list's begins from ends too many and false timestamps, which no order mends. */
  get isBetter(): boolean {
    const { pairs, recorded } = this;
    const { gpu, length } = recorded.halves;
    const isFault = (each: Pairs, row: number): number =>
      +(isImpossibleEnd(each, row) || Number.isNaN(gpu[each.partner[row]!] ?? NaN));
    let [fewerFaults, mendsOne] = [0, false];
    for (let row = 0; row < length; row++) {
      if (Number.isNaN(gpu[row])) continue;
      fewerFaults += isFault(recorded, row) - isFault(pairs, row);
      mendsOne ||= isImpossibleEnd(recorded, row) && !isImpossibleEnd(pairs, row);
    }
    return mendsOne && fewerFaults > 0;
  }

  /** Whether both orders give this begin the same end, and its thread's stack has never failed its site. */
  isConfirmed(begin: number): boolean {
    return this.isSound(begin) && this.pairs.partner[begin] === this.recorded.partner[begin];
  }

  private isSound(half: number): boolean {
    const { site } = this.recorded.halves;
    const other = this.recorded.partner[half]!;
    return other !== NONE && !this.crossing.has(Math.max(site[half]!, site[other]!));
  }

  /** A pair shows pipelining only if nothing that crosses lies within it: else it may be an accident. */
  private witnessTest(gpuOrder: Uint32Array): (begin: number) => boolean {
    const crossingBefore = new Uint32Array(this.recorded.halves.length);
    let count = 0;
    for (const row of gpuOrder) crossingBefore[row] = count += +!this.isSound(row);
    return (begin) =>
      this.isSound(begin) && crossingBefore[begin] === crossingBefore[this.recorded.partner[begin]!];
  }

  private begin(row: number): void {
    this.pairs.parent[row] = this.open.at(-1) ?? NONE;
    this.open.push(row);
  }

  private close(end: number): void {
    const { open, pairs, recorded } = this;
    const { gpu } = recorded.halves;
    // Ends at one instant have no order, so a zone takes its own thread's.
    while (open.length > 0 && pairs.partner[end] === NONE) {
      const own = recorded.partner[open.at(-1)!]!;
      if (!this.isSound(open.at(-1)!) || gpu[own] !== gpu[end] || pairs.partner[own] !== NONE) break;
      pairs.join(open.pop()!, own);
    }
    if (open.length === 0 || pairs.partner[end] !== NONE) return;

    const begin = open.splice(this.innermostFor(end), 1)[0]!;
    pairs.join(begin, end);
    const outer = open.at(-1);
    if (outer === undefined || this.reachNs === 0 || this.isConfirmed(begin)) return;
    if (gpu[end]! - gpu[begin]! <= this.reachNs)
      for (const each of [begin, outer]) pairs.castDoubt(each, Doubt.always);
  }

  /** Begins at one instant have no order either, unless one thread recorded them. Returns a place in the stack. */
  private innermostFor(end: number): number {
    const { open, pairs, recorded } = this;
    const { gpu, thread } = recorded.halves;
    const top = open.length - 1;
    if (gpu[open[top - 1] ?? NONE] !== gpu[open[top]!]) return top;

    const tied = open.slice(-MOST_TIED).filter((begin) => gpu[begin] === gpu[open[top]!]);
    if (this.isSound(end) && tied.includes(recorded.partner[end]!))
      return open.lastIndexOf(recorded.partner[end]!);
    const loose = tied.filter((begin) => !this.isSound(begin));
    if (loose.some((begin) => thread[begin] !== thread[loose[0]!]))
      for (const begin of loose) pairs.castDoubt(begin, Doubt.always);
    return open.lastIndexOf(loose.at(-1) ?? open[top]!);
  }
}
