import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { foldersGlob, READABLE_FILES } from '../../server/source/workspace/watched-paths';
import type { CodeAction, Hover } from 'vscode-languageserver/node';
import { connect } from './client';

const LEAKY = 'void sky() {\n  nvtxRangePushA("[a]`*");\n  if (night) return;\n  nvtxRangePop();\n}\n';
const CORRECT = LEAKY.replace('return', 'dim()');
const WARNED = ['3 unclosed-zone'];
const bare = (rootUri: string) => ({ rootUri });

test.each([
  ['rootUri', bare],
  ['rootPath', (uri) => ({ rootPath: fileURLToPath(uri) })],
  ['rootUri beside no folders', (rootUri) => ({ rootUri, workspaceFolders: [] })],
])('the project is found by %s, and nothing is asked of the editor', async (_, introduction) => {
  const client = await connect({ 'sky.cpp': LEAKY }, { introduction, opened: [] });
  expect(await client.problems('sky.cpp')).toEqual(WARNED);
  expect(client.heard.map(({ method }) => method)).toEqual(['textDocument/publishDiagnostics']);
});

test('without a project, an open file is checked alone', async () => {
  const files = { 'sky.cpp': LEAKY, 'sea.cpp': LEAKY };
  const client = await connect(files, { introduction: () => ({ rootUri: null }), opened: ['sky.cpp'] });
  expect([await client.problems('sky.cpp'), await client.problems('sea.cpp')]).toEqual([WARNED, []]);
});

test('an editor that can watch files is asked to', async () => {
  const capabilities = { workspace: { didChangeWatchedFiles: { dynamicRegistration: true } } };
  const client = await connect({}, { introduction: (rootUri) => ({ rootUri, capabilities }) });
  const watchers = client.heard.flatMap(({ params }) => params.registrations[0].registerOptions.watchers);
  expect(watchers).toEqual([{ globPattern: READABLE_FILES }, { globPattern: foldersGlob([]), kind: 5 }]);
});

test('where no files are watched, a save finds those that changed, came and went', async () => {
  const files = { 'open.cpp': '', 'changed.cpp': CORRECT, 'gone.cpp': LEAKY };
  const client = await connect(files, { introduction: bare, opened: ['open.cpp'] });
  writeFileSync(join(client.folder, 'changed.cpp'), LEAKY);
  writeFileSync(join(client.folder, 'new.cpp'), LEAKY);
  rmSync(join(client.folder, 'gone.cpp'));
  await client.connection.sendNotification('textDocument/didSave', {
    textDocument: { uri: client.uri('open.cpp') },
  });
  const problems = () =>
    Promise.all(['changed', 'new', 'gone'].map((name) => client.problems(`${name}.cpp`)));
  await expect.poll(problems, { timeout: 20_000 }).toEqual([WARNED, WARNED, []]);
});

test('a fix comes without a version for an editor that knows none', async () => {
  const client = await connect({ 'sky.cpp': LEAKY }, { introduction: bare });
  const [action] = await client.ask<CodeAction[]>('codeAction', 'sky.cpp', 'return');
  expect(Object.keys(action.edit!)).toEqual(['changes']);
  await client.apply('sky.cpp', action);
  expect(await client.problems('sky.cpp')).toEqual([]);
});

test('a hover is plain text for an editor without Markdown', async () => {
  const client = await connect({ 'sky.cpp': CORRECT }, { introduction: bare });
  expect((await client.ask<Hover>('hover', 'sky.cpp', 'nvtxRangePushA')).contents).toEqual({
    kind: 'plaintext',
    value: expect.stringMatching(
      /^GPU Zones: begins zone \[a\]`\* in NVTX\. It ends at line 4\.\n\n- Must not/,
    ),
  });
});
