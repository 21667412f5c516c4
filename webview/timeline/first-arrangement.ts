/** How the tracks stand until the user arranges them, so that the first screen has the GPU and the threads that matter. */

import { groups, max, sort, sum } from 'd3';
import type { Arrangement } from '../../server/protocol/arrangement';
import type { TimeRange } from '../../server/protocol/capture';
import type { NamedTrack } from './lane-names';
import { overlaps } from './time-range';

/** So many lanes fit on a screen, and are left as the capture has them. */
const FEW_LANES = 12;
/** A track is nearly empty below this share of both the most zones and the most time that any thread has. */
const NEARLY_EMPTY = 0.02;
const SMALLEST_POOL = 4;
/** In a crowd, the first thread stays open unless it is deeper than this. */
const MOST_OPEN_ROWS = 12;
const MAIN_THREAD = /main|game ?thread/i;

const zonesOf = (tracks: NamedTrack[]): number => sum(tracks, ({ info }) => info.zoneCount);
/** An operation in flight keeps no processor busy. */
const busyNsOf = (tracks: NamedTrack[]): number =>
  sum(tracks, ({ info }) => (info.kind === 'async' ? 0 : info.busyNs));
const flagged = (names: { name: string }[], value = true): Record<string, boolean> =>
  Object.fromEntries(names.map(({ name }) => [name, value]));

/** What would be one lane: a track, or a pool. */
interface Unit {
  name: string;
  tracks: NamedTrack[];
}

/** GPU tracks are never hidden or collapsed, and keep their order. */
export function firstArrangement(tracks: NamedTrack[], firstView: TimeRange): Arrangement {
  const onGpu = tracks.filter(({ info }) => info.kind === 'gpu');
  const others = tracks.filter(({ info }) => info.kind !== 'gpu');
  const isCrowded = others.length > FEW_LANES;
  const [gpuUnits, units] = [unitsOf(onGpu), unitsOf(others)];

  const mostZones = max(others, (track) => zonesOf([track])) ?? 0;
  const mostBusyNs = max(others, (track) => busyNsOf([track])) ?? 0;
  const isNearlyEmpty = ({ tracks }: Unit): boolean =>
    zonesOf(tracks) < NEARLY_EMPTY * mostZones && busyNsOf(tracks) <= NEARLY_EMPTY * mostBusyNs;
  const isElsewhere = ({ tracks }: Unit): boolean => !tracks.some(({ info }) => overlaps(info, firstView));
  const isHidden = (unit: Unit): boolean => (isCrowded || isElsewhere(unit)) && isNearlyEmpty(unit);

  const ranked = sort(
    units,
    ({ tracks: [first] }) => first!.info.kind === 'async' || !MAIN_THREAD.test(first!.title),
    (unit) => -zonesOf(unit.tracks),
  );
  const processes = sort(
    groups(others, ({ process }) => process?.name),
    ([, own]) => -zonesOf(own),
  ).flatMap(([name]) => name ?? []);
  const shown = ranked.filter((unit) => !isHidden(unit));
  const leader = shown.find(({ tracks: [first] }) => first!.process?.name === processes[0]);
  const staysOpen = (unit: Unit): boolean =>
    shown.length <= FEW_LANES || (unit === leader && unit.tracks[0]!.info.rowCount <= MOST_OPEN_ROWS);

  const pools = [...gpuUnits, ...units].filter((unit) => unit.tracks.length > 1);
  const alone = [...gpuUnits, ...units].filter((unit) => unit.tracks.length === 1);
  const poolNames = new Set(pools.map(({ name }) => name));
  const standingOut = alone.filter((unit) => poolNames.has(unit.tracks[0]!.pool));
  return {
    pinned: [],
    order: isCrowded ? [...processes, ...ranked.map(({ name }) => name)] : [],
    hidden: flagged(units.filter(isHidden).flatMap((unit) => unit.tracks)),
    merged: { ...flagged(pools), ...flagged(standingOut, false) },
    collapsed: flagged(
      shown.filter((unit) => unit.tracks.length === 1 && (isElsewhere(unit) || !staysOpen(unit))),
    ),
  };
}

/** A track with most of its pool's zones, as a main thread among unnamed ones, keeps a lane of its own. */
function unitsOf(tracks: NamedTrack[]): Unit[] {
  const single = (track: NamedTrack): Unit => ({ name: track.name, tracks: [track] });
  if (tracks.length <= FEW_LANES) return tracks.map(single);
  return groups(tracks, ({ pool }) => pool).flatMap(([name, members]) => {
    if (members.length < SMALLEST_POOL) return members.map(single);
    const half = zonesOf(members) / 2;
    const chief = members.find(({ info }) => info.zoneCount > half);
    return [...(chief ? [single(chief)] : []), { name, tracks: members.filter((each) => each !== chief) }];
  });
}
