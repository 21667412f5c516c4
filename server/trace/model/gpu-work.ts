import { memoised } from '../../collections';
import type { ZoneSite } from '../../protocol/capture';
import { type Trace, type Track, NONE } from './trace';
import { byKindAndGroup, siteKey } from './trace-builder';

/** Whether a zone's time is time in which the device worked. An annotation's and a wait's is not. */
export const isGpuWork = ({ sites }: Trace, { kind, zones }: Track, zone: number): boolean =>
  kind === 'gpu' && sites[zones.site[zone]!]!.role === undefined;

/** Makes these tracks GPU time. A site that is also on another track becomes two. */
export function markAsGpu(trace: Trace, tracks: Set<Track>): void {
  if ([...tracks].every(({ kind }) => kind === 'gpu')) return;
  for (const track of tracks) track.kind = 'gpu';
  trace.tracks.sort(byKindAndGroup);

  const sites: ZoneSite[] = [];
  const idsByKey = new Map<string, number>();
  const idOf = (site: ZoneSite): number => memoised(idsByKey, siteKey(site), () => sites.push(site) - 1);
  const noIds = (): Int32Array => new Int32Array(trace.sites.length).fill(NONE);
  const newIds = { gpu: noIds(), cpu: noIds(), async: noIds() };
  for (const { kind, zones } of trace.tracks) {
    const ids = newIds[kind];
    for (let zone = 0; zone < zones.length; zone++) {
      const old = zones.site[zone]!;
      if (ids[old] === NONE) ids[old] = idOf({ ...trace.sites[old]!, kind });
      zones.site[zone] = ids[old]!;
    }
  }
  trace.sites = sites;
}
