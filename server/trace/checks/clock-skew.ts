/** Judged by the lag: the time from a zone's submission to its start on the GPU. */

import { ZoneFlag, type Nanoseconds } from '../../protocol/capture';
import { recordedTimes, retime, revise } from '../model/revise';
import { NONE, type Trace, type Track } from '../model/trace';
import { median, percentiles } from '../queries/percentile';
import type { Check, Fault } from './check';
import { gpuTracks, MILLISECOND, SECOND, typicalFrameNs } from './measures';
import { duration, faultOf, quoted } from './wording';

const MOST_SAMPLES = 4096;
/** Clocks that were matched once, and never calibrated, disagree by this much. */
const EARLY_TOLERANCE_NS = MILLISECOND;
/** Within this, a clock is early only if it is so from the first zone to the last. */
const WANDER_NS = 20 * MILLISECOND;
/** No swap chain lets the CPU run this many frames ahead. */
const FAR_FRAMES = 20;
const LEAST_FAR_NS = 250 * MILLISECOND;
/** A queue of compute launches can hold seconds of work. */
const FAR_WITHOUT_FRAMES_NS = 10 * SECOND;
/** The lags that stand for an empty queue. */
const PROMPT_PERCENTILE = 5;
/** A drift shows in each of this many parts of the capture, and a hitch does not. */
const PARTS = 5;
const DRIFT_FRAMES = 4;
const DRIFT_WITHOUT_FRAMES_NS = 100 * MILLISECOND;
const DWARFING_RATIO = 20;
/** A backlog also grows, but it keeps the GPU at least this busy. */
const BUSY_SHARE = 0.5;

interface Skew {
  what: string;
  /** What to add to the track's times. A drift has no such figure. */
  shiftNs?: Nanoseconds;
}

export const clockSkew: Check = {
  id: 'clock-skew',

  run(trace, { isRepairOn, blame }) {
    const frameNs = typicalFrameNs(trace);
    const shifts = new Map<Track, Nanoseconds>();
    const faults = gpuTracks(trace).flatMap(([index, track]) => {
      const skew = skewOf(trace, track, frameNs);
      if (!skew) return [];
      if (skew.shiftNs !== undefined) shifts.set(track, skew.shiftNs);
      const skewed = blame.culprits();
      track.zones.flags.forEach((flags, zone) => {
        if (flags === 0 || flags === ZoneFlag.impossible) skewed.add(index, zone);
      });
      return faultOf(skewed, wordsFor(track, skew, isRepairOn));
    });
    if (isRepairOn && shifts.size > 0) revise(trace, () => shifts.forEach(shift));
    return faults;
  },
};

function skewOf(trace: Trace, track: Track, frameNs: Nanoseconds | undefined): Skew | undefined {
  const { lags, spanNs } = sampleLags(track);
  if (lags.length === 0) return undefined;
  const [promptNs, medianNs, slowNs] = percentiles(lags.slice(), [
    PROMPT_PERCENTILE,
    50,
    100 - PROMPT_PERCENTILE,
  ]);
  const farNs = frameNs ? Math.max(LEAST_FAR_NS, FAR_FRAMES * frameNs) : FAR_WITHOUT_FRAMES_NS;

  const parts = mediansOfParts(lags);
  const driftNs = steadyChange(parts);
  const isLosing = driftNs < -WANDER_NS && parts.at(-1)! < -WANDER_NS;
  const isGaining =
    driftNs > (frameNs ? DRIFT_FRAMES * frameNs : DRIFT_WITHOUT_FRAMES_NS) &&
    ((frameNs !== undefined && driftNs > farNs) || !isGpuBusyDuring(trace, track));
  // An offset that dwarfs the drift is the fault to name, and it can be repaired.
  const isOffset = Math.abs(parts[0] ?? medianNs) > DWARFING_RATIO * Math.abs(driftNs);
  if ((isLosing || isGaining) && !isOffset) {
    const direction = isLosing ? 'behind' : 'ahead of';
    return {
      what: `drifts ${duration(Math.abs(driftNs))} ${direction} the CPU's in the course of the capture`,
    };
  }
  if (medianNs < -WANDER_NS || slowNs < -EARLY_TOLERANCE_NS) {
    return { what: `starts zones ${duration(-medianNs)} before they were submitted`, shiftNs: -promptNs };
  }
  // Work that was all submitted within one hitch may all have waited for it.
  if (promptNs > (spanNs > farNs ? farNs : FAR_WITHOUT_FRAMES_NS)) {
    return { what: `starts zones ${duration(medianNs)} after they were submitted`, shiftNs: -promptNs };
  }
  return undefined;
}

