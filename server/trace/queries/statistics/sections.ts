import type { Nanoseconds, TimeRange } from '../../../protocol/capture';
import type { Trace, Track } from '../../model/trace';

export const ALL_TIME: TimeRange = { startNs: -Infinity, endNs: Infinity };

/** Whether any of a section is in the range. To touch an edge is not enough, unless it has no length. */
export function isInRange(start: Nanoseconds, end: Nanoseconds, { startNs, endNs }: TimeRange): boolean {
  return start < endNs && (end > startNs || start === startNs);
}

/** One site's sections on one track. */
export interface TrackSections {
  track: Track;
  trackId: number;
  /** In the order of recording. */
  zones: Uint32Array;
}

export const countOf = (sections: TrackSections[]): number =>
  sections.reduce((sum, { zones }) => sum + zones.length, 0);

/** For each site, where its sections are. */
export function sectionsBySite(trace: Trace): TrackSections[][] {
  const bySite = trace.sites.map((): TrackSections[] => []);
  // Shared between tracks, so that many tracks with many sites cost their sum and not their product.
  const counters = new Uint32Array(trace.sites.length);

  for (const [trackId, track] of trace.tracks.entries()) {
    const siteOf = track.zones.site;
    const zones = new Uint32Array(siteOf.length);
    const present = countSites(siteOf, counters);
    let offset = 0;
    for (const site of present) {
      const count = counters[site]!;
      bySite[site]!.push({ track, trackId, zones: zones.subarray(offset, offset + count) });
      counters[site] = offset;
      offset += count;
    }
    deal(siteOf, counters, zones);
    for (const site of present) counters[site] = 0;
  }
  return bySite;
}

/** Returns the sites that it met. */
function countSites(siteOf: Uint32Array, counts: Uint32Array): number[] {
  const present: number[] = [];
  for (let zone = 0; zone < siteOf.length; zone++) {
    if (counts[siteOf[zone]!]!++ === 0) present.push(siteOf[zone]!);
  }
  return present;
}

function deal(siteOf: Uint32Array, nextPositions: Uint32Array, zones: Uint32Array): void {
  for (let zone = 0; zone < siteOf.length; zone++) zones[nextPositions[siteOf[zone]!]!++] = zone;
}
