/**
 * Self time is the part of a zone that none of its children cover. GPU children may overlap or reach
 * outside their parent, so it is the union that counts, within the parent. Flagged children cover nothing.
 * An annotation or a wait on a GPU track has none, since the device does no work in it.
 */

import { memoised } from '../../../collections';
import type { Nanoseconds, TimeRange } from '../../../protocol/capture';
import { NONE, type Trace, type Track, type Zones } from '../../model/trace';
import { childrenOf, timeOrder } from '../../model/tree';
import { ALL_TIME } from './sections';

export function selfTime(zones: Zones, zone: number): Nanoseconds {
  const { start, end, flags } = zones;
  let selfNs = end[zone]! - start[zone]!;
  let coveredUntil = start[zone]!;
  for (const child of childrenOf(zones, zone)) {
    if (flags[child] !== 0) continue;
    const until = Math.min(end[child]!, end[zone]!);
    selfNs -= Math.max(0, until - Math.max(start[child]!, coveredUntil));
    coveredUntil = Math.max(coveredUntil, until);
  }
  return selfNs;
}

/** The sum of `selfTime` over each site's trustworthy sections, as far as it lies in the range, in one pass. */
export function selfTimeBySite(trace: Trace, range = ALL_TIME): Float64Array {
  const totals = new Float64Array(trace.sites.length);
  for (const track of trace.tracks) addSelfTimesOf(track, track.zones.site, range, totals);
  return totals.map((selfNs, site) => (trace.sites[site]!.role ? 0 : selfNs));
}

/** Adds each trustworthy section's to the total that `keys` names for it, whatever its role. */
export function addSelfTimesOf(
  track: Track,
  keys: Zones['site'],
  range: TimeRange,
  totals: Float64Array,
): void {
  const { isWellNested, suspects } = track;
  const zones = { ...track.zones, site: keys };
  if (isWellNested && range === ALL_TIME) addWellNestedSelfTimes(zones, suspects.length > 0, totals);
  else addSelfTimes(zones, isWellNested ? undefined : timeOrder(zones), range, totals);
}

const byTrack = new WeakMap<Track, Float64Array>();

/** `selfTime` of each trustworthy zone of a track, in one pass. */
export function selfTimeByZone(track: Track): Float64Array {
  return memoised(byTrack, track, () => {
    const times = new Float64Array(track.zones.length);
    const keys = new Uint32Array(times.length);
    for (let zone = 0; zone < keys.length; zone++) keys[zone] = zone;
    addSelfTimesOf(track, keys, ALL_TIME, times);
    return times;
  });
}

/** Here each child covers its own length of its parent. */
function addWellNestedSelfTimes(zones: Zones, hasSuspects: boolean, totals: Float64Array): void {
  const { start, end, site, parent, flags, length } = zones;
  for (let zone = 0; zone < length; zone++) {
    if (hasSuspects && flags[zone] !== 0) continue;
    const durationNs = end[zone]! - start[zone]!;
    const above = parent[zone]!;
    totals[site[zone]!]! += durationNs;
    if (above === NONE || (hasSuspects && flags[above] !== 0)) continue;
    totals[site[above]!]! -= durationNs;
  }
}

function addSelfTimes(
  zones: Zones,
  order: Uint32Array | undefined,
  range: TimeRange,
  totals: Float64Array,
): void {
  const isWhole = range === ALL_TIME;
  const { start, end, site, parent, flags } = zones;
  // By depth: the zone being visited, and how far its children so far reach. Unused pages take no memory.
  const path = new Int32Array(start.length);
  const coveredUntil = new Float64Array(start.length);
  let depth = 0;
  for (let step = 0; step < start.length; step++) {
    const zone = order ? order[step]! : step;
    const above = parent[zone]!;
    const from = isWhole ? start[zone]! : Math.max(start[zone]!, range.startNs);
    const until = isWhole ? end[zone]! : Math.min(end[zone]!, range.endNs);
    while (depth > 0 && path[depth - 1] !== above) depth--;
    path[depth] = zone;
    coveredUntil[depth++] = from;
    if (flags[zone] !== 0 || until < from) continue;

    totals[site[zone]!]! += until - from;
    if (above === NONE || flags[above] !== 0) continue;
    const covered = coveredUntil[depth - 2]!;
    const coversFrom = from > covered ? from : covered;
    const coversUntil = until < end[above]! ? until : end[above]!;
    if (coversUntil <= coversFrom) continue;
    totals[site[above]!]! -= coversUntil - coversFrom;
    coveredUntil[depth - 2] = coversUntil;
  }
}
