import type { Nanoseconds, ZoneRef } from '../../../protocol/capture';
import { FrameFinder } from '../../frames/frame-sets';
import { frameTimeOf } from '../../frames/membership';
import { NONE, type FrameSet, type Trace, type Zones } from '../../model/trace';

export interface FrameSections {
  zones: ZoneRef[];
  totalNs: Nanoseconds;
}

/** The trustworthy sections of one site in one frame, on any track. One inside another adds nothing to the sum. */
export function sectionsInFrame(trace: Trace, site: number, set: FrameSet, frame: number): FrameSections {
  const found: FrameSections = { zones: [], totalNs: 0 };
  const finder = new FrameFinder(set.frames);
  for (const [trackId, track] of trace.tracks.entries()) {
    const { zones } = track;
    let zone = zones.site.indexOf(site);
    if (zone === NONE) continue;
    for (; zone !== NONE; zone = zones.site.indexOf(site, zone + 1)) {
      if (zones.flags[zone] || finder.at(frameTimeOf(track, zone)) !== frame) continue;
      found.zones.push({ track: trackId, zone });
      if (!isInsideOwnSite(zones, zone)) found.totalNs += zones.end[zone]! - zones.start[zone]!;
    }
  }
  return found;
}

function isInsideOwnSite({ parent, site, flags }: Zones, zone: number): boolean {
  for (let above = parent[zone]!; above !== NONE; above = parent[above]!) {
    if (site[above] === site[zone] && !flags[above]) return true;
  }
  return false;
}
