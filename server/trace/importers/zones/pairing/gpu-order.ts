import type { Nanoseconds } from '../../../../protocol/capture';
import { sortByKey } from '../../../model/sort';
import { NONE } from '../../../model/trace';
import { type GpuEvents, rowsWhere } from './gpu-events';

/** Pipelined passes overlap by less than this share of the time that each has to itself. */
const SHALLOW_SHARE = 0.5;
/** If two sites begin at one instant this often, always in the same order, that order is taken for their nesting. */
const LEAST_TIES = 6;
const SLIVER_SHARE = 0.1;
const LONGEST_SLIVER_NS = 200_000;

/** Whether two zones overlap only at their edges, given their four timestamps in order. */
export const isShallow = (
  first: Nanoseconds,
  second: Nanoseconds,
  third: Nanoseconds,
  fourth: Nanoseconds,
): boolean => third - second <= SHALLOW_SHARE * Math.min(second - first, fourth - third);

/**
 * The begins and ends that have a timestamp, in the order in which the GPU ran them. At one instant, ends come first.
 */
export class GpuOrder {
  readonly rows: Uint32Array;
  readonly begins: Uint32Array;
  /** How often two sites began at one instant, the one that was recorded earlier first. */
  private ties?: Map<string, number>;
  private readonly places: Int32Array;

  constructor(private readonly gpuEvents: GpuEvents) {
    const { site, gpu, length } = gpuEvents;
    const rows = sortByKey(
      rowsWhere(gpuEvents, (row) => !Number.isNaN(gpu[row])),
      gpu,
    );
    const endsFirst = (a: number, b: number): number => +(site[a] !== NONE) - +(site[b] !== NONE) || a - b;
    for (let first = 0, next = 1; first < rows.length; first = next++) {
      while (next < rows.length && gpu[rows[next]!] === gpu[rows[first]!]) next++;
      if (next - first > 1) rows.subarray(first, next).sort(endsFirst);
    }
    this.rows = rows;
    this.begins = rows.filter((row) => site[row] !== NONE);
    this.places = new Int32Array(length);
    rows.forEach((row, place) => (this.places[row] = place));
  }

  /** The event that the GPU ran so many steps after this one, or NONE. */
  step(row: number, steps: number): number {
    return this.rows[this.places[row]! + steps] ?? NONE;
  }

  stepsBetween(from: number, to: number): number {
    return this.places[to]! - this.places[from]!;
  }

  /** Whether this begin is the second of begin, begin, end, end, spaced as two passes that overlap at their edges. */
  looksPipelined(begin: number): boolean {
    const { site, gpu } = this.gpuEvents;
    const [before, end, after] = [this.step(begin, -1), this.step(begin, 1), this.step(begin, 2)];
    const hasPattern = site[before]! >= 0 && site[end] === NONE && site[after] === NONE;
    return hasPattern && isShallow(gpu[before]!, gpu[begin]!, gpu[end]!, gpu[after]!);
  }

  /** Whether an end follows this begin at once, measured by the zone that is open before or after them. */
  isSliver(begin: number): boolean {
    const { site, gpu } = this.gpuEvents;
    const [before, end, after] = [this.step(begin, -1), this.step(begin, 1), this.step(begin, 2)];
    const beforeNs = site[before]! >= 0 ? gpu[begin]! - gpu[before]! : 0;
    const afterNs = site[after] === NONE ? gpu[after]! - gpu[end]! : 0;
    const longestNs = Math.min(LONGEST_SLIVER_NS, SLIVER_SHARE * Math.max(beforeNs, afterNs));
    return site[end] === NONE && gpu[end]! - gpu[begin]! <= longestNs;
  }

  /** For begins at one instant: whether one thread recorded both, or their sites always come in this order. */
  isRecordedAround(outer: number, inner: number): boolean {
    const { site, thread } = this.gpuEvents;
    if (thread[outer] === thread[inner]) return true;
    const ties = (this.ties ??= this.countTies());
    return (
      ties.get(`${site[outer]} ${site[inner]}`)! >= LEAST_TIES && !ties.has(`${site[inner]} ${site[outer]}`)
    );
  }

  /** Gives a quick way to tell whether any event after `from`, up to `to`, passes the test. */
  anyBetween(test: (row: number) => boolean): (from: number, to: number) => boolean {
    const passed = new Uint32Array(this.gpuEvents.length);
    let count = 0;
    for (const row of this.rows) passed[row] = count += +test(row);
    return (from, to) => passed[from] !== passed[to];
  }

  private countTies(): Map<string, number> {
    const { site, gpu } = this.gpuEvents;
    const ties = new Map<string, number>();
    for (const begin of this.begins) {
      const before = this.step(begin, -1);
      if (gpu[before] !== gpu[begin] || site[before] === NONE) continue;
      const key = `${site[before]} ${site[begin]}`;
      ties.set(key, (ties.get(key) ?? 0) + 1);
    }
    return ties;
  }
}
