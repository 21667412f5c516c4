import { spawn } from 'node:child_process';
import { expect, onTestFinished, test } from 'vitest';
import * as lsp from 'vscode-languageserver/node';
import { bundleWithGrammars, preload } from '../cli/check-command';
import { LEAK } from '../source/workspace/project';
import { Client } from './client';

/** Makes a process take itself for Windows, and treat paths that have a drive letter as Windows does. */
const AS_ON_WINDOWS = `
  import path from 'node:path';
  const [native, windows] = [{ ...path }, { ...path.win32 }];
  for (const name of ['basename', 'dirname', 'extname', 'isAbsolute', 'join', 'relative', 'resolve'])
    path[name] = (...args) => (/^[a-z]:/i.test(args[0]) ? windows : native)[name](...args);
  path.sep = windows.sep;
  Object.defineProperty(process, 'platform', { value: 'win32' });`;

const command = await bundleWithGrammars('server/lsp/main.ts');

test('a folder, its configuration and a file go together, however their drive is spelt', async () => {
  const server = spawn(process.execPath, [...preload(AS_ON_WINDOWS), ...command, '--stdio']);
  const client = new Client(lsp.createMessageConnection(server.stdout, server.stdin), '');
  onTestFinished(() => {
    client.connection.dispose();
    server.kill();
  });
  await client.connection.sendRequest('initialize', {
    processId: null,
    capabilities: {},
    workspaceFolders: [{ uri: 'file:///C:/My%20Game', name: 'game' }],
  });
  await client.connection.sendNotification('initialized', {});
  const open = (uri, text) =>
    client.connection.sendNotification('textDocument/didOpen', {
      textDocument: { uri, languageId: '', version: 1, text },
    });
  await open('file:///C%3A/My%20Game/.gpu-zones.json', '{ "exclude": ["third party/"] }');
  await open('file:///c:/My%20Game/third%20party/b.cpp', LEAK);
  await open('file:///C:/My%20Game/src/a.cpp', LEAK);
  await client.recognisedMarkup();

  const published = client.heard.filter(({ method }) => method === 'textDocument/publishDiagnostics');
  expect(published.map(({ params }) => [params.uri, params.diagnostics[0].range.start])).toEqual([
    ['file:///C:/My%20Game/src/a.cpp', { line: 2, character: 12 }],
  ]);
});
