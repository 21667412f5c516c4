/** Runs under Wine, in VS Code's place: with the built server and reader, and the extension's own handling of paths. */

import { fork } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as lsp from 'vscode-languageserver/node';
import { URI } from 'vscode-uri';
import { CaptureProcess } from '../../extension/capture/capture-process';
import { describeDocuments, mayBeIn } from '../../extension/source/document-paths';
import { lensLines } from '../../extension/source/lens-lines';
import { relatedWarnings } from '../../extension/source/related-warnings';
import { AS_RECORDED } from '../../server/protocol/findings';
import { FIND_SOURCE, LOCATE_ZONES } from '../../server/protocol/source-link';
import { RECOGNISED_MARKUP } from '../../server/protocol/unfollowed';

export interface Session {
  /** The folder of the bundles. */
  dist: string;
  folder: string;
  document: string;
  /** Typed above the document's text, and not saved. */
  typed?: string;
  capture: string;
  pathMappings?: Record<string, string>;
  /** Starts the server as other editors do. */
  overStdio?: boolean;
  nodeOptions?: string;
}

function startServer({ dist, overStdio }: Session) {
  const server = overStdio
    ? fork(join(dist, 'cli.js'), ['lsp'], { silent: true })
    : fork(join(dist, 'server.js'), ['--node-ipc'], { silent: true });
  process.on('exit', () => server.kill());
  return overStdio
    ? lsp.createMessageConnection(server.stdout, server.stdin)
    : lsp.createMessageConnection(new lsp.IPCMessageReader(server), new lsp.IPCMessageWriter(server));
}

function openCapture({ dist, capture }: Session) {
  return new Promise<{ reader: CaptureProcess; status }>((resolve) => {
    const reader = new CaptureProcess(
      join(dist, 'capture.js'),
      (status) => status.type !== 'loading' && resolve({ reader, status }),
      () => undefined,
    );
    reader.start(capture, AS_RECORDED);
  });
}

async function run(session: Session) {
  process.env.NODE_OPTIONS = session.nodeOptions ?? '';
  const { reader, status } = await openCapture(session);
  if (status.type !== 'opened') return status;

  const server = startServer(session);
  const published = new Map<string, lsp.Diagnostic[]>();
  server.onNotification('textDocument/publishDiagnostics', ({ uri, diagnostics }) => {
    published.set(uri, diagnostics);
  });
  server.listen();
  const workspaceFolders = [{ uri: session.folder, name: 'game' }];
  await server.sendRequest('initialize', { processId: null, capabilities: {}, workspaceFolders });
  await server.sendNotification('initialized', {});
  // The folder is checked before the document opens, as when the user comes to it later.
  await server.sendRequest(RECOGNISED_MARKUP);

  const uri = URI.parse(session.document);
  const text = (session.typed ?? '') + readFileSync(uri.fsPath, 'utf8');
  const textDocument = { uri: session.document, languageId: 'cpp', version: 1, text };
  await server.sendNotification('textDocument/didOpen', { textDocument });
  await server.sendRequest(RECOGNISED_MARKUP);
  const warnings = (published.get(session.document) ?? []).map((diagnostic) => ({
    uri,
    diagnostic: {
      ...diagnostic,
      relatedInformation: diagnostic.relatedInformation.map(({ location }) => ({
        location: { ...location, uri: URI.parse(location.uri) },
      })),
    },
  }));

  const document = { uri, isDirty: !!session.typed, getText: () => text };
  const circumstances = { ...describeDocuments([document], document), pathMappings: session.pathMappings };
  const origins = (await reader.ask('sourceZones', undefined)).filter((zone) => mayBeIn(zone, uri));
  const places = await server.sendRequest(LOCATE_ZONES, { origins, copies: [], ...circumstances });
  const located = origins.map((zone, index) => ({ zone, places: places[index] }));
  const jump = await server.sendRequest(FIND_SOURCE, {
    origin: origins.find(({ file }) => file),
    ...circumstances,
  });
  return {
    warnings: [...published].flatMap(([uri, all]) =>
      all.map(({ range }) => `${uri}:${range.start.line + 1}`),
    ),
    jumps: jump.places.map(({ path, line }) => `${path}:${line}`),
    lenses: [...lensLines(uri, located, relatedWarnings(located, warnings))].map(([index, line]) => ({
      line: index + 1,
      medians: line.zones.map(({ figures }) => figures.medianNs),
      findings: [...line.findings].map((finding) => status.overview.findings[finding].check),
    })),
  };
}

void run(JSON.parse(process.argv[2])).then((seen) => {
  console.log(JSON.stringify(seen));
  process.exit();
});
