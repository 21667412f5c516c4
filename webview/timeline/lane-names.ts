/** What each track, pool and process is called in an arrangement, where no id of one run may appear. */

import { group, rollup, sort, sum } from 'd3';
import { withoutIds, withoutNumbers } from '../../server/protocol/arrangement';
import type { TrackInfo } from '../../server/protocol/capture';
import type { ChannelInfo } from '../../server/protocol/channels';
import { distinctNames } from '../../server/protocol/identity';
import type { CaptureContents } from '../../server/protocol/overview';

/** Where processes have fewer tracks each, their headings would take more room than they save. */
const LEAST_TRACKS_PER_PROCESS = 1.5;

export type Lanes = Pick<CaptureContents, 'tracks' | 'channels'>;

export interface Named {
  name: string;
  title: string;
}

export interface NamedTrack extends Named {
  key: string;
  track: number;
  info: TrackInfo;
  /** The name of all tracks of its process that differ from it only in their numbers. */
  pool: string;
  /** Its heading, if the tracks of its kind are listed by process. The name is also that lane's key. */
  process?: Named;
}

export interface NamedChannel extends Named {
  key: string;
  channel: number;
  info: ChannelInfo;
}

export interface LaneNames {
  /** Only the tracks that have zones. */
  tracks: NamedTrack[];
  channels: NamedChannel[];
}

export const trackKey = (track: number): string => `track:${track}`;

/** The entries of an arrangement that give all these lanes one value. */
export const flagsFor = (lanes: { name: string }[], value: boolean): Record<string, boolean> =>
  Object.fromEntries(lanes.map(({ name }) => [name, value]));

const known = new WeakMap<Lanes, LaneNames>();

export function namesOf(lanes: Lanes): LaneNames {
  if (!known.has(lanes)) known.set(lanes, { tracks: nameTracks(lanes), channels: nameChannels(lanes) });
  return known.get(lanes)!;
}

function nameTracks({ tracks }: Lanes): NamedTrack[] {
  const processes = nameProcesses(tracks);
  const used = tracks.flatMap((info, track) => (info.zoneCount > 0 ? { info, track } : []));
  return [...group(used, ({ info }) => info.kind)].flatMap(([kind, members]) => {
    const processCount = new Set(members.map(({ info }) => info.process?.id)).size;
    const hasHeadings = processCount > 1 && members.length >= LEAST_TRACKS_PER_PROCESS * processCount;
    // A narrow header would show the process, and cut off the device.
    const needsNoProcess =
      kind === 'gpu' && new Set(members.map(({ info }) => ownName(info))).size === members.length;
    const scopeOf = ({ process }: TrackInfo): string => `${kind} ${processes.get(process?.id)!.name}`;
    const names = distinctNames(members.map(({ info }) => `${scopeOf(info)} ${withoutIds(ownName(info))}`));
    return members.map(({ info, track }, at) => ({
      key: trackKey(track),
      name: `track ${names[at]}`,
      title: hasHeadings || needsNoProcess ? ownName(info) : info.name,
      track,
      info,
      pool: `pool ${scopeOf(info)} ${withoutNumbers(ownName(info))}`,
      process: hasHeadings
        ? { name: `group:${scopeOf(info)}`, title: processes.get(info.process?.id)!.title }
        : undefined,
    }));
  });
}

function ownName({ name, process }: TrackInfo): string {
  return process && name.startsWith(`${process.name}: `) ? name.slice(process.name.length + 2) : name;
}

/**
 * Names each process, by its id. Processes of one name, such as a browser's renderers, are numbered from the busiest down.
 * Only powers of ten count, or the ranks of one job would change places from run to run.
 */
function nameProcesses(tracks: TrackInfo[]): Map<string | undefined, Named> {
  const byId = sort(
    group(tracks, ({ process }) => process?.id),
    ([, own]) => -String(sum(own, ({ zoneCount }) => zoneCount)).length,
  ).map(([id, [first]]) => ({ id, name: first!.process?.name ?? 'Other' }));
  const names = distinctNames(
    byId.map(({ id, name }) =>
      withoutIds(
        name
          .split(' ')
          .filter((word) => word !== id)
          .join(' '),
      ),
    ),
  );
  const counts = rollup(
    byId,
    ({ length }) => length,
    ({ name }) => name,
  );
  return new Map(
    byId.map(({ id, name }, at) => [
      id,
      { name: names[at]!, title: counts.get(name)! > 1 ? `${name} ${id ?? ''}` : name },
    ]),
  );
}

function nameChannels({ channels }: Lanes): NamedChannel[] {
  const names = distinctNames(channels.map(({ kind, name }) => `${kind} ${withoutIds(name)}`));
  return channels.map((info, channel) => ({
    key: `channel:${channel}`,
    name: `channel ${names[channel]}`,
    title: info.name,
    channel,
    info,
  }));
}
