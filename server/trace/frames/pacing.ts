/**
 * Tells by its timing that a thread waits for the display or a frame limiter: the wait ends at regular intervals,
 * however long the work before it took.
 */

import type { Nanoseconds, TimeRange } from '../../protocol/capture';
import { lengthOf } from './spans';
import {
  deviationOf,
  jitterOf,
  medianOf,
  moveTogether,
  serialCorrelationOf,
  slopeOf,
  spreadOf,
  sumOf,
} from './medians';

/** A share of the display's interval. */
export const VSYNC_TOLERANCE = 0.05;
/** A segment with a lower `Pacing.unsteadiness` shrinks and grows to keep the frame's time even. */
export const ABSORBING_UNSTEADINESS = 0.6;
const FEWEST_PERIODS = 8;
/**
 * Over this many frames, the jitter of an unpaced loop adds up to four times that of one frame. It is prime, so that
 * work which alternates does not line up with it.
 */
const LONG_SPAN = 17;
const FEWEST_LONG_SPANS = 20;
const MOST_LOCKED_GROWTH = 2;
/**
 * Under vsync a long period is followed by a short one, so periods correlate negatively. At an unusual rate, the
 * correlation must also be this many standard errors from zero.
 */
const REBOUND = { correlation: -0.2, errors: 3.5 };
/** Less is the rounding of timestamps. */
const LEAST_JITTER_NS = 1000;
/** A period further than this share from the usual one has missed its vsync. */
const ON_TIME_SHARE = 0.25;
/** Of periods that are long and short by turns, one that is off their mean by a greater share has missed its vsync. */
const WIDEST_TURN = 0.7;
const COMMON_RATES_HZ = [20, 24, 25, 30, 40, 45, 48, 50, 60, 72, 75, 80, 90, 100, 120, 144, 165, 240, 360];
const RATE_TOLERANCE = 0.01;
/** A limiter that sleeps from the start of the frame oversleeps by up to this. */
const OVERSLEEP_NS = 200_000;
/** By what share a period may vary, and still count as a common rate or as a whole number of milliseconds. */
const STEADY = { rate: 0.02, milliseconds: 0.003 };
const MILLISECOND = 1e6;
/** A share of the period. */
const LEAST_DRIFT = 0.05;
/** Work ends later by all that it grows. A wait that is woken late does so by half, since it also starts late next time. */
const LEAST_WORK_SLOPE = 0.75;
/**
 * For frames that miss vsync: how near to a whole number of intervals a period must be, what share of periods must be
 * that near, and how many must differ from the usual number.
 */
const SKIPPING = { tolerance: 0.05, onGrid: 0.9, uneven: 0.05, fewestUneven: 3, mostIntervals: 4 };

/** A rhythm repeats within `frames`, and leaves at most this share of its swing to other causes. */
const RHYTHM = { frames: 6, fewestFrames: 30, mostLeft: 0.4 };

export interface Pacing {
  periodNs: Nanoseconds;
  /** The median distance from that period. */
  deviationNs: Nanoseconds;
  /**
   * The jitter of the time between the segment's ends, over the jitter of its length. Only a wait can have less than
   * 1, because it shrinks as the rest of the frame grows.
   */
  unsteadiness: number;
  /** Whether its ends keep to a fixed grid, as under vsync, so that their jitter does not add up. */
  isLocked: boolean;
  /** Whether the period is one that a program would ask for, such as 60 Hz or 10 ms. */
  isRound: boolean;
}

/** @param byRow One zone's longest segment in each frame that has one, in order. */
export function pacingOf(byRow: Map<number, TimeRange>): Pacing | undefined {
  const periodBefore = (row: number): Nanoseconds =>
    (byRow.get(row)?.endNs ?? NaN) - (byRow.get(row - 1)?.endNs ?? NaN);
  const rows = [...byRow.keys()].filter((row) => byRow.has(row - 1));
  if (rows.length < FEWEST_PERIODS) return undefined;
  const skippedNs = vsyncIntervalOf(rows.map(periodBefore));
  // Without the intervals that it skipped, a period tells only how late its end was.
  const periods = skippedNs
    ? rows.map(periodBefore).map((ns) => ns - (Math.round(ns / skippedNs) - 1) * skippedNs)
    : withoutRhythm(rows, periodBefore);
  const beatNs = beatOf(periods);
  const [periodNs, deviationNs] = [beatNs ?? medianOf(periods), deviationOf(periods)];
  const onTimeNs = (beatNs ? WIDEST_TURN : ON_TIME_SHARE) * periodNs;

  const longSpans: Nanoseconds[] = [];
  let onTime = 0;
  for (const [at, row] of rows.entries()) {
    if (rows[at - 1] !== row - 1) onTime = 0;
    onTime = Math.abs(periods[at]! - periodNs) <= onTimeNs ? onTime + 1 : 0;
    if (onTime >= LONG_SPAN) longSpans.push(sumOf(periods.slice(at + 1 - LONG_SPAN, at + 1)));
  }
  const isRound =
    (isCommonRate(periodNs) && deviationNs <= STEADY.rate * periodNs) ||
    (periodNs % MILLISECOND <= OVERSLEEP_NS && deviationNs <= STEADY.milliseconds * periodNs);
  const byChance = isRound ? 0 : -REBOUND.errors / Math.sqrt(periods.length);
  const lengthIn = (row: number): Nanoseconds => lengthOf(byRow.get(row)!);
  const lengths = skippedNs ? rows.map(lengthIn) : withoutRhythm(rows, lengthIn);
  const mayWait = (): boolean => !endsLaterAsItGrows(byRow, periodNs, skippedNs !== undefined);
  // Where vsync is missed, a wait shrinks by even steps, which jitter does not count.
  const lengthJitterNs = Math.max(jitterOf(lengths), skippedNs && mayWait() ? deviationOf(lengths) : 0);
  // At a round rate, a wait also shows by making up for work that changes with the scene.
  const makesUp = isRound && spreadOf(lengths) > LEAST_DRIFT * periodNs && mayWait();
  const drift = makesUp ? spreadOf(periods) / spreadOf(lengths) : Infinity;
  return {
    periodNs,
    deviationNs,
    unsteadiness:
      lengthJitterNs < LEAST_JITTER_NS ? Infinity : Math.min(jitterOf(periods) / lengthJitterNs, drift),
    isLocked:
      skippedNs !== undefined ||
      (longSpans.length >= FEWEST_LONG_SPANS &&
        deviationOf(longSpans) <= MOST_LOCKED_GROWTH * deviationNs &&
        serialCorrelationOf(periods) < Math.min(REBOUND.correlation, byChance)),
    isRound,
  };
}

