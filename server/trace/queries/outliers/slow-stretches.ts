/** Runs of frames that are slower than the fastest level which the capture sustains. */

import type { Nanoseconds } from '../../../protocol/capture';
import { deviationOf, jitterOf, medianOf, sumOf } from '../../frames/spread';
import { median } from '../percentile';
import { leastExcessOver, NEIGHBOURHOOD } from './slow-frames';

/** A level is sustained if it lasts this share of the capture, within these bounds. */
const SUSTAINED = { share: 0.05, from: NEIGHBOURHOOD, to: 300 };
/** Fewer slow frames in a row stand out from their neighbours, each by itself. */
const FEWEST_FRAMES = 10;
/** How far a level may be over the fastest and still be the same: a share of that, or as many jitters if more. */
const SAME_LEVEL = { share: 0.03, jitters: 1 };
const LEAST_JITTERS = 2;
/** A stretch is creeping if its last third loses this many times what its first does. */
const CREEPING_GROWTH = 2;

/** Indexes are positions among the durations. */
export interface SlowStretch {
  first: number;
  last: number;
  lostNs: Nanoseconds;
  isCreeping: boolean;
}

export interface Stretches {
  /** In order of time. */
  stretches: SlowStretch[];
  levelNs: Nanoseconds;
  /** The frames at that level. */
  usual: number[];
}

export function slowStretches(durations: Float64Array): Stretches {
  const count = durations.length;
  if (count < 2 * FEWEST_FRAMES) return { stretches: [], levelNs: NaN, usual: [] };
  const levels = levelsOf(durations);
  const fastest = fastestRun(durations);
  const jitterNs = Math.max(jitterOf(fastest), deviationOf(fastest));
  const marginOver = (ns: Nanoseconds): Nanoseconds => Math.max(SAME_LEVEL.share * ns, SAME_LEVEL.jitters * jitterNs);
  // The fastest of many medians is fast by luck too, so all the frames that are like it settle the level.
  const usualUpToNs = medianOf(fastest) + marginOver(medianOf(fastest));
  const usual = [...levels.keys()].filter((index) => levels[index]! <= usualUpToNs);
  const levelNs = medianOf(usual.map((index) => durations[index]!));
  const raisedNs = levelNs + marginOver(levelNs);
  const slowNs = levelNs + Math.max(leastExcessOver(levelNs), LEAST_JITTERS * jitterNs);

  const stretches: SlowStretch[] = [];
  for (let from = 0, to = 0; from < count; from = to + 1) {
    for (to = from; to < count && levels[to]! > raisedNs; ) to++;
    if (levels.subarray(from, to).filter((ns) => ns > slowNs).length < FEWEST_FRAMES) continue;
    // A median blurs an edge by a frame or two.
    let [first, last] = [from, to - 1];
    while (first < last && durations[first]! <= raisedNs) first++;
    while (last > first && durations[last]! <= raisedNs) last--;
    const losses = Array.from(durations.subarray(first, last + 1), (ns) => ns - levelNs);
    stretches.push({ first, last, lostNs: sumOf(losses), isCreeping: isCreeping(losses) });
  }
  return { stretches, levelNs, usual };
}

/** For each frame, the median of those around it. */
function levelsOf(durations: Float64Array): Float64Array {
  const window = new Float64Array(Math.min(NEIGHBOURHOOD, durations.length));
  return durations.map((_, index) => {
    const from = Math.max(0, Math.min(index - (window.length >> 1), durations.length - window.length));
    window.set(durations.subarray(from, from + window.length));
    return median(window);
  });
}

function fastestRun(durations: Float64Array): number[] {
  const length = Math.min(Math.max(Math.floor(SUSTAINED.share * durations.length), SUSTAINED.from), SUSTAINED.to);
  let best = { from: 0, ns: Infinity };
  for (let from = 0; from + length <= durations.length; from += length >> 3) {
    const run = durations.slice(from, from + length).sort();
    // By the upper quartile, so that the level lasts for most of the run.
    const ns = run[(3 * length) >> 2]!;
    if (ns < best.ns) best = { from, ns };
  }
  return [...durations.subarray(best.from, best.from + length)];
}

function isCreeping(losses: number[]): boolean {
  const third = Math.floor(losses.length / 3);
  const [early, middle, late] = [0, 1, 2].map((part) => medianOf(losses.slice(part * third, (part + 1) * third)));
  const stepNs = (late! - early!) / 5;
  return late! > CREEPING_GROWTH * early! && middle! > early! + stepNs && late! > middle! + stepNs;
}
