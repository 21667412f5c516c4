/** A sample of a GPU track's zones, each with the time at which the CPU recorded it. */

import { ZoneFlag, type Nanoseconds } from '../../protocol/capture';
import { recordedTimes } from '../model/revise';
import { NONE, type Track } from '../model/trace';
import { MILLISECOND } from './measures';

const MOST_SAMPLES = 4096;
/** A drift shows in each of this many parts of the capture, and a hitch does not. */
const PARTS = 5;
/** Two healthy clocks stay within this of each other. */
export const WANDER_NS = 20 * MILLISECOND;

export interface Sample {
  submittedAt: Nanoseconds;
  /** From its begin to its end on the CPU. */
  recordingNs: Nanoseconds;
  start: Nanoseconds;
  /** NaN if the file has lost it. */
  end: Nanoseconds;
}

export const lagOf = ({ start, submittedAt }: Sample): Nanoseconds => start - submittedAt;

export const recordingSpan = (samples: Sample[]): Nanoseconds =>
  samples.at(-1)!.submittedAt - samples[0]!.submittedAt;

/** In order of submission. */
export function sampleZones(track: Track): Sample[] {
  const { zones, submits } = track;
  if (!submits) return [];
  const { start, end } = recordedTimes(track);
  // Times that turn impossible after valid ones come from a counter that wrapped.
  const beganValid = zones.flags.find((flags) => flags === 0 || flags === ZoneFlag.impossible) === 0;
  const wrappedAt = beganValid ? zones.flags.indexOf(ZoneFlag.impossible) : NONE;
  const validRows = wrappedAt === NONE ? zones.length : wrappedAt;
  const step = Math.ceil(validRows / MOST_SAMPLES);
  const samples: Sample[] = [];
  for (let zone = 0; zone < validRows; zone += step) {
    const submittedAt = submits.start[zone]!;
    if (Number.isNaN(start[zone]! - submittedAt)) continue;
    const recordingNs = submits.end[zone]! - submittedAt;
    samples.push({ submittedAt, recordingNs, start: start[zone]!, end: end[zone]! });
  }
  return samples.sort((a, b) => a.submittedAt - b.submittedAt);
}

/** None if there are too few samples. */
export function partsOf(samples: Sample[]): Sample[][] {
  if (samples.length < PARTS) return [];
  const border = (part: number): number => Math.floor((part * samples.length) / PARTS);
  return Array.from({ length: PARTS }, (_, part) => samples.slice(border(part), border(part + 1)));
}

/** The change from the first value to the last, if every step contributes to it. Otherwise 0. */
export function steadyChange(values: number[]): number {
  const change = (values.at(-1) ?? 0) - (values[0] ?? 0);
  const leastShare = 1 / (2 * PARTS);
  return values.slice(1).every((value, at) => (value - values[at]!) / change > leastShare) ? change : 0;
}

/** From the least value to the greatest. */
export const rangeOf = (values: number[]): number => Math.max(...values) - Math.min(...values);
