import type { Connection } from 'vscode-languageserver/node';
import { SourceLinker } from '../link/source-linker';
import { FIND_SOURCE, type FindSourceParams, type SourceSearch } from '../protocol/source-link';

export function serveSourceLinks(connection: Connection, roots: () => string[]): void {
  connection.onRequest(FIND_SOURCE, ({ origin, unsaved }: FindSourceParams): Promise<SourceSearch> =>
    new SourceLinker(roots(), unsaved).find(origin),
  );
}
