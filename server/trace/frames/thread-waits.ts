/** Tells by its timing that a thread waits for another: the wait ends as soon as the other has finished something. */

import { memoised } from '../../collections';
import type { Nanoseconds, TimeRange } from '../../protocol/capture';
import { NONE, type Trace, type Zones } from '../model/trace';
import { firstZoneFrom, lengthOf, zonesAround } from './spans';
import { evenly, jitterOf } from './medians';
import { zoneKeys } from './zone-keys';

/** How soon a thread is woken: this time, or this share of its wait if that is more. */
const WAKING = { ns: 200_000, share: 0.03 };
/** A thread that has run out of work may take this many times as long to say so, as PyTorch's for the backward pass does. */
const WINDING_UP = 3;
/** A thread that begins nothing for this share of the wait has run out of work. */
const LEAST_REST_SHARE = 0.1;
/** Takes the place of a zone's key where the other thread has run out of work. */
const RAN_OUT = -2;
const LEAST_ENDING_SHARE = 0.7;
const FEWEST_SEGMENTS = 4;
const MOST_SEGMENTS = 48;
const MOST_LAST_ZONES = 16;
/**
 * Among many busy threads, some zone always ends. Trying these earlier points of a segment shows how often that
 * happens by chance.
 */
const CONTROL_SHARES = [0.6, 0.8];
const MOST_CHANCE_RATIO = 0.3;
/** A wait's length varies more than the delay from the other thread's end to its own. Work's does not. */
const MOST_JITTER_RATIO = { prompt: 0.85, late: 0.3 };

interface Finish {
  track: number;
  delayNs: Nanoseconds;
  lengthNs: Nanoseconds;
  /** Whether the delay is no more than it takes to wake a thread. */
  isPrompt: boolean;
}

/** The track of the thread that these segments of `track` most often wait for, or `NONE` if they do not wait. */
export function awaitedThread(trace: Trace, track: number, all: TimeRange[]): number {
  const segments = evenly(all, MOST_SEGMENTS);
  if (segments.length < FEWEST_SEGMENTS) return NONE;
  const controls = CONTROL_SHARES.flatMap((share) =>
    segments.map((segment) => ({ ...segment, endNs: segment.startNs + share * lengthOf(segment) })),
  );
  let byChance: Map<number, Finish[]> | undefined;
  for (const [key, finishes] of finishesByZone(trace, track, segments)) {
    if (finishes.length < LEAST_ENDING_SHARE * segments.length) continue;
    const [delays, lengths] = [
      finishes.map(({ delayNs }) => delayNs),
      finishes.map(({ lengthNs }) => lengthNs),
    ];
    const isPrompt =
      finishes.filter((finish) => finish.isPrompt).length >= LEAST_ENDING_SHARE * segments.length;
    if (jitterOf(delays) > MOST_JITTER_RATIO[isPrompt ? 'prompt' : 'late'] * jitterOf(lengths)) continue;
    byChance ??= finishesByZone(trace, track, controls);
    if ((byChance.get(key)?.length ?? 0) / CONTROL_SHARES.length > MOST_CHANCE_RATIO * finishes.length)
      continue;
    const countOf = (finish: Finish): number => finishes.filter((each) => each.track === finish.track).length;
    return finishes.reduce((most, finish) => (countOf(finish) > countOf(most) ? finish : most)).track;
  }
  return NONE;
}

/** The tracks that finish something just before a wait of `track` ends, the last to do so first. */
export function tracksFinishingWith(trace: Trace, track: number, wait: TimeRange): number[] {
  const finishes = [...finishesByZone(trace, track, [wait]).values()].flat();
  return [...new Set(finishes.sort((a, b) => a.delayNs - b.delayNs).map((finish) => finish.track))];
}

/** For each zone, on whichever other thread: the latest of its ends just before that of each segment. */
function finishesByZone(trace: Trace, ownTrack: number, segments: TimeRange[]): Map<number, Finish[]> {
  const keys = zoneKeys(trace);
  const byZone = new Map<number, Finish[]>();
  for (const segment of segments) {
    const latest = new Map<number, Finish>();
    for (const [track, { kind, zones }] of trace.tracks.entries()) {
      if (kind !== 'cpu' || track === ownTrack) continue;
      const next = firstZoneFrom(zones, segment.endNs);
      const hasRunOut = !(zones.start[next]! < segment.endNs + LEAST_REST_SHARE * lengthOf(segment));
      const sinceNs = segment.endNs - longestDelayOf(segment, hasRunOut ? WINDING_UP : 1);
      for (const zone of zonesEndingWithin(zones, { startNs: sinceNs, endNs: segment.endNs }, next)) {
        const delayNs = segment.endNs - zones.end[zone]!;
        const isPrompt = delayNs <= longestDelayOf(segment, 1);
        const finish = { track, delayNs, lengthNs: lengthOf(segment), isPrompt };
        for (const key of [
          ...(isPrompt ? [keys[zones.site[zone]!]!] : []),
          ...(hasRunOut && zones.parent[zone] === NONE ? [RAN_OUT] : []),
        ])
          if (finish.delayNs < (latest.get(key)?.delayNs ?? Infinity)) latest.set(key, finish);
      }
    }
    for (const [key, finish] of latest) memoised(byZone, key, () => []).push(finish);
  }
  return byZone;
}

const longestDelayOf = (segment: TimeRange, times: number): Nanoseconds =>
  Math.min(times * Math.max(WAKING.ns, WAKING.share * lengthOf(segment)), lengthOf(segment) / 4);

/** @param next The first zone that begins after `endNs`. */
function zonesEndingWithin(zones: Zones, { startNs: sinceNs, endNs }: TimeRange, next: number): number[] {
  const begunSince = firstZoneFrom(zones, sinceNs);
  const latest = Array.from(
    { length: Math.min(next - begunSince, MOST_LAST_ZONES) },
    (_, back) => next - 1 - back,
  );
  const around = latest.length === 0 ? [] : zonesAround(zones, zones.start[latest.at(-1)!]!);
  return [...zonesAround(zones, sinceNs), ...around, ...latest].filter(
    (zone) => zones.flags[zone] === 0 && zones.end[zone]! < endNs,
  );
}
