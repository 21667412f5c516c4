import { memoised } from '../../collections';
import type { Trace, Track } from '../model/trace';

const known = new WeakMap<Trace['sites'], Uint32Array>();

/**
 * For each site, the site that represents it from frame to frame. Names that are used once and differ only in a
 * number, such as `frame 12`, share one. Any other site represents itself.
 */
export function zoneKeys({ sites, tracks }: Trace): Uint32Array {
  if (known.has(sites)) return known.get(sites)!;
  const counts = sites.some(({ name }) => /\d/.test(name)) ? countSections(tracks, sites.length) : [];
  const firstSites = new Map<string, number>();
  const keys = Uint32Array.from(sites, ({ kind, name, file, line }, site) => {
    if (counts[site] !== 1) return site;
    const pattern = JSON.stringify([kind, name.replace(/\d+/g, '0'), file, line]);
    return memoised(firstSites, pattern, () => site);
  });
  known.set(sites, keys);
  return keys;
}

function countSections(tracks: Track[], siteCount: number): Uint32Array {
  const counts = new Uint32Array(siteCount);
  for (const { site, length } of tracks.map(({ zones }) => zones))
    for (let zone = 0; zone < length; zone++) counts[site[zone]!]!++;
  return counts;
}
