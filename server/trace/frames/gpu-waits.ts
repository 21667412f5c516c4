/** Tells by its timing that a thread waits for the GPU: the wait ends when the GPU finishes, however long that takes. */

import type { Nanoseconds, TimeRange } from '../../protocol/capture';
import { firstIndex } from '../model/search';
import { CLOCK_TOLERANCE_NS, type Completion, type GpuFrame, type GpuFrames, leastLagOf } from './gpu-frames';
import { lengthOf, middleOf, overlapOf } from './spans';
import { deviationOf, jitterOf, medianOf, moveTogether, sumOf } from './medians';

/** A thread that is woken at once ends this soon after the GPU. */
const PROMPT = { ns: 150_000, share: 0.02 };
/** A wait ends within this share of its length from a completion, and the GPU is busy for `LEAST_BUSY_SHARE` of it. */
const NEAR_SHARE = 0.25;
const LEAST_BUSY_SHARE = 0.5;
/** A zone waits for the GPU only if this share of its segments, by count or by time, end with the GPU's work. */
const LEAST_ENDING_SHARE = 0.6;
const MOSTLY = 0.9;
const FEWEST_FOR_JITTER = 5;
/**
 * A wait's length varies more than the delay from the GPU's end to its own, and work's does not. These are the
 * greatest ratios of the delay's jitter to the length's. `woken` is for a wait that varies only by its wake-up.
 */
const JITTER_RATIO = { anyOffset: 0.5, neverEarly: 0.85, woken: 1.05 };
/** The wake-up takes at most this long, and this share of a short wait. */
const WAKING = { ns: PROMPT.ns, share: 0.1 };
/** The same through a runtime's own threads, as in JAX. It then varies by less than `STEADY_DELAY_SHARE` of the wait. */
const LATE_WAKING = { ns: 400_000, share: 0.15 };
const STEADY_DELAY_SHARE = 0.01;
/** A thread that sleeps for a millisecond between looks at a fence ends this late. */
const LONGEST_POLL_NS = 2_000_000;
/** A step of this many times the usual jitter is no chance. */
const SUDDEN_JITTERS = 6;
/** How late a GPU's clock is allowed to be. The second is what an uncalibrated one can gain in some minutes. */
export const CLOCK_ERROR_NS = { least: 2 * CLOCK_TOLERANCE_NS, most: 20 * CLOCK_TOLERANCE_NS };
/** How many frames back the awaited one is looked for. */
export const FRAMES_BACK = [0, 1, 2, 3];

/** A segment whose end coincides with that of the GPU's work. */
export interface Ending {
  /** From the GPU's end to the segment's. It is negative where the clocks disagree. */
  delayNs: Nanoseconds;
  lengthNs: Nanoseconds;
  awaited: GpuFrame;
}

/**
 * Undefined unless the GPU had work through the segment, and finished near its end what it had been given by then.
 * @param slackNs How long before the end is still near.
 * @param clockErrorNs How late the GPU's clock may be.
 */
export function endingOf(
  segment: TimeRange,
  frames: GpuFrame[],
  slackNs: Nanoseconds = 0,
  clockErrorNs: Nanoseconds = CLOCK_ERROR_NS.least,
): Ending | undefined {
  const lengthNs = lengthOf(segment);
  const earliestDelayNs = -Math.min(NEAR_SHARE * lengthNs, clockErrorNs);
  let best: (Ending & Completion) | undefined;
  for (const awaited of frames) {
    const { completions } = awaited;
    const after = firstIndex(0, completions.length, (each) => completions[each]!.timeNs > segment.endNs);
    for (const { timeNs, submittedNs } of completions.slice(Math.max(0, after - 1), after + 1)) {
      const delayNs = segment.endNs - timeNs;
      if (
        delayNs < earliestDelayNs ||
        delayNs > Math.max(NEAR_SHARE * lengthNs, slackNs) ||
        submittedNs > middleOf(segment)
      )
        continue;
      if (!best || Math.abs(delayNs) < Math.abs(best.delayNs))
        best = { delayNs, lengthNs, awaited, timeNs, submittedNs };
    }
  }
  if (!best) return undefined;
  // A queue can hold work without running any, as when it waits for another device.
  const wasHeld = !Number.isNaN(best.submittedNs) && isPrompt(best);
  return wasHeld || busyWithin(segment, frames) >= LEAST_BUSY_SHARE * lengthNs ? best : undefined;
}

/** A thread that seldom waits gives no reading of a late clock, but none is later than the least lag of its work. */
export function clockErrorOf(frames: GpuFrame[]): Nanoseconds {
  const lagNs = Math.min(...frames.map(leastLagOf));
  const { least, most } = CLOCK_ERROR_NS;
  return Number.isFinite(lagNs) ? Math.max(least, Math.min(lagNs, most)) : least;
}

const endsWithin = ({ delayNs, lengthNs }: Ending, { ns, share }: typeof PROMPT): boolean =>
  delayNs >= 0 && delayNs <= Math.min(ns, share * lengthNs);

export const isPrompt = (ending: Ending): boolean => endsWithin(ending, PROMPT);

