/** The slow stretches of a capture, and why each was slow. */

import type { FrameRange } from '../../../protocol/capture';
import type { Cause, Stretch } from '../../../protocol/outliers';
import { hasLaunchQueues } from '../../frames/backlog';
import type { FrameModel, ZoneCosts } from '../../frames/frame-model';
import { limitOf } from '../../frames/limit';
import { evenly, medianOf, sumOf } from '../../frames/medians';
import { excessOf, grownZones, leadingCauses, stallOf } from './causes';
import { leastExcessOver, Neighbourhoods } from './slow-frames';
import { slowStretches } from './slow-stretches';

const SAMPLED_FRAMES = 48;
const LEAST_LATE_SHARE = 0.25;

/** The most time lost first. */
export function findStretches(model: FrameModel): Stretch[] {
  const neighbourhoods = new Neighbourhoods(model.trace, model.set);
  const { rows } = neighbourhoods;
  const durations = neighbourhoods.withoutSlowFrames();
  const { stretches, levelNs, usual } = slowStretches(
    neighbourhoods.sustained(),
    (index) => model.gpu.of(rows[index]!).endNs,
  );
  if (stretches.length === 0) return [];
  const { frames, firstNumber } = model.set;
  const usualRows = evenly(usual, SAMPLED_FRAMES).map((index) => rows[index]!);
  const usualCpu = usualRows.map((row) => model.cpuOf(row).costs);
  const usualGpu = usualRows.map((row) => model.gpuCostsOf(row));
  const usualUnzonedNs = medianOf(usualRows.map((row) => model.cpuOf(row).unzonedNs));
  // Until its launch queue is full the CPU runs ahead, at a rate that the GPU never had.
  const usualGpuNs = medianOf(usualRows.map((row) => model.gpu.of(row).busyNs));
  const isQueueFilling = hasLaunchQueues(model.trace) && usualGpuNs > levelNs + leastExcessOver(levelNs);

  return stretches
    .map(({ first, last, isCreeping }): Stretch => {
      const [firstRow, lastRow] = [rows[first]!, rows[last]!];
      const part = model.within(firstRow, lastRow)!;
      const sample = evenly(part.rows, SAMPLED_FRAMES);
      const limit = limitOf(part);
      const cpu = grownZones(model, meanCosts(sample.map((row) => part.cpuOf(row).costs)), usualCpu);
      const gpu = grownZones(model, meanCosts(sample.map((row) => part.gpuCostsOf(row))), usualGpu);
      const own = [...durations.subarray(first, last + 1)];
      const lostNs = sumOf(own) - own.length * levelNs;
      const excessNs = lostNs / part.rows.length;
      const unzonedExcessNs = Math.max(
        0,
        medianOf(sample.map((row) => part.cpuOf(row).unzonedNs)) - usualUnzonedNs,
      );
      const stall = stallOf(model, { typicalRows: usualRows, excessNs }, cpu, (track) =>
        meanCosts(sample.map((row) => model.costsOn(track, row))),
      );
      return {
        first: firstNumber + firstRow,
        last: firstNumber + lastRow,
        startNs: frames.start[firstRow]!,
        endNs: frames.end[lastRow]!,
        trend: isCreeping ? 'creeping' : 'sustained',
        lostNs,
        typicalNs: levelNs,
        medianNs: medianOf(own),
        limit,
        unzonedExcessNs,
        causes: leadingCauses(limitingCauses(limit.verdict, [...stall, ...cpu], gpu, excessNs), excessNs),
      };
    })
    .filter((stretch) => delaysFrames(stretch, model))
    .filter(({ medianNs }) => !isQueueFilling || medianNs > usualGpuNs + leastExcessOver(usualGpuNs))
    .sort((a, b) => b.lostNs - a.lostNs);
}

/** Frames that are timed by their work, and not from one to the next, lose nothing while they stay in time. */
function delaysFrames({ first, last, medianNs }: Stretch, { set, sample }: FrameModel): boolean {
  if (!set.missedDeadlines || set.laterThreads) return !set.handovers || medianNs >= sample.typicalNs;
  const late = [...set.missedDeadlines].filter((frame) => frame >= first && frame <= last);
  return late.length >= LEAST_LATE_SHARE * (last - first + 1);
}

/** Work that grew on the processor which has time to spare cost nothing. */
function limitingCauses(
  verdict: Stretch['limit']['verdict'],
  cpu: Cause[],
  gpu: Cause[],
  excessNs: number,
): Cause[] {
  if (verdict === 'gpu') return gpu;
  if (verdict === 'cpu') return cpu;
  // Where waits cannot be seen, the zone that grew as much as the GPU's work is likely to be one.
  return verdict === 'unknown' && excessOf(gpu) >= excessNs / 2 ? gpu : [...cpu, ...gpu];
}

/**
 * Each zone's mean cost, without its worst tenth of frames, which are reported by themselves. The section is from a
 * frame near that mean.
 */
function meanCosts(frames: ZoneCosts[]): ZoneCosts {
  const kept = Math.ceil(0.9 * frames.length);
  const means: ZoneCosts = new Map();
  for (const key of new Set(frames.flatMap((costs) => [...costs.keys()]))) {
    const present = frames.flatMap((costs) => costs.get(key) ?? []).sort((a, b) => a.selfNs - b.selfNs);
    const counted = present.slice(0, Math.max(0, present.length - (frames.length - kept)));
    const selfNs = sumOf(counted.map((cost) => cost.selfNs)) / kept;
    if (selfNs > 0) means.set(key, { ...counted[counted.length >> 1]!, selfNs });
  }
  return means;
}

/** Fewer frames than this before a stretch are the start-up, or the queue filling, and so no baseline. */
const FEWEST_FRAMES = 10;
/** A longer baseline would be no surer, and may reach into another scene. */
const MOST_FRAMES = 500;

const countOf = ({ first, last }: FrameRange): number => last - first + 1;

/** The frames next to a stretch that are in no other: those before it, unless they are too few. */
export function baselineOf(
  stretch: FrameRange,
  stretches: FrameRange[],
  all: FrameRange,
): FrameRange | undefined {
  const earlier = stretches.filter(({ last }) => last < stretch.first).map(({ last }) => last + 1);
  const later = stretches.filter(({ first }) => first > stretch.last).map(({ first }) => first - 1);
  const before = {
    first: Math.max(all.first, stretch.first - MOST_FRAMES, ...earlier),
    last: stretch.first - 1,
  };
  const after = { first: stretch.last + 1, last: Math.min(all.last, stretch.last + MOST_FRAMES, ...later) };
  const baseline =
    countOf(before) >= Math.min(FEWEST_FRAMES, countOf(after)) && countOf(before) > 0 ? before : after;
  return countOf(baseline) > 0 ? baseline : undefined;
}
