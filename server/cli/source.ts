import { relative, resolve, sep } from 'node:path';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { MarkerScanner } from '../link/marker-scanner';
import { markersOfReport } from '../link/markers';
import { NameIndex } from '../link/name-index';
import { SourceLinker } from '../link/source-linker';
import type { SourcePlace, ZoneOrigin } from '../protocol/source-link';
import type { Trace } from '../trace/model/trace';
import { statOf } from '../workspace/paths';
import { Workspace } from '../workspace/workspace';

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
  const root = resolve(folder);
  const stats = statOf(root);
  if (!stats?.isDirectory())
    throw new Error(`--source: ${folder} ${stats ? 'is not a folder' : 'does not exist'}.`);

  const linker = new SourceLinker([root], [], { staysInRoots: true });
  const functions = new Map(trace.sites.map((site) => [keyOf(site), site.function]));
  const copies = new Map(Array.from(trace.sources, ([file, bytes]) => [file, legacyHookDecode(bytes)]));
  let names: NameIndex | undefined;

  async function placesOf(zone: Row): Promise<SourcePlace[]> {
    if (!zone.file) return (names ??= await indexNames(root)).find(zone);
    const origin = { ...zone, function: functions.get(keyOf(zone)), embeddedSource: copies.get(zone.file) };
    return (await linker.find(origin)).places;
  }

  const rows: (Row & { source?: ZoneSource })[] = [];
  for (const zone of zones) {
    const [place, rival] = await placesOf(zone);
    if (!place?.confirmed || rival) rows.push(zone);
    else {
      const file = relative(root, place.path).replaceAll(sep, '/');
      rows.push({ ...zone, source: { file, line: place.line } });
    }
  }
  return rows;
}

async function indexNames(root: string): Promise<NameIndex> {
  const report = await new Workspace([root]).check();
  return new NameIndex([...markersOfReport(report), ...(await new MarkerScanner().scan([root]))]);
}

const keyOf = ({ kind, name, file, line }: ZoneRow): string => JSON.stringify([kind, name, file, line]);
