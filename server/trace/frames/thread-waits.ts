/** Tells by its timing that a thread waits for another: the wait ends as soon as the other has finished something. */

import type { TimeRange } from '../../protocol/capture';
import { NONE, type Trace, type Zones } from '../model/trace';
import { firstZoneFrom, lengthOf, overlapOf, spanAt, zonesAround } from './spans';
import { evenly } from './spread';

/** How soon a thread is woken: this time, or this share of its wait if that is more. */
const WAKING = { ns: 100_000, share: 0.03 };
/** Of the wait: how much the other's zone covers, or else how long that thread then rests. */
const LEAST_COVER_SHARE = 0.5;
const LEAST_REST_SHARE = 0.1;
const LEAST_ENDING_SHARE = 0.7;
const FEWEST_SEGMENTS = 4;
const MOST_SEGMENTS = 48;
/** Among many busy threads something always ends. These earlier points of a segment show how often by chance. */
const CONTROL_SHARES = [0.6, 0.8];
const MOST_CHANCE_RATIO = 0.3;

/** The track of the thread that these segments of `track` most often wait for, or `NONE` if they do not wait. */
export function awaitedThread({ tracks }: Trace, track: number, all: TimeRange[]): number {
  const segments = evenly(all, MOST_SEGMENTS);
  if (segments.length < FEWEST_SEGMENTS) return NONE;
  const awaitedBy = (segment: TimeRange): number =>
    tracks.findIndex(({ kind, zones }, other) => kind === 'cpu' && other !== track && finishesWith(zones, segment));
  const awaited = segments.map(awaitedBy).filter((other) => other !== NONE);
  if (awaited.length < LEAST_ENDING_SHARE * segments.length) return NONE;

  const controls = CONTROL_SHARES.flatMap((share) =>
    segments.map((segment) => ({ ...segment, endNs: segment.startNs + share * lengthOf(segment) })),
  );
  const byChance = controls.filter((control) => awaitedBy(control) !== NONE).length / CONTROL_SHARES.length;
  if (byChance > MOST_CHANCE_RATIO * awaited.length) return NONE;
  const countOf = (other: number): number => awaited.filter((each) => each === other).length;
  return awaited.reduce((most, other) => (countOf(other) > countOf(most) ? other : most));
}

function finishesWith(zones: Zones, segment: TimeRange): boolean {
  const lengthNs = lengthOf(segment);
  const sinceNs = segment.endNs - Math.min(Math.max(WAKING.ns, WAKING.share * lengthNs), lengthNs / 10);
  const endsInTime = (zone: number): boolean => zones.end[zone]! >= sinceNs && zones.end[zone]! < segment.endNs;
  const covers = (zone: number): boolean => overlapOf(spanAt(zones, zone), segment) >= LEAST_COVER_SHARE * lengthNs;
  if (zonesAround(zones, sinceNs).some((zone) => endsInTime(zone) && covers(zone))) return true;

  const next = firstZoneFrom(zones, segment.endNs);
  if (next === 0 || zones.start[next]! < segment.endNs + LEAST_REST_SHARE * lengthNs) return false;
  const last = zonesAround(zones, zones.start[next - 1]!).at(-1) ?? next - 1;
  return endsInTime(last);
}
