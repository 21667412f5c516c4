/** How the tracks stand until the user arranges them, so that the first screen has the GPU and the threads that matter. */

import { greatest, groups, max, sort, sum } from 'd3';
import type { Arrangement } from '../../server/protocol/arrangement';
import type { TimeRange } from '../../server/protocol/capture';
import type { NamedTrack } from './lane-names';
import { overlaps } from './time-range';

/** So many lanes fit on a screen, and are left as the capture has them. */
const FEW_LANES = 12;
/** A track is nearly empty below this share of both the most zones and the most time that any of its peers has. */
const NEARLY_EMPTY = 0.02;
const SMALLEST_POOL = 4;
/** In a crowd, the first thread stays open unless it is deeper than this. */
const MOST_OPEN_ROWS = 12;
/** The UI thread and RenderThread. */
const APP_FRAME_THREADS = 2;
const MAIN_THREAD = /main|game ?thread/i;

/** What would be one lane: a track, or a pool. */
interface Unit {
  name: string;
  tracks: NamedTrack[];
  isNearlyEmpty: boolean;
}

const isOfApp = ({ info }: NamedTrack): boolean => Boolean(info.process?.isApp);
const zonesOf = (tracks: NamedTrack[]): number => sum(tracks, ({ info }) => info.zoneCount);
/** An operation in flight keeps no processor busy. */
const busyNsOf = (tracks: NamedTrack[]): number =>
  sum(tracks, ({ info }) => (info.kind === 'async' ? 0 : info.busyNs));
const reaches = ({ tracks }: Unit, range: TimeRange): boolean =>
  tracks.some(({ info }) => overlaps(info, range));
const flagged = (names: { name: string }[], value = true): Record<string, boolean> =>
  Object.fromEntries(names.map(({ name }) => [name, value]));

/** GPU tracks keep their order and their rows. */
export function firstArrangement(tracks: NamedTrack[], firstView: TimeRange): Arrangement {
  const threads = tracks.filter(({ info }) => info.kind !== 'gpu');
  const isCrowded = threads.length > FEW_LANES;
  const gpuUnits = unitsOf(tracks.filter(({ info }) => info.kind === 'gpu'));
  // The app is not measured by the system around it, and the capture has the threads of its frames first.
  const appUnits = unitsOf(threads.filter(isOfApp));
  const units = [
    ...appUnits,
    ...sort(
      unitsOf(threads.filter((track) => !isOfApp(track))),
      ({ tracks: [first] }) => first!.info.kind === 'async' || !MAIN_THREAD.test(first!.title),
      (unit) => -zonesOf(unit.tracks),
    ),
  ];
  const processes = sort(
    groups(threads, ({ process }) => process?.name),
    ([, own]) => !own.some(isOfApp),
    ([, own]) => -zonesOf(own),
  ).flatMap(([name]) => name ?? []);

  const busiest = greatest(tracks, ({ info }) => info.zoneCount);
  const hidden = new Set([
    ...units.filter((unit) => unit.isNearlyEmpty && (isCrowded || !reaches(unit, firstView))),
    // A GPU track that lies apart from all the rest has its clock off, which the user must see.
    ...gpuUnits.filter(
      (unit) => unit.isNearlyEmpty && !reaches(unit, firstView) && reaches(unit, busiest!.info),
    ),
  ]);
  const shown = units.filter((unit) => !hidden.has(unit));
  const leader = shown.find(({ tracks: [first] }) => first!.process?.name === processes[0]);
  const leaders = [leader, ...appUnits.slice(0, APP_FRAME_THREADS)];
  const staysOpen = (unit: Unit): boolean =>
    reaches(unit, firstView) &&
    (shown.length <= FEW_LANES ||
      (leaders.includes(unit) && unit.tracks[0]!.info.rowCount <= MOST_OPEN_ROWS));

  const pools = [...gpuUnits, ...units].filter((unit) => unit.tracks.length > 1);
  const poolNames = new Set(pools.map(({ name }) => name));
  const chiefs = [...gpuUnits, ...units].filter(
    (unit) => unit.tracks.length === 1 && poolNames.has(unit.tracks[0]!.pool),
  );
  return {
    pinned: [],
    order: isCrowded ? [...processes, ...units.map(({ name }) => name)] : [],
    hidden: flagged([...hidden].flatMap((unit) => unit.tracks)),
    merged: { ...flagged(pools), ...flagged(chiefs, false) },
    collapsed: flagged(shown.filter((unit) => unit.tracks.length === 1 && !staysOpen(unit))),
  };
}

/** A busy track with most of its pool's zones, as a main thread among unnamed ones, keeps a lane of its own. */
function unitsOf(peers: NamedTrack[]): Unit[] {
  const leastZones = NEARLY_EMPTY * (max(peers, (track) => zonesOf([track])) ?? 0);
  const leastBusyNs = NEARLY_EMPTY * (max(peers, (track) => busyNsOf([track])) ?? 0);
  const unit = (name: string, tracks: NamedTrack[]): Unit => ({
    name,
    tracks,
    isNearlyEmpty: zonesOf(tracks) < leastZones && busyNsOf(tracks) <= leastBusyNs,
  });
  const single = (track: NamedTrack): Unit => unit(track.name, [track]);
  if (peers.length <= FEW_LANES) return peers.map(single);
  return groups(peers, ({ pool }) => pool).flatMap(([name, members]) => {
    if (members.length < SMALLEST_POOL) return members.map(single);
    const chiefZones = Math.max(zonesOf(members) / 2, leastZones);
    const chief = members.find(({ info }) => info.zoneCount > chiefZones);
    return [
      ...(chief ? [single(chief)] : []),
      unit(
        name,
        members.filter((each) => each !== chief),
      ),
    ];
  });
}
