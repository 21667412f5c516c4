import type { Nanoseconds, ZoneRef } from '../../../protocol/capture';
import type { Trace, Zones } from '../../model/trace';
import type { TrackLayout } from '../timeline/track-layout';
import type { ZoneRows } from '../timeline/zone-rows';
import { holdsText, type MatchingNames, matchingNames } from './zone-names';

/** One row of a track with its matches. */
interface Run {
  track: number;
  row: number;
  rows: ZoneRows;
}

/**
 * The zones whose name holds a text. There can be millions, so they are never sorted: each row's are in
 * order already, and a match's number and its neighbours take one binary search in each row.
 */
export class Matches {
  /** Only the tracks that have any. */
  readonly byTrack = new Map<number, ZoneRows>();
  /** From the top of the timeline down. */
  private readonly runs: Run[] = [];

  constructor(
    private readonly trace: Trace,
    private readonly layouts: TrackLayout[],
    text: string,
  ) {
    const names = matchingNames(trace, holdsText(text));
    if (!names.sites.includes(1) && !names.details.includes(1)) return;
    trace.tracks.forEach(({ zones }, track) => {
      const matching = matchingZones(zones, names);
      if (!matching.includes(1)) return;
      const rows = layouts[track]!.rows.only(matching);
      this.byTrack.set(track, rows);
      for (let row = 0; row < rows.rowCount; row++) {
        if (rows.get(row).length > 0) this.runs.push({ track, row, rows });
      }
    });
  }

  /** Counted from 1, if it is a match. */
  positionOf(ref: ZoneRef): number | undefined {
    const row = this.layouts[ref.track]!.rowOf[ref.zone]!;
    if ((this.byTrack.get(ref.track)?.positionOf(row, ref.zone) ?? -1) < 0) return undefined;
    return this.runs.reduce((total, run) => total + this.countPassed(run, ref, 1), 0);
  }

  beside(from: ZoneRef | Nanoseconds, step: -1 | 1): ZoneRef | undefined {
    return this.closest(from, step) ?? this.closest(-step * Infinity, step);
  }

  private closest(from: ZoneRef | Nanoseconds, step: -1 | 1): ZoneRef | undefined {
    const candidates = this.runs.flatMap((run) => {
      const passed = this.countPassed(run, from, step);
      const zone = run.rows.get(run.row)[step > 0 ? passed : passed - 1];
      return zone === undefined ? [] : [{ track: run.track, zone }];
    });
    // The sort is stable, so those that start together stay in their order from the top.
    return candidates.sort((a, b) => this.startOf(a) - this.startOf(b)).at(step > 0 ? 0 : -1);
  }

  /** How many matches of the run lie before the point at which a step from `from` sets out. */
  private countPassed({ track, row, rows }: Run, from: ZoneRef | Nanoseconds, step: -1 | 1): number {
    if (typeof from === 'number') return step > 0 ? rows.countBefore(row, from) : rows.countUpTo(row, from);
    const runsAbove = from.track - track || this.layouts[track]!.rowOf[from.zone]! - row;
    const position = runsAbove === 0 ? rows.positionOf(row, from.zone) : -1;
    if (position >= 0) return step > 0 ? position + 1 : position;
    const startNs = this.startOf(from);
    return runsAbove > 0 ? rows.countUpTo(row, startNs) : rows.countBefore(row, startNs);
  }

  private startOf({ track, zone }: ZoneRef): Nanoseconds {
    return this.trace.tracks[track]!.zones.start[zone]!;
  }
}

function matchingZones({ site, detail }: Zones, { sites, details }: MatchingNames): Uint8Array {
  const matching = new Uint8Array(site.length);
  for (let zone = 0; zone < matching.length; zone++) {
    matching[zone] = sites[site[zone]!]! | details[detail[zone]!]!;
  }
  return matching;
}

/** While the user types, the page may still ask for a view of the text before. */
const KEPT = 2;

/** Keeps the matches of the last searches, which every view and every step asks for again. */
export class RecentSearches {
  private recent: { text: string; matches: Matches }[] = [];

  constructor(
    private readonly trace: Trace,
    private readonly layouts: TrackLayout[],
  ) {}

  matchesOf(text: string): Matches {
    const known = this.recent.find((search) => search.text === text);
    const latest = known ?? { text, matches: new Matches(this.trace, this.layouts, text) };
    this.recent = [latest, ...this.recent.filter((search) => search !== known)].slice(0, KEPT);
    return latest.matches;
  }
}
