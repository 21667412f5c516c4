import type { Nanoseconds, TimeRange, ZoneRef } from '../../../protocol/capture';
import type { StatisticsScope } from '../../../protocol/statistics';
import { leadingFrameSet } from '../../frames/frame-sets';
import { frameTimeOf, frameTimes } from '../../frames/membership';
import { NONE, type FrameSet, type Trace } from '../../model/trace';
import { Durations } from './durations';
import { FrameTotals, type PerFrame } from './frame-totals';
import { ALL_TIME, countOf, isInRange, sectionsBySite, type TrackSections } from './sections';

export interface TrackShare {
  name: string;
  count: number;
  totalNs: Nanoseconds;
}

export interface Spread {
  minNs: Nanoseconds;
  medianNs: Nanoseconds;
  p95Ns: Nanoseconds;
  maxNs: Nanoseconds;
}

/** Over a site's trustworthy sections in a range. Of one that straddles an edge, only the totals are cut. */
export interface SiteStatistics {
  count: number;
  totalNs: Nanoseconds;
  tracks: TrackShare[];
  /** How many sections are flagged or outside the range, and so left out. */
  excluded: number;
  /** Absent when all are. */
  spread?: Spread;
  longest?: ZoneRef;
  perFrame?: PerFrame;
}

/** Of one site's trustworthy sections on one track. */
class Tally {
  count = 0;
  totalNs = 0;
  longestNs = -Infinity;
  longestZone = NONE;
}

const byTrace = new WeakMap<Trace, Statistics>();

/** Shared by all that ask about one trace, and not made until the first does. */
export function statisticsOf(trace: Trace): Statistics {
  if (!byTrace.has(trace)) byTrace.set(trace, new Statistics(trace));
  return byTrace.get(trace)!;
}

/** Works out each site's figures when they are first asked for. */
export class Statistics {
  readonly range: TimeRange;
  readonly frameSet?: FrameSet;
  private readonly frameTotals?: FrameTotals;
  private readonly known: (SiteStatistics | undefined)[];
  private readonly durations: Durations;

  constructor(
    private readonly trace: Trace,
    scope: StatisticsScope = {},
    /** By site, whatever the scope. */
    readonly sections = sectionsBySite(trace),
  ) {
    this.range = scope.range ?? ALL_TIME;
    this.frameSet = trace.frameSets[scope.frameSet ?? NONE] ?? leadingFrameSet(trace);
    this.frameTotals = this.frameSet && new FrameTotals(this.frameSet);
    this.known = trace.sites.map(() => undefined);
    this.durations = new Durations(sections.reduce((most, site) => Math.max(most, countOf(site)), 0));
  }

  /** The same trace's figures in another scope. */
  within(scope: StatisticsScope): Statistics {
    const other = new Statistics(this.trace, scope, this.sections);
    return other.range === this.range && other.frameSet === this.frameSet ? this : other;
  }

  of(site: number): SiteStatistics {
    return (this.known[site] ??= this.measure(this.sections[site]!));
  }

  private measure(sections: TrackSections[]): SiteStatistics {
    this.durations.begin(countOf(sections));
    const tallies = sections.map((onTrack) => {
      const tally = new Tally();
      this.collect(onTrack, tally);
      return tally;
    });
    const count = tallies.reduce((sum, tally) => sum + tally.count, 0);
    const longest = tallies.reduce(
      (best, { longestNs }, at) => (longestNs > tallies[best]!.longestNs ? at : best),
      0,
    );
    if (this.range !== ALL_TIME && count > 0) this.completeFrames(sections);
    return {
      count,
      totalNs: tallies.reduce((sum, { totalNs }) => sum + totalNs, 0),
      tracks: tallies.map(({ count, totalNs }, at) => ({ name: sections[at]!.track.name, count, totalNs })),
      excluded: countOf(sections) - count,
      spread: count > 0 ? spreadOf(this.durations) : undefined,
      longest:
        count > 0 ? { track: sections[longest]!.trackId, zone: tallies[longest]!.longestZone } : undefined,
      perFrame: this.frameTotals?.takeMedians(),
    };
  }

  /** Gathers the trustworthy durations, and adds them to their frames. */
  private collect({ track, zones }: TrackSections, tally: Tally): void {
    const { start, end, flags } = track.zones;
    const { durations, frameTotals, range } = this;
    const times = frameTimes(track);
    const hasSuspects = track.suspects.length > 0;
    const isWhole = range === ALL_TIME;
    for (let section = 0; section < zones.length; section++) {
      const zone = zones[section]!;
      const from = start[zone]!;
      const until = end[zone]!;
      if ((hasSuspects && flags[zone] !== 0) || !(isWhole || isInRange(from, until, range))) continue;
      const durationNs = until - from;
      durations.add(durationNs);
      frameTotals?.add(times[zone]!, durationNs);
      tally.count++;
      tally.totalNs += isWhole ? durationNs : Math.min(until, range.endNs) - Math.max(from, range.startNs);
      if (durationNs <= tally.longestNs) continue;
      tally.longestNs = durationNs;
      tally.longestZone = zone;
    }
  }

  /** Adds the rest of the frames that the range cuts through, or they would pass for cheap ones. */
  private completeFrames(sections: TrackSections[]): void {
    const { frameTotals, range } = this;
    if (!frameTotals) return;
    const { startNs, endNs } = frameTotals.spanMet();
    for (const { track, zones } of sections) {
      const { start, end, flags } = track.zones;
      for (let section = 0; section < zones.length; section++) {
        const zone = zones[section]!;
        const time = frameTimeOf(track, zone);
        if (time < startNs || time >= endNs || flags[zone] !== 0) continue;
        if (!isInRange(start[zone]!, end[zone]!, range))
          frameTotals.complete(time, end[zone]! - start[zone]!);
      }
    }
  }
}

function spreadOf(durations: Durations): Spread {
  const [minNs, medianNs, p95Ns, maxNs] = durations.percentiles([0, 50, 95, 100]);
  return { minNs, medianNs, p95Ns, maxNs };
}
