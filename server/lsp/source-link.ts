import type { Connection } from 'vscode-languageserver/node';
import { MarkerScanner } from '../link/marker-scanner';
import { markersOfReport } from '../link/markers';
import { NameIndex } from '../link/name-index';
import { SourceLinker } from '../link/source-linker';
import { FIND_SOURCE, type FindSourceParams, type SourceSearch } from '../protocol/source-link';
import type { Checker } from './checker';

export function serveSourceLinks(connection: Connection, checker: Checker): void {
  const scanner = new MarkerScanner();
  connection.onRequest(
    FIND_SOURCE,
    async ({ origin, unsaved, pathMappings }: FindSourceParams): Promise<SourceSearch> => {
      if (origin.file) return new SourceLinker(checker.roots, unsaved, { pathMappings }).find(origin);
      const sites = (await checker.withReport(markersOfReport)) ?? [];
      const scanned = await scanner.scan(checker.roots, new Map(unsaved));
      return { places: new NameIndex([...sites, ...scanned]).find(origin), rejected: [] };
    },
  );
}
