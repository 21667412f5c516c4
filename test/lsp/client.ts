import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { PassThrough } from 'node:stream';
import { onTestFinished } from 'vitest';
import * as lsp from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { uriOf } from '../../server/lsp/open-files';
import { serve } from '../../server/lsp/server';
import { RECOGNISED_MARKUP } from '../../server/protocol/unfollowed';

/** An editor's side of the protocol, talking to a server over streams. */
export class Client {
  /** All that the server has said unasked. */
  readonly heard: { method: string; params: unknown }[] = [];
  private readonly documents = new Map<string, TextDocument>();

  constructor(
    readonly connection: lsp.MessageConnection,
    readonly folder: string,
  ) {
    connection.onNotification((method, params) => void this.heard.push({ method, params }));
    connection.onRequest((method, params) => void this.heard.push({ method, params }));
    connection.listen();
  }

  uri(name: string) {
    return uriOf(join(this.folder, name));
  }

  /** Opens the file with this text, or changes it. */
  async type(name: string, text: string) {
    const version = (this.documents.get(name)?.version ?? 0) + 1;
    const textDocument = { uri: this.uri(name), languageId: '', version, text };
    this.documents.set(name, TextDocument.create(textDocument.uri, '', version, text));
    await this.connection.sendNotification(
      version === 1 ? 'textDocument/didOpen' : 'textDocument/didChange',
      {
        textDocument,
        contentChanges: [{ text }],
      },
    );
  }

  /** Its answer waits for the check of every change so far. */
  recognisedMarkup() {
    return this.connection.sendRequest<string>(RECOGNISED_MARKUP);
  }

  /** Each set of diagnostics that has been published for the file. */
  async published(name: string) {
    await this.recognisedMarkup();
    return this.heard
      .filter(({ method }) => method === 'textDocument/publishDiagnostics')
      .map(({ params }) => params as lsp.PublishDiagnosticsParams)
      .filter(({ uri }) => basename(uri) === name)
      .map(({ diagnostics }) => diagnostics);
  }

  async problems(name: string) {
    return ((await this.published(name)).at(-1) ?? []).map(
      ({ range, code }) => `${range.start.line + 1} ${code}`,
    );
  }

  /** Asks about the place where `needle` first starts. */
  ask<Answer>(method: string, name: string, needle: string) {
    const document = this.documents.get(name)!;
    const position = document.positionAt(document.getText().indexOf(needle));
    return this.connection.sendRequest<Answer>(`textDocument/${method}`, {
      textDocument: { uri: document.uri },
      position,
      range: { start: position, end: position },
      context: { diagnostics: [] },
    });
  }

  async apply(name: string, { edit }: lsp.CodeAction) {
    const edits =
      edit!.changes?.[this.uri(name)] ?? (edit!.documentChanges![0] as lsp.TextDocumentEdit).edits;
    await this.type(name, TextDocument.applyEdits(this.documents.get(name)!, edits as lsp.TextEdit[]));
  }
}

/** As VS Code introduces itself. */
const capableEditor = (uri: string): Partial<lsp.InitializeParams> => ({
  workspaceFolders: [{ uri, name: 'project' }],
  capabilities: {
    window: { workDoneProgress: true },
    workspace: { workspaceEdit: { documentChanges: true } },
    textDocument: {
      hover: { contentFormat: ['markdown'] },
      codeAction: { codeActionLiteralSupport: { codeActionKind: { valueSet: ['quickfix'] } } },
    },
  },
});

/** Starts a server on a folder of `files`, opens those in `opened`, and waits for the first check. */
export async function connect(
  files: Record<string, string>,
  { introduction = capableEditor, opened = Object.keys(files) } = {},
) {
  const folder = mkdtempSync(join(tmpdir(), 'gpu-zones-'));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  const [up, down] = [new PassThrough(), new PassThrough()];
  const ends = (from: PassThrough, to: PassThrough) =>
    [new lsp.StreamMessageReader(from), new lsp.StreamMessageWriter(to)] as const;
  serve(lsp.createConnection(...ends(up, down)));
  const client = new Client(lsp.createMessageConnection(...ends(down, up)), folder);
  onTestFinished(async () => {
    await client.recognisedMarkup();
    client.connection.dispose();
    rmSync(folder, { recursive: true });
  });

  await client.connection.sendRequest('initialize', {
    processId: null,
    capabilities: {},
    ...introduction(uriOf(folder)),
  });
  await client.connection.sendNotification('initialized', {});
  for (const name of opened) await client.type(name, files[name]);
  await client.recognisedMarkup();
  return client;
}
