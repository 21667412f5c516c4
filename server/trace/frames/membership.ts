/** Which frame a zone belongs to: a CPU zone to the one in which it starts, GPU work to the one that submitted it. */

import { memoised } from '../../collections';
import type { Nanoseconds } from '../../protocol/capture';
import { firstIndex } from '../model/search';
import { type FrameSet, NONE, type Trace, type Track } from '../model/trace';
import { evenly, medianOf } from './medians';
import { zoneKeys } from './zone-keys';

/** No swap chain lets the CPU run further ahead. */
export const MOST_FRAMES_IN_FLIGHT = 8;
/** A pass that runs once a frame has this many sections for each frame that its track spans. */
const ONCE_A_FRAME = { least: 0.8, most: 1.1 };
/** A gap between GPU zones shows an empty queue only if it lasts this share of a frame. */
export const LEAST_IDLE_SHARE = 0.02;
const MOST_SAMPLES = 32;

/** For each zone, a time that lies in the frame to which it belongs. */
export const frameTimes = (track: Track): Float64Array => track.frameTimes ?? submitTimes(track);

export const frameTimeOf = (track: Track, zone: number): Nanoseconds => {
  const time = track.frameTimes?.[zone] ?? (track.kind === 'gpu' ? track.submits?.start[zone] : NaN) ?? NaN;
  return Number.isNaN(time) ? track.zones.start[zone]! : time;
};

/** Settles the frames of all GPU zones, once their times are final. */
export function assignToFrames(trace: Trace, set: FrameSet | undefined): void {
  for (const track of trace.tracks.filter(({ kind }) => kind === 'gpu')) {
    const isLinked = track.submits?.start.some((time) => !Number.isNaN(time));
    track.frameTimes = set && !isLinked ? timesByOrder(trace, track, set) : submitTimes(track);
  }
}

/** A zone that has no submission of its own goes with its first child that has one, or with its parent. */
function submitTimes({ kind, submits, zones }: Track): Float64Array {
  if (kind !== 'gpu' || !submits) return zones.start;
  if (!submits.start.includes(NaN)) return submits.start;
  const { start, parent, length } = zones;
  const times = submits.start.slice();
  for (let zone = length - 1; zone >= 0; zone--) {
    const above = parent[zone]!;
    if (above !== NONE && Number.isNaN(submits.start[above]) && !Number.isNaN(times[zone]))
      times[above] = times[zone]!;
  }
  for (let zone = 0; zone < length; zone++) {
    if (!Number.isNaN(times[zone])) continue;
    const submitted = submits.start[parent[zone]!] ?? NaN;
    times[zone] = Number.isNaN(submitted) ? start[zone]! : submitted;
  }
  return times;
}

/** The GPU runs frames in the order of the CPU, each after it has begun there. */
function timesByOrder(trace: Trace, track: Track, { frames }: FrameSet): Float64Array {
  const { start, parent } = track.zones;
  const rowAt = (time: Nanoseconds): number =>
    firstIndex(0, frames.length, (row) => frames.start[row]! > time) - 1;
  const starts = gpuFrameStarts(trace, track, rowAt(track.endNs) - Math.max(0, rowAt(track.startNs)) + 1);
  if (!starts) return start;

  const rows = starts.map(rowAt);
  const isOneToOne = rows.length === frames.length && rows.every((row, index) => row >= index);
  // Frames that were held up start together, and so must have come from earlier ones.
  for (let index = rows.length - 1; index >= 0; index--) {
    const latest = Math.min(rows[index]!, (rows[index + 1] ?? Infinity) - 1);
    rows[index] = isOneToOne ? index : Math.max(latest, rows[index]! - MOST_FRAMES_IN_FLIGHT);
  }
  const times = new Float64Array(start.length);
  for (let zone = 0; zone < start.length; zone++) {
    const index = firstIndex(0, starts.length, (each) => starts[each]! > start[zone]!) - 1;
    const row = rows[index] ?? NONE;
    const isInItsFrame = row < 0 || start[zone]! < frames.end[row]!;
    times[zone] = isInItsFrame ? start[zone]! : frames.start[row]!;
    if (parent[zone] !== NONE && track.zones.flags[parent[zone]!] === 0) times[zone] = times[parent[zone]!]!;
  }
  return times;
}

/** Where the GPU's frames begin, going by the first top-level zone that runs once a frame, if there is one. */
function gpuFrameStarts(trace: Trace, { zones }: Track, frameCount: number): number[] | undefined {
  const { start, end, site, parent, length } = zones;
  const keys = zoneKeys(trace);
  const top = new Uint32Array(length).map((_, zone) => zone).filter((zone) => parent[zone] === NONE);
  top.sort((a, b) => start[a]! - start[b]! || a - b);
  const placesByKey = new Map<number, number[]>();
  top.forEach((zone, place) => {
    const key = keys[site[zone]!]!;
    memoised(placesByKey, key, () => []).push(place);
  });
  const [least, most] = [Math.max(2, ONCE_A_FRAME.least * frameCount), ONCE_A_FRAME.most * frameCount + 1];
  const places = [...placesByKey.values()].find((each) => each.length >= least && each.length <= most);
  if (!places) return undefined;

  // That zone may not be a frame's first. The first follows the longest idle time, or else begins the track.
  const perFrame = Math.min(...places.slice(1, MOST_SAMPLES).map((place, index) => place - places[index]!));
  const sample = evenly(places.slice(1), MOST_SAMPLES);
  const idleNs = Array.from({ length: perFrame }, (_, back) =>
    medianOf(sample.map((place) => start[top[place - back]!]! - end[top[place - back - 1]!]! || 0)),
  );
  const longest = idleNs.reduce((best, ns, back) => (ns > idleNs[best]! ? back : best), 0);
  const frameNs = (start[top[places.at(-1)!]!]! - start[top[places[0]!]!]!) / (places.length - 1);
  const back = idleNs[longest]! > LEAST_IDLE_SHARE * frameNs ? longest : Math.min(places[0]!, perFrame - 1);
  return places.map((place, index) => start[top[Math.max(place - back, (places[index - 1] ?? -1) + 1)]!]!);
}
