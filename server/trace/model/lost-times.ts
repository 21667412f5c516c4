/**
 * For a timestamp that it never got, a profiler writes zero, the largest integer, or whatever was in memory.
 * Believed, one such time would make the capture last for years.
 */

import type { Nanoseconds } from '../../protocol/capture';
import type { LoggedTrack } from './logged-track';
import { Phase } from './pair-events';

const MICROSECOND = 1e3;
const SECOND = 1e9;
const HOUR = 3600 * SECOND;
const DAY = 24 * HOUR;
const YEAR = 365 * DAY;
/** No two clocks of one capture are this far apart: the furthest are one from 1970 and one from the last boot. */
const NO_CLOCK_NS = 100 * YEAR;
/** A capture may well start at zero, and a thread may then load for minutes before anything else is recorded. */
const LEAST_GAP_AFTER_ZERO_NS = { gpu: 10 * SECOND, cpu: HOUR, async: HOUR };
const TIMES_SPREAD = 1000;
/** More times than this share of a track are not strays, but another run or another clock. */
const MOST_STRAY_SHARE = 0.01;
const SAMPLES = 256;

export class LostTimes {
  private readonly middle: Nanoseconds;
  /** The interquartile range of the times. */
  private readonly spread: Nanoseconds;

  /** @param clockZero The logged time that the file writes as 0. */
  constructor(
    columns: Float64Array[],
    private readonly clockZero: Nanoseconds,
  ) {
    const times = sampleOf(columns).filter((time) => !this.isZero(time));
    const at = (share: number): Nanoseconds =>
      times[Math.round(share * (times.length - 1) - 0.25)] ?? clockZero;
    this.middle = at(0.5);
    this.spread = at(0.75) - at(0.25);
  }

  /** Whether a time outside the tracks is lost. There only zero and impossible values are taken for lost. */
  has(time: Nanoseconds, leastGapNs = HOUR): boolean {
    return this.isBeyond(time, this.isZero(time) ? leastGapNs : NO_CLOCK_NS);
  }

  /** Marks the events whose times are lost, and moves each beside its neighbour in the file. */
  mark(track: LoggedTrack): void {
    const { phase, start, end, isUntimed, length } = track.events.finish();
    const leastGapNs = LEAST_GAP_AFTER_ZERO_NS[track.heading.kind];
    const farOff: number[] = [];
    for (let row = 0; row < length; row++) {
      if (Math.abs(end[row]! - start[row]!) > YEAR) {
        isUntimed[row] = 1;
        end[row] = start[row]!;
      }
      if (this.isBeyond(start[row]!, leastGapNs)) farOff.push(row);
    }
    const strays = farOff.filter(
      (row) => !this.has(start[row]!, leastGapNs) && this.isBeyond(start[row]!, DAY),
    );
    const areFew = strays.length < length / 2 && strays.length <= Math.max(1, MOST_STRAY_SHARE * length);
    const lost = new Set([
      ...farOff.filter((row) => this.has(start[row]!, leastGapNs)),
      ...(areFew ? strays : []),
    ]);
    if (lost.size === 0) return;

    let now = start.find((_, row) => !lost.has(row)) ?? this.middle;
    for (let row = 0; row < length; row++) {
      if (lost.has(row)) {
        isUntimed[row] = 1;
        start[row] = now;
        if (phase[row] === Phase.zone) end[row] = now;
      } else now = end[row]! > start[row]! ? end[row]! : start[row]!;
    }
  }

  /** Allows a microsecond, since an annotation starts just before the kernel that it holds. */
  private isZero(time: Nanoseconds): boolean {
    return Math.abs(time - this.clockZero) <= MICROSECOND;
  }

  private isBeyond(time: Nanoseconds, leastNs: Nanoseconds): boolean {
    const distance = Math.abs(time - this.middle);
    return distance > leastNs && (distance > TIMES_SPREAD * this.spread || distance > NO_CLOCK_NS);
  }
}

/** Evenly from all columns, in order of time. */
function sampleOf(columns: Float64Array[]): Nanoseconds[] {
  const stride = Math.ceil(columns.reduce((sum, { length }) => sum + length, 0) / SAMPLES);
  const samples: Nanoseconds[] = [];
  let row = 0;
  for (const times of columns) {
    for (; row < times.length; row += stride) samples.push(times[row]!);
    row -= times.length;
  }
  return samples.sort((a, b) => a - b);
}
