import type { Connection } from 'vscode-languageserver/node';
import { markersOfReport } from '../link/markers';
import { ZoneLocator } from '../link/zone-locator';
import {
  FIND_SOURCE,
  type FindSourceParams,
  LOCATE_ZONES,
  type LocateZonesParams,
  type SourceSearch,
  type ZoneOrigin,
} from '../protocol/source-link';
import { CanonicalPaths } from '../source/workspace/canonical-paths';
import type { Checker } from './checker';

export function serveSourceLinks(connection: Connection, checker: Checker): ZoneLocator {
  const locator = new ZoneLocator(async () => (await checker.withReport(markersOfReport)) ?? []);

  /**
   * The editor cannot tell which paths lead to one file, so each result uses the path by which the editor knows the
   * file.
   */
  async function locate(
    origins: ZoneOrigin[],
    { unsaved, pathMappings, open = [], trusted = [] }: Omit<FindSourceParams, 'origin'>,
  ): Promise<SourceSearch[]> {
    const searches = await locator.locate(origins, checker.roots, {
      unsaved,
      pathMappings,
      trusted: [...trusted, ...open],
    });
    const documents = new CanonicalPaths(open);
    const found = new Set(
      searches.flatMap(({ places, rejected }) => [...places.map(({ path }) => path), ...rejected]),
    );
    const editorPaths = new Map(
      [...found].map((path) => [path, documents.known(path) ?? checker.files.editorPathOf(path)]),
    );
    return searches.map(({ places, rejected }) => ({
      places: places.map((place) => ({ ...place, path: editorPaths.get(place.path)! })),
      rejected: [...new Set(rejected.map((path) => editorPaths.get(path)!))],
    }));
  }

  connection.onRequest(FIND_SOURCE, async (params: FindSourceParams) => {
    // A jump is rare and must be right, also where the editor watches no files.
    locator.changedOnDisk();
    const [search] = await locate([params.origin], params);
    return search;
  });

  connection.onRequest(LOCATE_ZONES, async (params: LocateZonesParams) => {
    const texts = new Map<string | undefined, string>(params.copies);
    const whole = params.origins.map((origin) => ({ ...origin, embeddedSource: texts.get(origin.file) }));
    const searches = await locate(whole, params);
    return searches.map(({ places }) => places.filter(({ confirmed }) => confirmed));
  });
  return locator;
}
