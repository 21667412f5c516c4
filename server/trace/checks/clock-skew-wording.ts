/** The messages of the clock-skew check. */

import type { Nanoseconds } from '../../protocol/capture';
import type { Track } from '../model/trace';
import type { Fault } from './check';
import { counted, duration, listed, quoted } from './wording';

export interface Offset {
  /** The median time from a zone's submission to its start. */
  lagNs: Nanoseconds;
  /** What to add to the track's times. */
  shiftNs: Nanoseconds;
}

export interface Drift {
  /** From the first zone to the last. */
  driftNs: Nanoseconds;
  /** The time that passes on the GPU's clock for each unit of the CPU's. */
  speed: number;
}

export type Skew = { offset: Offset; drift?: undefined } | { offset?: Offset; drift: Drift };

interface SkewedTrack {
  track: Track;
  skew: Skew;
  mayBePosted: boolean;
  /** How many of its sections are left out of the statistics as recorded, and how many after a shift. */
  excluded: number;
  beyondRepair: number;
}

/** @param shifted All tracks that the repair moves, since it is one switch for the whole capture. */
export function wordsFor(
  { track, skew: { offset, drift }, mayBePosted, excluded, beyondRepair }: SkewedTrack,
  shifted: Track[],
  isRepairOn: boolean,
): Omit<Fault, 'count' | 'zones'> {
  const clock = `The clock of ${quoted(track.name)}`;
  if (!offset) {
    return {
      severity: 'warning',
      message: `${clock} ${drifts(drift!)}.`,
      cause: "The context's timestamp period is wrong, or the two clocks run apart and are never calibrated.",
      effect: sentences(scaled(drift!), 'Zones move away from their frames.', leftOut(excluded)),
      advice: "Check the period against the device's, and use a calibrated context where the API has one.",
    };
  }

  const { lagNs, shiftNs } = offset;
  const lag = `${duration(Math.abs(lagNs))} ${lagNs < 0 ? 'before' : 'after'}`;
  const isShifted = shifted.includes(track);
  const repair = isShifted
    ? repairLabel(
        shiftNs,
        excluded - beyondRepair,
        shifted.filter((other) => other !== track),
      )
    : undefined;
  const moved =
    isRepairOn &&
    isShifted &&
    'The track is shifted so that the zones with the least delay start when they are submitted. That position is an estimate.';
  if (mayBePosted) {
    return {
      severity: 'info',
      message: `The zones of ${quoted(track.name)} start ${lag} they were recorded.`,
      cause:
        "The program sends its zones to the profiler after they have run, or else the GPU's clock is early.",
      effect: moved || 'Durations are correct. Each zone counts in the frame that recorded it.',
      advice:
        'No action is needed if zones are sent afterwards. If they are recorded with their commands, use the repair.',
      repair,
    };
  }

  const durations = drift ? scaled(drift) : excluded === 0 && 'Durations are correct.';
  const lost =
    beyondRepair > 0 &&
    `The file has no usable duration for ${counted(beyondRepair, 'section')}, and no shift brings it back.`;
  return {
    severity: 'warning',
    message: `${clock} starts zones ${lag} they were submitted${drift ? `, and ${drifts(drift)}` : ''}.`,
    cause: 'The context was made with a GPU time from another clock or moment, or the GPU reset its counter.',
    effect: moved
      ? sentences(moved, drift && scaled(drift), lost)
      : sentences(
          durations,
          isShifted && 'Zones are drawn beside the wrong CPU work.',
          leftOut(excluded),
          lost,
        ),
    advice:
      'Read the GPU time just as the context is made, and use a calibrated context where the API has one.',
    repair,
  };
}

function repairLabel(shiftNs: Nanoseconds, regained: number, others: Track[]): string {
  const actions = [`Shift the track ${duration(Math.abs(shiftNs))} ${shiftNs < 0 ? 'earlier' : 'later'}`];
  if (regained > 0) actions.push(`count ${counted(regained, 'more section')} in the statistics`);
  if (others.length > 0) actions.push(`shift ${listed(others.map(({ name }) => name))} too`);
  return new Intl.ListFormat('en-GB').format(actions);
}

const drifts = ({ driftNs }: Drift): string =>
  `drifts ${duration(Math.abs(driftNs))} ${driftNs < 0 ? 'behind' : 'ahead of'} the CPU's in the course of the capture`;

function scaled({ speed }: Drift): string {
  const round = (value: number): number => Number(value.toPrecision(2));
  if (speed <= 0) return 'Durations cannot be trusted.';
  const factor = Math.max(speed, 1 / speed);
  const by = factor < 2 ? `${round(100 * Math.abs(speed - 1))}%` : `${round(factor)} times`;
  return `Durations are about ${by} too ${speed > 1 ? 'long' : 'short'}.`;
}

const leftOut = (count: number): string | false =>
  count > 0 && `The statistics leave out ${counted(count, 'section')} before time zero.`;

const sentences = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join(' ');