/**
 * Behind a limiter, the ends of work that changes with the scene are a period apart too. But they move off the beat by as
 * much as the work grows, while a wait that changes its length moves its start.
 */
function endsLaterAsItGrows(byRow: Map<number, TimeRange>, periodNs: Nanoseconds, skips: boolean): boolean {
  const offBeat = (ns: Nanoseconds): Nanoseconds => (skips ? ns - Math.round(ns / periodNs) * periodNs : ns);
  return [1, LONG_SPAN].some((frames) => {
    const changes = [...byRow].flatMap(([row, segment]): [number, number][] => {
      const earlier = byRow.get(row - frames);
      if (!earlier) return [];
      const lateNs = segment.endNs - earlier.endNs - frames * periodNs;
      return [[offBeat(lateNs), offBeat(lengthOf(segment) - lengthOf(earlier))]];
    });
    return slopeOf(changes) > LEAST_WORK_SLOPE;
  });
}

/** Whether a segment shrinks as the time before it grows. That shows also where a coarse timer ends it at uneven times. */
export const fillsUpFrame = (byRow: Map<number, TimeRange>): boolean =>
  moveTogether(
    [...byRow].flatMap(([row, segment]): [number, number][] => {
      const previous = byRow.get(row - 1);
      return previous ? [[lengthOf(segment), previous.endNs - segment.startNs]] : [];
    }),
  );

/**
 * The period behind consecutive ones that are long and short by turns, as they often are under vsync though none misses it.
 * Their median would be one or the other.
 */
export function beatOf(periods: Nanoseconds[]): Nanoseconds | undefined {
  const pairs = periods.slice(1).map((ns, at) => (ns + periods[at]!) / 2);
  const takeTurns =
    pairs.length >= FEWEST_PERIODS && spreadOf(pairs) < spreadOf(periods) / 2 && !vsyncIntervalOf(periods);
  if (!takeTurns) return undefined;
  const roughNs = medianOf(pairs);
  const isOnTime = (ns = roughNs): boolean => Math.abs(ns / roughNs - 1) < WIDEST_TURN;
  // The period after a late one is short, since it catches up.
  const onTime = periods.filter((ns, at) => isOnTime(ns) && isOnTime(periods[at - 1]));
  return sumOf(onTime) / onTime.length;
}

/** Work that runs in every second or third frame, as a fixed time step does, keeps a beat though nothing waits. */
function withoutRhythm(rows: number[], timeOf: (row: number) => Nanoseconds): Nanoseconds[] {
  const times = rows.map(timeOf);
  if (rows.length < RHYTHM.fewestFrames) return times;
  const usual = Array.from({ length: RHYTHM.frames }, (_, phase) =>
    medianOf(times.filter((_, at) => rows[at]! % RHYTHM.frames === phase)),
  );
  const even = times.map((ns, at) => ns - usual[rows[at]! % RHYTHM.frames]! + sumOf(usual) / usual.length);
  return deviationOf(even) < RHYTHM.mostLeft * (Math.max(...usual) - Math.min(...usual)) ? even : times;
}

/**
 * The display's interval, if the periods are whole multiples of one and not all the same multiple, as when frames
 * miss vsync.
 */
function vsyncIntervalOf(periods: Nanoseconds[]): Nanoseconds | undefined {
  if (periods.length < FEWEST_LONG_SPANS) return undefined;
  const usualNs = periods.toSorted((a, b) => a - b)[periods.length >> 1]!;
  for (let usualIntervals = 1; usualIntervals <= SKIPPING.mostIntervals; usualIntervals++) {
    const onGrid = periods
      .map((ns) => ({ ns, intervals: Math.round((usualIntervals * ns) / usualNs) }))
      .filter(
        ({ ns, intervals }) => Math.abs((usualIntervals * ns) / usualNs - intervals) <= SKIPPING.tolerance,
      );
    if (onGrid.length < SKIPPING.onGrid * periods.length) continue;
    const uneven = onGrid.filter(({ intervals }) => intervals !== usualIntervals);
    if (uneven.length >= Math.max(SKIPPING.uneven * periods.length, SKIPPING.fewestUneven))
      return sumOf(onGrid.map(({ ns }) => ns)) / sumOf(onGrid.map(({ intervals }) => intervals));
  }
  return undefined;
}

export const isCommonRate = (periodNs: Nanoseconds): boolean =>
  COMMON_RATES_HZ.map((hz) => periodNs - 1e9 / hz).some(
    (lateNs) =>
      lateNs >= -RATE_TOLERANCE * periodNs && lateNs <= Math.max(RATE_TOLERANCE * periodNs, OVERSLEEP_NS),
  );
