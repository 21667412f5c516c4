import { relative, resolve, sep } from 'node:path';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { markersOfReport } from '../link/markers';
import { ZoneLocator } from '../link/zone-locator';
import type { ZoneOrigin } from '../protocol/source-link';
import type { Trace } from '../trace/model/trace';
import { plainPath, statOf } from '../source/workspace/paths';
import { Workspace } from '../source/workspace/workspace';

type ZoneRow = Pick<ZoneOrigin, 'name' | 'kind' | 'file' | 'line'>;

export interface ZoneSource {
  /** Relative to the source folder, with forward slashes. */
  file: string;
  line: number;
}

/** Gives each zone its place in `folder`, where there is one best place. */
export async function withSources<Row extends ZoneRow>(
  zones: Row[],
  trace: Trace,
  folder: string,
): Promise<(Row & { source?: ZoneSource })[]> {
  const root = plainPath(resolve(folder));
  const stats = statOf(root);
  if (!stats?.isDirectory())
    throw new Error(`--source: ${folder} ${stats ? 'is not a folder' : 'does not exist'}.`);

  const functions = new Map(trace.sites.map((site) => [keyOf(site), site.function]));
  const copies = new Map(Array.from(trace.sources, ([file, bytes]) => [file, legacyHookDecode(bytes)]));
  const origins = zones.map((zone) => ({
    ...zone,
    function: functions.get(keyOf(zone)),
    embeddedSource: zone.file && copies.get(zone.file),
  }));
  const locator = new ZoneLocator(async () => markersOfReport(await new Workspace([root]).check()));
  const searches = await locator.locate(origins, [root], { staysInRoots: true });

  return zones.map((zone, index) => {
    const [place, rival] = searches[index]!.places;
    if (!place?.confirmed || rival) return zone;
    return { ...zone, source: { file: relative(root, place.path).replaceAll(sep, '/'), line: place.line } };
  });
}

const keyOf = ({ kind, name, file, line }: ZoneRow): string => JSON.stringify([kind, name, file, line]);
