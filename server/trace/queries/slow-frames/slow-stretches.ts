/** Runs of frames that are slower than the fastest level which the capture sustains. */

import type { Nanoseconds } from '../../../protocol/capture';
import { deviationOf, jitterOf, medianOf } from '../../frames/medians';
import { median } from '../../model/percentile';
import { leastExcessOver, NEIGHBOURHOOD } from './slow-frames';

/** A level is sustained if it lasts this share of the capture, within these bounds. */
const SUSTAINED = { share: 0.05, from: NEIGHBOURHOOD, to: 300 };
/** A shorter run of slow frames is reported frame by frame. */
const FEWEST_FRAMES = 10;
/** A level counts as the fastest if it exceeds that by no more than this share, or this many times the jitter. */
const SAME_LEVEL = { share: 0.03, jitters: 1 };
const LEAST_JITTERS = 2;
const GPU_SLACK = 1.1;
const MOST_FILLING_RUNS = 32;
/** A stretch is creeping if its last third loses this many times what its first does. */
const CREEPING_GROWTH = 2;

/** Indexes are positions among the durations. */
export interface SlowStretch {
  first: number;
  last: number;
  isCreeping: boolean;
}

export interface Stretches {
  /** In order of time. */
  stretches: SlowStretch[];
  levelNs: Nanoseconds;
  /** The frames at that level. */
  usual: number[];
}

/** @param gpuEndNs When the GPU finished the frame at an index. */
export function slowStretches(durations: Float64Array, gpuEndNs: (index: number) => Nanoseconds): Stretches {
  const count = durations.length;
  if (count < 2 * FEWEST_FRAMES) return { stretches: [], levelNs: NaN, usual: [] };
  const levels = levelsOf(durations);
  const fastest = fastestRun(durations, gpuEndNs);
  const jitterNs = Math.max(jitterOf(fastest), deviationOf(fastest));
  const marginOver = (ns: Nanoseconds): Nanoseconds =>
    Math.max(SAME_LEVEL.share * ns, SAME_LEVEL.jitters * jitterNs);
  // The fastest of many medians is fast by luck too, so all the frames that are like it settle the level.
  const usualUpToNs = medianOf(fastest) + marginOver(medianOf(fastest));
  const usual = [...levels.keys()].filter((index) => levels[index]! <= usualUpToNs);
  const levelNs = medianOf(usual.map((index) => durations[index]!));
  const raisedNs = levelNs + marginOver(levelNs);
  const slowNs = levelNs + Math.max(leastExcessOver(levelNs), LEAST_JITTERS * jitterNs);

  const lossesIn = ([from, to]: Run): number[] =>
    Array.from(durations.subarray(from, to), (ns) => ns - levelNs);
  const creeping: Run[] = [];
  const sustained: Run[] = [];
  for (const raised of runsOver(levels, raisedNs, [0, count])) {
    const slow = runsOver(levels, slowNs, raised).filter(([from, to]) => to - from >= FEWEST_FRAMES);
    // A creeping stretch begins where it leaves the usual level, long before any one frame is slow.
    if (slow.length > 0 && creeps(lossesIn(raised))) creeping.push(raised);
    else sustained.push(...joined(slow, 2 * NEIGHBOURHOOD));
  }
  // A median blurs an edge by a frame or two.
  function trimmed([from, to]: Run, isCreeping: boolean): SlowStretch {
    const edgeNs = isCreeping ? raisedNs : slowNs;
    while (to - from > 1 && durations[from]! <= edgeNs) from++;
    while (to - from > 1 && durations[to - 1]! <= edgeNs) to--;
    return { first: from, last: to - 1, isCreeping };
  }
  const stretches = [
    ...creeping.map((run) => trimmed(run, true)),
    ...joined(sustained, FEWEST_FRAMES).map((run) => trimmed(run, false)),
  ];
  return { stretches: stretches.sort((a, b) => a.first - b.first), levelNs, usual };
}

/** From an index up to another. */
type Run = [from: number, to: number];

function runsOver(levels: Float64Array, limitNs: Nanoseconds, [from, until]: Run): Run[] {
  const runs: Run[] = [];
  for (let to = from; from < until; from = ++to) {
    while (to < until && levels[to]! > limitNs) to++;
    if (to > from) runs.push([from, to]);
  }
  return runs;
}

/** A level that wavers around the limit is one stretch. */
function joined(runs: Run[], leastGap: number): Run[] {
  const all: Run[] = [];
  for (const [from, to] of runs) {
    const last = all.at(-1);
    if (last && from - last[1] < leastGap) last[1] = to;
    else all.push([from, to]);
  }
  return all;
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

function fastestRun(durations: Float64Array, gpuEndNs: (index: number) => Nanoseconds): number[] {
  const length = Math.min(
    Math.max(Math.floor(SUSTAINED.share * durations.length), SUSTAINED.from),
    SUSTAINED.to,
  );
  const runs: { from: number; ns: Nanoseconds }[] = [];
  // By the upper quartile, so that the level lasts for most of the run.
  for (let from = 0; from + length <= durations.length; from += length >> 3)
    runs.push({ from, ns: durations.slice(from, from + length).sort()[(3 * length) >> 2]! });
  runs.sort((a, b) => a.ns - b.ns);
  // While its queue fills, the CPU runs faster than the GPU can sustain.
  const keepsUp = ({ from }: { from: number }): boolean => {
    const steps = Array.from(
      { length: length - 1 },
      (_, step) => gpuEndNs(from + step + 1) - gpuEndNs(from + step),
    );
    return !(
      medianOf(steps.filter(Number.isFinite)) >
      GPU_SLACK * median(durations.slice(from, from + length))
    );
  };
  const { from } = runs.slice(0, MOST_FILLING_RUNS).find(keepsUp) ?? runs[0]!;
  return [...durations.subarray(from, from + length)];
}

function creeps(losses: number[]): boolean {
  const third = Math.floor(losses.length / 3);
  const [early, middle, late] = [0, 1, 2].map((part) =>
    medianOf(losses.slice(part * third, (part + 1) * third)),
  );
  const stepNs = (late! - early!) / 5;
  return late! > CREEPING_GROWTH * early! && middle! > early! + stepNs && late! > middle! + stepNs;
}
