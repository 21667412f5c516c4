/**
 * Which lanes an arrangement makes of a capture's tracks, and in what order. The layout then gives them their
 * positions.
 */

import { groups, min, sort } from 'd3';
import type { Arrangement } from '../../server/protocol/arrangement';
import type { LaneNames, NamedChannel, NamedTrack } from './lane-names';

export interface Pool {
  name: string;
  members: NamedTrack[];
  /** The members that have lanes of their own for now, right below the pool's. */
  revealed: NamedTrack[];
}

export type Item = NamedTrack | NamedChannel | Pool;

export class Outline {
  readonly pinned: Item[];
  /** `tracks` and `channels` leave out what is pinned. */
  readonly tracks: (NamedTrack | Pool)[];
  readonly channels: NamedChannel[];
  readonly hidden: (NamedTrack | NamedChannel)[];
  private readonly ranks: Map<string, number>;

  /** @param revealed Tracks that get a lane of their own for now, though they are hidden or merged. */
  constructor(names: LaneNames, arrangement: Arrangement, revealed: readonly number[]) {
    const { pinned, order, hidden, merged } = arrangement;
    this.ranks = new Map(order.map((name, rank) => [name, rank]));
    const isRevealed = ({ track }: NamedTrack): boolean => revealed.includes(track);
    const isMerged = ({ name, pool }: NamedTrack): boolean =>
      !!merged[pool] && merged[name] !== false && !hidden[name] && !pinned.includes(name);

    const tracks = groups(
      names.tracks.filter((track) => !hidden[track.name] || isRevealed(track)),
      (track) => (isMerged(track) ? track.pool : track.name),
    ).flatMap(([name, all]): (NamedTrack | Pool)[] => {
      const members = all.filter((track) => !isRevealed(track));
      return all.length > 1 && members.length > 0
        ? [{ name, members, revealed: all.filter(isRevealed) }]
        : all;
    });
    const channels = names.channels.filter(({ name }) => !hidden[name]);
    const byName = new Map([...tracks, ...channels].map((item) => [item.name, item]));
    const isUnpinned = ({ name }: Item): boolean => !pinned.includes(name);
    this.pinned = pinned.flatMap((name) => byName.get(name) ?? []);
    this.tracks = sort(tracks.filter(isUnpinned), (item) => this.rankOf(item));
    this.channels = sort(channels.filter(isUnpinned), (item) => this.rankOf(item));
    this.hidden = [...names.tracks, ...names.channels].filter(({ name }) => hidden[name]);
  }

  /** A pool without a rank takes that of its first thread, and a thread without one that of its pool. */
  rankOf(item: Item | { name: string }): number {
    const related =
      'members' in item ? item.members.map(({ name }) => name) : 'pool' in item ? [item.pool] : [];
    return this.ranks.get(item.name) ?? min(related, (name) => this.ranks.get(name)) ?? this.ranks.size;
  }
}

export const tracksOf = (item: NamedTrack | Pool): NamedTrack[] =>
  'members' in item ? [...item.members, ...item.revealed] : [item];
