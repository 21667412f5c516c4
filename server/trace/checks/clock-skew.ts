/**
 * Reports a GPU clock that is offset from the CPU's, or drifts from it. It goes by each zone's lag, which is the time
 * from its submission to its start on the GPU.
 */

import { ZoneFlag, type Nanoseconds } from '../../protocol/capture';
import { isGpuBusyDuring, mayHaveBacklog } from '../frames/backlog';
import { median, percentiles } from '../model/percentile';
import { recordedTimes, retime, revise, type Times } from '../model/revise';
import type { Trace, Track } from '../model/trace';
import type { Check } from './check';
import { type Drift, type Offset, type Skew, wordsFor } from './clock-skew-wording';
import {
  lagOf,
  partsOf,
  rangeOf,
  recordingSpan,
  type Sample,
  sampleZones,
  steadyChange,
  WANDER_NS,
} from './lags';
import { gpuTracks, MILLISECOND, SECOND, typicalFrameNs } from './measures';
import { arePosted } from './posted-zones';
import { faultOf, listed } from './wording';

/** Clocks that were matched once, and never calibrated, disagree by this much. */
const EARLY_TOLERANCE_NS = MILLISECOND;
/** No swap chain lets the CPU run this many frames ahead. */
const FAR_FRAMES = 20;
const LEAST_FAR_NS = 250 * MILLISECOND;
/** A queue of compute launches can hold seconds of work. */
const FAR_WITHOUT_FRAMES_NS = 10 * SECOND;
/** The lag at this percentile is taken for that of an empty queue. */
const PROMPT_PERCENTILE = 5;
const DRIFT_FRAMES = 4;
const DRIFT_WITHOUT_FRAMES_NS = 100 * MILLISECOND;
const DWARFING_RATIO = 20;

export const clockSkew: Check = {
  id: 'clock-skew',

  run(trace, { isRepairOn, blame }) {
    const frameNs = typicalFrameNs(trace);
    const postedTracks: Track[] = [];
    const skews = gpuTracks(trace).flatMap(([index, track]) => {
      const samples = sampleZones(track);
      const posted = trace.notes.allowsPostedZones ? arePosted(samples, frameNs) : 'no';
      if (posted === 'yes') postedTracks.push(track);
      const skew = posted === 'yes' ? undefined : skewOf(trace, track, samples, frameNs);
      return skew ? [{ index, track, skew, mayBePosted: posted === 'perhaps' }] : [];
    });
    forgetSubmits(trace, postedTracks);

    const blamed = skews.map(({ index, track, skew, mayBePosted }) => {
      const [faultyZones, times] = [blame.faultyZones(), recordedTimes(track)];
      const shiftNs = skew.offset?.shiftNs;
      const counts = { excluded: 0, beyondRepair: 0 };
      track.zones.flags.forEach((flags, zone) => {
        const isBeforeZero = flags === ZoneFlag.impossible && times.start[zone]! < 0;
        if ((flags !== 0 && !isBeforeZero) || blame.has(index, zone)) return;
        faultyZones.add(index, zone);
        if (isBeforeZero) counts.excluded++;
        if (shiftNs !== undefined && !isValidAfter(shiftNs, times, zone)) counts.beyondRepair++;
      });
      const isShifted = shiftNs !== undefined && counts.beyondRepair < faultyZones.count;
      return { track, skew, mayBePosted, faultyZones, ...counts, isShifted };
    });
    const shifted = blamed.filter(({ isShifted }) => isShifted);
    if (isRepairOn && shifted.length > 0)
      revise(trace, () => shifted.forEach(({ track, skew }) => shift(track, skew.offset!.shiftNs)));
    const shiftedTracks = shifted.map(({ track }) => track);
    return blamed.flatMap((each) => faultOf(each.faultyZones, wordsFor(each, shiftedTracks, isRepairOn)));
  },
};

