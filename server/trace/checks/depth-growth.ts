/** Reports a zone that is begun frame after frame inside itself, because an end is skipped. */

import { memoised } from '../../collections';
import { ZoneFlag } from '../../protocol/capture';
import { NONE, type Trace, type Track } from '../model/trace';
import { frameTimeOf } from '../frames/membership';
import type { Check } from './check';
import { frameCounter } from './measures';
import { counted, faultOf, quoted } from './wording';

/** Leaked zones stay open around all later ones, so it is enough to look at the ancestors of this many zones. */
const PROBES = 16;
const LEAST_FRAMES = 4;
/** Without frames, the track's time is cut into this many parts. Recursion stays within a few. */
const PARTS = 16;

export const depthGrowth: Check = {
  id: 'depth-growth',

  run(trace, { blame }) {
    return trace.tracks.flatMap((track, index) =>
      [...leakedStacksOf(trace, track)].flatMap(([site, stack]) => {
        const leaked = blame.faultyZones();
        for (const zone of stack) leaked.add(index, zone);
        const name = quoted(trace.sites[site]!.name);
        const isOpen = track.zones.flags[stack[0]!] === ZoneFlag.open;
        return faultOf(leaked, {
          severity: 'warning',
          message: `${name} piles up on ${quoted(track.name)}: it is begun again and again inside itself, ${counted(stack.length, 'level')} deep.`,
          cause:
            `A path that runs in most frames skips the end of ${name}. Where ends carry no names, ` +
            'it may be the end of a zone inside it, which then takes the next end.',
          effect: isOpen
            ? 'These sections are left out of the statistics, and all later zones are nested too deep.'
            : 'These sections were closed late, so they are far too long, and all zones in them are nested too deep.',
          advice: 'End the zone on every path, best with a scope guard. `gpu-zones check` finds the path.',
        });
      }),
    );
  },
};

/** For each site that leaks, its sections that lie within one another and began frame after frame, outermost first. */
function leakedStacksOf(trace: Trace, track: Track): Map<number, number[]> {
  const stacks = new Map<number, number[]>();
  // Requests that are under way together nest by chance.
  if (track.kind === 'async') return stacks;
  const frameAt = frameCounter(trace);
  const periodOf = (zone: number): number => {
    if (frameAt) return frameAt(frameTimeOf(track, zone));
    return Math.floor((PARTS * (track.zones.start[zone]! - track.startNs)) / (track.endNs - track.startNs));
  };
  for (const probe of probesOf(track)) {
    for (const [site, sections] of ancestorsBySite(track, probe)) {
      // Without frames, only ends that are missing tell a leak from a slow recursion.
      const stack = frameAt ? sections : sections.filter((zone) => track.zones.flags[zone] === ZoneFlag.open);
      if (stack.length <= (stacks.get(site)?.length ?? 0) || stack.length < LEAST_FRAMES) continue;
      if (new Set(stack.map(periodOf)).size >= LEAST_FRAMES) stacks.set(site, stack.reverse());
    }
  }
  return stacks;
}

function probesOf({ zones, suspects }: Track): Set<number> {
  if (zones.length === 0) return new Set();
  const spread = Array.from({ length: PROBES }, (_, at) => Math.ceil(((at + 1) * zones.length) / PROBES) - 1);
  const lastOpen = suspects.zone.findLast((zone) => zones.flags[zone] === ZoneFlag.open);
  return new Set(lastOpen === undefined ? spread : [lastOpen, ...spread]);
}

function ancestorsBySite({ zones: { site, parent } }: Track, innermost: number): Map<number, number[]> {
  const bySite = new Map<number, number[]>();
  for (let zone = innermost; zone !== NONE; zone = parent[zone]!) {
    memoised(bySite, site[zone]!, () => []).push(zone);
  }
  return bySite;
}