/** In order of submission, with the time from the first submission to the last. */
function sampleLags(track: Track): { lags: Float64Array; spanNs: Nanoseconds } {
  const { zones, submits } = track;
  if (!submits) return { lags: new Float64Array(), spanNs: 0 };
  const { start } = recordedTimes(track);
  // Times that turn impossible after a sound beginning are a counter that wrapped.
  const beganSoundly = zones.flags.find((flags) => flags === 0 || flags === ZoneFlag.impossible) === 0;
  const wrappedAt = beganSoundly ? zones.flags.indexOf(ZoneFlag.impossible) : NONE;
  const soundRows = wrappedAt === NONE ? zones.length : wrappedAt;
  const step = Math.ceil(soundRows / MOST_SAMPLES);
  const rows: number[] = [];
  for (let zone = 0; zone < soundRows; zone += step) {
    if (!Number.isNaN(start[zone]! - submits.start[zone]!)) rows.push(zone);
  }
  rows.sort((a, b) => submits.start[a]! - submits.start[b]!);
  const submitted = rows.map((zone) => submits.start[zone]!);
  return {
    lags: Float64Array.from(rows, (zone, at) => start[zone]! - submitted[at]!),
    spanNs: (submitted.at(-1) ?? 0) - (submitted[0] ?? 0),
  };
}

function mediansOfParts(lags: Float64Array): number[] {
  if (lags.length < PARTS) return [];
  const border = (part: number): number => Math.floor((part * lags.length) / PARTS);
  return Array.from({ length: PARTS }, (_, part) => median(lags.slice(border(part), border(part + 1))));
}

/** From the first value to the last if every step goes a fair part of that way, and else 0. */
function steadyChange(values: number[]): number {
  const change = (values.at(-1) ?? 0) - (values[0] ?? 0);
  const leastShare = 1 / (2 * PARTS);
  return values.slice(1).every((value, at) => (value - values[at]!) / change > leastShare) ? change : 0;
}

/** Any queue counts, since this one may be waiting for another. */
function isGpuBusyDuring(trace: Trace, { startNs, endNs }: Track): boolean {
  let busyNs = 0;
  for (const [, { zones }] of gpuTracks(trace)) {
    const { start, end, parent, flags, length } = zones;
    for (let zone = 0; zone < length; zone++) {
      if (parent[zone] !== NONE || flags[zone] !== 0) continue;
      busyNs += Math.max(0, Math.min(end[zone]!, endNs) - Math.max(start[zone]!, startNs));
    }
  }
  return busyNs > BUSY_SHARE * (endNs - startNs);
}

function shift(byNs: Nanoseconds, { zones }: Track): void {
  for (let zone = 0; zone < zones.length; zone++) {
    retime(zones, zone, zones.start[zone]! + byNs, zones.end[zone]! + byNs);
  }
}

function wordsFor(
  { name }: Track,
  { what, shiftNs }: Skew,
  isRepairOn: boolean,
): Omit<Fault, 'count' | 'zones'> {
  const message = `The clock of ${quoted(name)} ${what}.`;
  if (shiftNs === undefined) {
    return {
      severity: 'warning',
      message,
      cause: "The context's timestamp period is wrong, or the two clocks run apart and are never calibrated.",
      effect: 'Durations are off by the same ratio as the clock, and zones move away from their frames.',
      advice: "Check the period against the device's, and use a calibrated context where the API has one.",
    };
  }
  return {
    severity: 'warning',
    message,
    cause: 'The context was made with a GPU time from another clock or moment, or the GPU reset its counter.',
    effect: isRepairOn
      ? 'The track is shifted so that its promptest zones start as they are submitted. That place is an estimate.'
      : 'Durations hold, but zones stand beside the wrong CPU work. Those before time zero are left out of the statistics.',
    advice:
      'Read the GPU time just as the context is made, and use a calibrated context where the API has one.',
    repair: `Shift the track ${duration(Math.abs(shiftNs))} ${shiftNs < 0 ? 'earlier' : 'later'}`,
  };
}
