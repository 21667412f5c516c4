import type { Nanoseconds, TimeWindow } from '../../protocol/capture';
import { firstIndex } from './search';

interface Intervals {
  start: Float64Array;
  end: Float64Array;
}

/** The intervals that stand for a window's buckets, and how many each stands for. */
export interface Sample {
  ids: number[];
  counts: number[];
}

/** How many intervals share a leaf of the tree. */
const LEAF_SIZE = 8;

/**
 * Finds the longest interval of each bucket of time without visiting the others, so that the cost of a
 * view follows its pixels and a spike survives any zoom. It is a binary tree of maxima over `ids`.
 */
export class IntervalIndex {
  private readonly leafCount: number;
  /** The longest interval under each node. Node 1 is the root, and the leaves are the second half. */
  private readonly tree: Uint32Array;

  /** `ids` is made of runs, each in order of time and without overlaps. */
  constructor(
    private readonly intervals: Intervals,
    private readonly ids: Uint32Array,
  ) {
    this.leafCount = Math.floor(ids.length / LEAF_SIZE);
    const tree = (this.tree = new Uint32Array(2 * this.leafCount));
    for (let leaf = 0; leaf < this.leafCount; leaf++) {
      const from = leaf * LEAF_SIZE;
      tree[this.leafCount + leaf] = this.scan(ids[from]!, from + 1, from + LEAF_SIZE);
    }
    for (let node = this.leafCount - 1; node > 0; node--) {
      tree[node] = this.longer(tree[2 * node]!, tree[2 * node + 1]!);
    }
  }

  /** Samples the run `[from, to)`. Buckets lie at multiples of their width, so panning changes none. */
  sample(from: number, to: number, { startNs, endNs, bucketNs }: TimeWindow): Sample {
    const { start, end } = this.intervals;
    const sample: Sample = { ids: [], counts: [] };
    let position = this.firstFrom(startNs, from, to);
    if (position > from && end[this.ids[position - 1]!]! > startNs) {
      sample.ids.push(this.ids[position - 1]!);
      sample.counts.push(1);
    }

    const stop = firstIndex(position, to, (index) => start[this.ids[index]!]! > endNs);
    while (position < stop) {
      const bucketEnd = (Math.floor(start[this.ids[position]!]! / bucketNs) + 1) * bucketNs;
      const next = this.firstFrom(bucketEnd, position + 1, stop);
      sample.ids.push(this.longest(position, next));
      sample.counts.push(next - position);
      position = next;
    }
    return sample;
  }

  /** The first position in `[from, to)` that starts at `time` or later. It gallops, as that is mostly near. */
  firstFrom(time: Nanoseconds, from: number, to: number): number {
    const isLate = (position: number): boolean => this.intervals.start[this.ids[position]!]! >= time;
    let stride = 1;
    while (from + stride < to && !isLate(from + stride - 1)) {
      from += stride;
      stride *= 2;
    }
    return firstIndex(from, Math.min(from + stride, to), isLate);
  }

  private longest(from: number, to: number): number {
    const firstLeaf = Math.ceil(from / LEAF_SIZE);
    const endLeaf = Math.floor(to / LEAF_SIZE);
    let best = this.ids[from]!;
    if (firstLeaf >= endLeaf) return this.scan(best, from + 1, to);

    best = this.scan(best, from + 1, firstLeaf * LEAF_SIZE);
    let left = this.leafCount + firstLeaf;
    let right = this.leafCount + endLeaf;
    for (; left < right; left >>= 1, right >>= 1) {
      if (left % 2 === 1) best = this.longer(best, this.tree[left++]!);
      if (right % 2 === 1) best = this.longer(best, this.tree[--right]!);
    }
    return this.scan(best, endLeaf * LEAF_SIZE, to);
  }

  private scan(best: number, from: number, to: number): number {
    for (let position = from; position < to; position++) best = this.longer(best, this.ids[position]!);
    return best;
  }

  private longer(a: number, b: number): number {
    const { start, end } = this.intervals;
    return end[b]! - start[b]! > end[a]! - start[a]! ? b : a;
  }
}

/** More than any screen shows. A request for finer buckets gets wider ones, which keeps the reply bounded. */
const MOST_BUCKETS = 500_000;

export function boundedWindow({ startNs, endNs, bucketNs }: TimeWindow, rowCount: number): TimeWindow {
  if (!Number.isFinite(endNs - startNs) || !(bucketNs > 0))
    throw new RangeError('This is no window of time.');
  return { startNs, endNs, bucketNs: Math.max(bucketNs, ((endNs - startNs) * rowCount) / MOST_BUCKETS) };
}
