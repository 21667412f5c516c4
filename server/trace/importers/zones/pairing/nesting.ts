/** Makes a tree of paired zones. Nothing lies inside a zone that leaked. */

import { sortByKey } from '../../../model/sort';
import { NONE } from '../../../model/trace';
import type { Pairing } from '.';
import { beginsOf, isStackShared } from './gpu-events';

export interface Tree {
  /** Each begin is followed by its descendants. */
  begins: Uint32Array;
  /** By event. */
  parent: Int32Array;
}

/** As Tracy does, this nests each thread's zones by themselves, unless the threads share a stack or a zone. */
export function treeOf(pairing: Pairing): Tree {
  const { gpuEvents } = pairing.pairs;
  const begins = beginsOf(gpuEvents);
  return pairing.isByGpuTime || isStackShared(gpuEvents)
    ? nestByTime(pairing, begins)
    : nestByThread(pairing, begins);
}

function nestByThread({ pairs, leaks }: Pairing, begins: Uint32Array): Tree {
  const { partner, gpuEvents } = pairs;
  const parent = pairs.parent.slice();
  const root = new Float64Array(gpuEvents.length);
  const hasLeft = (zone: number, row: number): boolean =>
    partner[zone] === NONE ? leaks.has(zone) : partner[zone]! < row;
  for (const begin of begins) {
    let above = parent[begin]!;
    while (above !== NONE && hasLeft(above, begin)) above = parent[above]!;
    parent[begin] = above;
    root[begin] = above === NONE ? begin : root[above]!;
  }
  return { begins: sortByKey(begins, root), parent };
}

/** A zone without true times holds nothing, and stands behind the work that was recorded before it. */
function nestByTime({ pairs }: Pairing, begins: Uint32Array): Tree {
  const { gpu, length } = pairs.gpuEvents;
  const start = new Float64Array(length);
  const negativeEnd = new Float64Array(length);
  let lastNs = -Infinity;
  for (const begin of begins) {
    start[begin] = Number.isNaN(gpu[begin]) ? lastNs : gpu[begin]!;
    const end = pairs.durationOf(begin) >= 0 ? gpu[pairs.partner[begin]!]! : start[begin];
    negativeEnd[begin] = -end;
    lastNs = Math.max(lastNs, end);
  }
  sortByKey(sortByKey(begins, negativeEnd), start);

  const parent = new Int32Array(length).fill(NONE);
  const holds = (outer: number, inner: number): boolean =>
    start[inner]! < -negativeEnd[outer]! && negativeEnd[outer]! <= negativeEnd[inner]!;
  let above = NONE;
  for (const begin of begins) {
    while (above !== NONE && !holds(above, begin)) above = parent[above]!;
    parent[begin] = above;
    above = begin;
  }
  return { begins, parent };
}