/** @param endings Of those of `segments` that have one, in order of time. */
export function waitsForGpu(segments: TimeRange[], endings: Ending[]): boolean {
  const lengths = endings.map(({ lengthNs }) => lengthNs);
  const endingShare = Math.max(
    endings.length / segments.length,
    endings.length >= FEWEST_FOR_JITTER ? sumOf(lengths) / sumOf(segments.map(lengthOf)) : 0,
  );
  if (endingShare < LEAST_ENDING_SHARE || endings.length < 2) return false;
  if (mostly(endings, isPrompt)) return true;
  if (endings.length < FEWEST_FOR_JITTER) return false;
  const ratio = jitterOf(endings.map(({ delayNs }) => delayNs)) / jitterOf(lengths);
  if (mostly(endings, (ending) => endsWithin(ending, WAKING))) return ratio < JITTER_RATIO.woken;
  // Where the segments that end late are left out, the delays of the others seem steadier than they are.
  const isNeverEarly = endingShare >= MOSTLY && mostly(endings, ({ delayNs }) => delayNs >= 0);
  return ratio < (isNeverEarly ? JITTER_RATIO.neverEarly : JITTER_RATIO.anyOffset);
}

const mostly = (endings: Ending[], holds: (ending: Ending) => boolean): boolean =>
  endings.filter(holds).length >= MOSTLY * endings.length;

/** A weaker sign than `waitsForGpu`, which a limiter may give by chance: the thread is woken late, or polls. */
export function waitsLooselyForGpu(segments: TimeRange[], endings: Ending[]): boolean {
  if (endings.length < Math.max(FEWEST_FOR_JITTER, MOSTLY * segments.length)) return false;
  return isWokenLate(endings) || isPolling(segments, endings);
}

/** Where the GPU's work never varies, a wait shows only by ending at the same short time after it. */
const isWokenLate = (endings: Ending[]): boolean =>
  mostly(endings, (ending) => endsWithin(ending, LATE_WAKING)) &&
  deviationOf(endings.map(({ delayNs }) => delayNs)) <
    STEADY_DELAY_SHARE * medianOf(endings.map(({ lengthNs }) => lengthNs));

/** The interval of a poll hides how a wait varies. But where the GPU suddenly outlasts the wait before, it grows too, and work does not. */
function isPolling(segments: TimeRange[], endings: Ending[]): boolean {
  if (!mostly(endings, ({ delayNs }) => delayNs <= LONGEST_POLL_NS)) return false;
  const stepNs = SUDDEN_JITTERS * jitterOf(endings.map(({ lengthNs }) => lengthNs));
  const hasGrown = endings.slice(1).flatMap(({ lengthNs, delayNs }, at) => {
    const longNs = endings[at]!.lengthNs + stepNs;
    return lengthNs - delayNs > longNs ? lengthNs > longNs : [];
  });
  // A segment without an ending may have been outlasted by far.
  return hasGrown.filter(Boolean).length > (2 / 3) * (hasGrown.length + segments.length - endings.length);
}

/**
 * Whether a segment lasts the longer, the later the GPU is. A wait does, also when it goes on for work in no zone.
 * @param byRow One zone's longest segment in each frame that has one, in order.
 */
export function followsGpu(byRow: Map<number, TimeRange>, gpu: GpuFrames): boolean {
  const follows = (framesBack: number[], edge: keyof TimeRange): boolean => {
    for (const back of framesBack) {
      const pairs = withAwaitedFrames(byRow, gpu, back).map(({ segment, frame }) => ({
        lengthNs: lengthOf(segment),
        untilGpuNs: frame[edge] - segment.startNs,
      }));
      if (medianOf(pairs.map(({ lengthNs, untilGpuNs }) => lengthNs - untilGpuNs)) >= 0)
        return moveTogether(pairs.map(({ lengthNs, untilGpuNs }) => [lengthNs, untilGpuNs]));
    }
    return false;
  };
  // The start of a frame's own work follows the segment that submits it.
  return follows(FRAMES_BACK, 'endNs') || follows(FRAMES_BACK.slice(1), 'startNs');
}

/** Each segment with the GPU's frame `back` frames before its own, if that was all submitted when the segment began. */
export const withAwaitedFrames = (
  byRow: Map<number, TimeRange>,
  gpu: GpuFrames,
  back: number,
): { segment: TimeRange; frame: GpuFrame }[] =>
  [...byRow].flatMap(([row, segment]) => {
    const frame = row >= back ? gpu.of(row - back) : undefined;
    return frame?.busyNs && !isFedDuring(frame, segment) ? { segment, frame } : [];
  });

const isFedDuring = ({ completions }: GpuFrame, { startNs }: TimeRange): boolean =>
  completions.at(-1)!.submittedNs > startNs;

export function busyWithin(span: TimeRange, frames: GpuFrame[]): Nanoseconds {
  let busyNs = 0;
  for (const { busy } of frames) {
    let at = firstIndex(0, busy.length, (each) => busy[each]!.endNs > span.startNs);
    for (; at < busy.length && busy[at]!.startNs < span.endNs; at++) busyNs += overlapOf(busy[at]!, span);
  }
  return busyNs;
}
