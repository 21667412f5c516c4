/** Tells by its timing that a thread waits for the display or a limiter: the wait ends on a beat, whatever came before. */

import type { Nanoseconds, TimeRange } from '../../protocol/capture';
import { lengthOf } from './spans';
import { deviationOf, jitterOf, medianOf, serialCorrelationOf, sumOf } from './medians';

const FEWEST_PERIODS = 8;
/** Over this many frames, free-running jitter adds up to four times that of one. A prime, to miss work that alternates. */
const LONG_SPAN = 17;
const FEWEST_LONG_SPANS = 20;
const MOST_LOCKED_GROWTH = 2;
/** On a grid a long period is followed by a short one. At an odd rate, that must be this many standard errors clear. */
const REBOUND = { correlation: -0.2, errors: 3.5 };
/** Less is the rounding of timestamps. */
const LEAST_JITTER_NS = 1000;
/** A period further than this share from the usual one has missed its beat. */
const ON_TIME_SHARE = 0.25;
const COMMON_RATES_HZ = [20, 24, 25, 30, 40, 45, 48, 50, 60, 72, 75, 80, 90, 100, 120, 144, 165, 240, 360];
const RATE_TOLERANCE = 0.01;
/** A limiter that sleeps from the start of the frame oversleeps by up to this. */
const OVERSLEEP_NS = 200_000;
/** Of the period: how steady it must be to count as a common rate, and as a number of milliseconds. */
const STEADY = { rate: 0.02, milliseconds: 0.003 };
const MILLISECOND = 1e6;
/** Periods that skip intervals: how near a whole number of them each is, how many are, and how many differ from the usual. */
const SKIPPING = { tolerance: 0.05, onGrid: 0.9, uneven: 0.05, fewestUneven: 3, mostIntervals: 4 };

export interface Pacing {
  periodNs: Nanoseconds;
  /**
   * How much the time between its ends varies, over how much its length does. Work cannot have less than 1: only a
   * wait shrinks as the rest of the frame grows.
   */
  unsteadiness: number;
  /** Its ends keep to a grid, as a display's do, so that their jitter does not add up. */
  isLocked: boolean;
  /** The period is one that a program would ask for. */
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
  const periods = rows
    .map(periodBefore)
    .map((ns) => (skippedNs ? ns - (Math.round(ns / skippedNs) - 1) * skippedNs : ns));
  const [periodNs, deviationNs] = [medianOf(periods), deviationOf(periods)];

  const longSpans: Nanoseconds[] = [];
  let onTime = 0;
  for (const row of byRow.keys()) {
    onTime = Math.abs(periodBefore(row) - periodNs) <= ON_TIME_SHARE * periodNs ? onTime + 1 : 0;
    if (onTime >= LONG_SPAN) longSpans.push(byRow.get(row)!.endNs - byRow.get(row - LONG_SPAN)!.endNs);
  }
  const isRound =
    (isCommonRate(periodNs) && deviationNs <= STEADY.rate * periodNs) ||
    (periodNs % MILLISECOND <= OVERSLEEP_NS && deviationNs <= STEADY.milliseconds * periodNs);
  const byChance = isRound ? 0 : -REBOUND.errors / Math.sqrt(periods.length);
  const lengths = rows.map((row) => lengthOf(byRow.get(row)!));
  // Between skipped intervals a wait shrinks by even steps, which jitter does not count.
  const lengthJitterNs = Math.max(jitterOf(lengths), skippedNs ? deviationOf(lengths) : 0);
  return {
    periodNs,
    unsteadiness: lengthJitterNs < LEAST_JITTER_NS ? Infinity : jitterOf(periods) / lengthJitterNs,
    isLocked:
      skippedNs !== undefined ||
      (longSpans.length >= FEWEST_LONG_SPANS &&
        deviationOf(longSpans) <= MOST_LOCKED_GROWTH * deviationNs &&
        serialCorrelationOf(periods) < Math.min(REBOUND.correlation, byChance)),
    isRound,
  };
}

/** The beat, if the periods are whole numbers of one and not all the same number, as when frames miss vsync. */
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
