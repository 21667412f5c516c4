/** Tells by its timing that a thread waits for another: the wait ends as soon as the other has finished something. */

import { memoised } from '../../collections';
import type { Nanoseconds, TimeRange } from '../../protocol/capture';
import { NONE, type Trace, type Zones } from '../model/trace';
import { firstZoneFrom, lengthOf, zonesAround } from './spans';
import { evenly, jitterOf } from './medians';
import { zoneKeys } from './zone-keys';

/** How soon a thread is woken: this time, or this share of its wait if that is more. */
const WAKING = { ns: 200_000, share: 0.03 };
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
const MOST_JITTER_RATIO = 0.85;

interface Finish {
  track: number;
  delayNs: Nanoseconds;
  lengthNs: Nanoseconds;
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
    if (jitterOf(delays) > MOST_JITTER_RATIO * jitterOf(lengths)) continue;
    byChance ??= finishesByZone(trace, track, controls);
    if ((byChance.get(key)?.length ?? 0) / CONTROL_SHARES.length > MOST_CHANCE_RATIO * finishes.length)
      continue;
    const countOf = (finish: Finish): number => finishes.filter((each) => each.track === finish.track).length;
    return finishes.reduce((most, finish) => (countOf(finish) > countOf(most) ? finish : most)).track;
  }
  return NONE;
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
      for (const zone of zonesEndingWith(zones, segment, next)) {
        const finish = { track, delayNs: segment.endNs - zones.end[zone]!, lengthNs: lengthOf(segment) };
        for (const key of [
          keys[zones.site[zone]!]!,
          ...(hasRunOut && zones.parent[zone] === NONE ? [RAN_OUT] : []),
        ])
          if (finish.delayNs < (latest.get(key)?.delayNs ?? Infinity)) latest.set(key, finish);
      }
    }
    for (const [key, finish] of latest) memoised(byZone, key, () => []).push(finish);
  }
  return byZone;
}

/** @param next The first zone that begins after the segment. */
function zonesEndingWith(zones: Zones, segment: TimeRange, next: number): number[] {
  const lengthNs = lengthOf(segment);
  const sinceNs = segment.endNs - Math.min(Math.max(WAKING.ns, WAKING.share * lengthNs), lengthNs / 4);
  const begunSince = firstZoneFrom(zones, sinceNs);
  const latest = Array.from(
    { length: Math.min(next - begunSince, MOST_LAST_ZONES) },
    (_, back) => next - 1 - back,
  );
  const around = latest.length === 0 ? [] : zonesAround(zones, zones.start[latest.at(-1)!]!);
  return [...zonesAround(zones, sinceNs), ...around, ...latest].filter(
    (zone) => zones.flags[zone] === 0 && zones.end[zone]! < segment.endNs,
  );
}