/** Drops the CPU times of zones that were posted late, or their work would count in the frame that posted it. */
function forgetSubmits({ notes }: Trace, tracks: Track[]): void {
  if (tracks.length === 0) return;
  for (const track of tracks) track.submits = undefined;
  notes.remarks.push(
    `The zones of ${listed(tracks.map(({ name }) => name))} were sent to the profiler after they had run. ` +
      "They are placed by their GPU times alone, which cannot be checked against the CPU's clock.",
  );
}

function skewOf(
  trace: Trace,
  track: Track,
  samples: Sample[],
  frameNs: Nanoseconds | undefined,
): Skew | undefined {
  if (samples.length === 0) return undefined;
  const isAnyLate = samples.some((sample) => lagOf(sample) > LEAST_FAR_NS / 2);
  const isBoundByFrames = !!frameNs && !(isAnyLate && mayHaveBacklog(trace, track));
  const farNs = isBoundByFrames ? Math.max(LEAST_FAR_NS, FAR_FRAMES * frameNs) : FAR_WITHOUT_FRAMES_NS;
  const spanNs = recordingSpan(samples);
  // Work that was all submitted within one hitch may all have waited for it.
  const offset = offsetOf(samples, spanNs > farNs ? farNs : FAR_WITHOUT_FRAMES_NS);

  // Zones that were all recorded in one burst give no rate of the CPU's clock to compare with.
  if (spanNs < WANDER_NS) return offset && { offset };

  const parts = partsOf(samples);
  const lags = parts.map((part) => median(Float64Array.from(part, lagOf)));
  const times = parts.map((part) => median(Float64Array.from(part, ({ submittedAt }) => submittedAt)));
  const rate = steadyChange(lags) / rangeOf(times);
  // The medians stand in the middle of their parts, so the rate is carried on to the first and last zones.
  const driftNs = Math.sign(rate) * Math.min(Math.abs(rate) * spanNs, rangeOf(samples.map(lagOf)));
  const isLosing = driftNs < -WANDER_NS && lags.at(-1)! < -WANDER_NS;
  const isGaining =
    driftNs > (frameNs ? DRIFT_FRAMES * frameNs : DRIFT_WITHOUT_FRAMES_NS) &&
    ((isBoundByFrames && driftNs > farNs) || !isGpuBusyDuring(trace, track));
  if (!Number.isFinite(rate) || !(isLosing || isGaining)) return offset && { offset };

  const drift: Drift = { driftNs, speed: 1 + rate };
  // An offset that dwarfs the drift is the fault to name first, and it can be repaired.
  return Math.abs(lags[0]!) > DWARFING_RATIO * Math.abs(driftNs) ? { offset, drift } : { drift };
}

function offsetOf(samples: Sample[], mostLagNs: Nanoseconds): Offset | undefined {
  const [promptNs, lagNs, slowNs] = percentiles(Float64Array.from(samples, lagOf), [
    PROMPT_PERCENTILE,
    50,
    100 - PROMPT_PERCENTILE,
  ]);
  const isOff = lagNs < -WANDER_NS || slowNs < -EARLY_TOLERANCE_NS || promptNs > mostLagNs;
  if (!isOff) return undefined;
  // The shift must not put the first zones before time zero, where they would not count.
  const alike = samples.filter((sample) => Math.abs(lagOf(sample) - promptNs) <= Math.abs(promptNs) / 2);
  return { lagNs, shiftNs: -Math.min(promptNs, ...alike.map(({ start }) => start)) };
}

/** Tracy writes a zone's end over a start that is negative, so no shift gives that zone a duration. */
const isValidAfter = (shiftNs: Nanoseconds, { start, end }: Times, zone: number): boolean =>
  start[zone]! + shiftNs >= 0 && end[zone]! >= start[zone]!;

function shift({ zones }: Track, byNs: Nanoseconds): void {
  const { start, end, flags, length } = zones;
  for (let zone = 0; zone < length; zone++) {
    const isRegained = start[zone]! < 0 && isValidAfter(byNs, zones, zone);
    const keptFlags = isRegained ? 0 : flags[zone]!;
    retime(zones, zone, start[zone]! + byNs, end[zone]! + byNs);
    // A zone that was suspect for another reason stays so.
    if (keptFlags !== 0) flags[zone] = keptFlags;
  }
}
