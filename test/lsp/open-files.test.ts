import { mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { type CodeAction, FileChangeType, type Hover } from 'vscode-languageserver/node';
import { LOCATE_ZONES } from '../../server/protocol/source-link';
import { folderWith } from '../link/folder';
import { LEAK } from '../source/workspace/project';
import { type Client, connect } from './client';

const WRAPPERS =
  'void OpenPass(const char* name) { sg_push_debug_group(name); }\nvoid ShutPass() { sg_pop_debug_group(); }\n';
const USER = 'void sky(bool skip) {\n  OpenPass("sky");\n  if (skip) return;\n  ShutPass();\n}\n';
const LEAKS = ['3 unclosed-zone'];

const tell = (client: Client, type: FileChangeType, name: string) =>
  client.connection.sendNotification('workspace/didChangeWatchedFiles', {
    changes: [{ uri: client.uri(name), type }],
  });

function remove(client: Client, name: string) {
  rmSync(join(client.folder, name));
  return tell(client, FileChangeType.Deleted, name);
}

function write(client: Client, name: string, text: string | Buffer) {
  writeFileSync(join(client.folder, name), text);
  return tell(client, FileChangeType.Created, name);
}

describe('an open file that goes from the disk', () => {
  test('causes no warnings, here or elsewhere, until it is back', async () => {
    const client = await connect({ 'pass.cpp': WRAPPERS + LEAK, 'sky.cpp': USER });
    const problems = async () => [await client.problems('pass.cpp'), await client.problems('sky.cpp')];
    expect(await problems()).toEqual([['5 unclosed-zone'], LEAKS]);
    await remove(client, 'pass.cpp');
    expect(await problems()).toEqual([[], []]);
    await write(client, 'pass.cpp', WRAPPERS + LEAK);
    expect(await problems()).toEqual([['5 unclosed-zone'], LEAKS]);
  });

  test('has its warnings under the new name alone', async () => {
    const client = await connect({ 'old.cpp': LEAK });
    renameSync(join(client.folder, 'old.cpp'), join(client.folder, 'new.cpp'));
    await tell(client, FileChangeType.Deleted, 'old.cpp');
    expect([await client.problems('old.cpp'), await client.problems('new.cpp')]).toEqual([[], LEAKS]);
  });

  test('is dropped with its folder, even one that git ignores', async () => {
    const client = await connect({ '.gitignore': 'out' }, { opened: [] });
    mkdirSync(join(client.folder, 'out/gen'), { recursive: true });
    await write(client, 'out/gen/a.cpp', LEAK);
    await client.type('out/gen/a.cpp', LEAK);
    expect(await client.problems('a.cpp')).toEqual(LEAKS);
    rmSync(join(client.folder, 'out/gen'), { recursive: true });
    await tell(client, FileChangeType.Deleted, 'out/gen');
    expect(await client.problems('a.cpp')).toEqual([]);
  });

  test('is dropped if its edits were saved, in whatever encoding and line ends', async () => {
    const client = await connect({ 'a.cpp': '' });
    const text = `${LEAK}// Größe\n`;
    await client.type('a.cpp', text);
    expect(await client.problems('a.cpp')).toEqual(LEAKS);
    writeFileSync(join(client.folder, 'a.cpp'), Buffer.from(text.replaceAll('\n', '\r\n'), 'latin1'));
    await client.connection.sendNotification('textDocument/didSave', {
      textDocument: { uri: client.uri('a.cpp') },
    });
    await client.recognisedMarkup();
    await remove(client, 'a.cpp');
    expect(await client.problems('a.cpp')).toEqual([]);
  });

  test('is dropped if it was rewritten first, as in a rebase, and the tab did not follow', async () => {
    const client = await connect({ 'a.cpp': LEAK });
    await write(client, 'a.cpp', WRAPPERS);
    expect(await client.problems('a.cpp')).toEqual(LEAKS);
    await remove(client, 'a.cpp');
    expect(await client.problems('a.cpp')).toEqual([]);
  });

  test('no longer configures anything', async () => {
    const client = await connect({ 'a.cpp': LEAK, '.gpu-zones.json': '{ "exclude": ["a.cpp"] }' });
    expect(await client.problems('a.cpp')).toEqual([]);
    await remove(client, '.gpu-zones.json');
    expect(await client.problems('a.cpp')).toEqual(LEAKS);
  });

  test('is still checked with edits from before or after, as a new file is', async () => {
    const client = await connect({ 'before.cpp': '', 'after.cpp': LEAK });
    await client.type('before.cpp', LEAK);
    await client.type('new.cpp', LEAK);
    await client.recognisedMarkup();
    await remove(client, 'before.cpp');
    await remove(client, 'after.cpp');
    expect(await client.problems('after.cpp')).toEqual([]);
    await client.type('after.cpp', `${LEAK}\n`);
    for (const name of ['before.cpp', 'after.cpp', 'new.cpp'])
      expect(await client.problems(name)).toEqual(LEAKS);
  });
});

describe.skipIf(process.platform === 'win32')('a file that is open through a link', () => {
  async function linked() {
    const client = await connect({ 'sky.cpp': LEAK }, { opened: [] });
    symlinkSync('sky.cpp', join(client.folder, 'alias.cpp'));
    return client;
  }

  test('is checked once, and has its warnings, hovers and fixes in its tab until that closes', async () => {
    const client = await linked();
    const problems = async () => [await client.problems('sky.cpp'), await client.problems('alias.cpp')];
    await client.type('alias.cpp', `\n${LEAK}`);
    expect(await problems()).toEqual([[], ['4 unclosed-zone']]);
    expect(JSON.stringify(await client.ask<Hover>('hover', 'alias.cpp', 'sg_push'))).toContain(
      'alias.cpp#L5',
    );
    expect(await client.ask<CodeAction[]>('codeAction', 'alias.cpp', 'return')).not.toEqual([]);
    await client.connection.sendNotification('textDocument/didClose', {
      textDocument: { uri: client.uri('alias.cpp') },
    });
    expect(await problems()).toEqual([LEAKS, []]);
  });

  test('and under its own name has its warnings in each tab that shows the newest text', async () => {
    const client = await linked();
    const problems = async () => [await client.problems('sky.cpp'), await client.problems('alias.cpp')];
    await client.type('sky.cpp', LEAK);
    await client.type('alias.cpp', LEAK);
    expect(await problems()).toEqual([LEAKS, LEAKS]);
    await client.type('sky.cpp', `\n${LEAK}`);
    expect(await problems()).toEqual([['4 unclosed-zone'], []]);
  });

  test.each([undefined, 'sky.cpp'])('has the zones of a capture that names the file %s', async (name) => {
    const client = await linked();
    const path = join(client.folder, 'alias.cpp');
    const origins = [{ name: 'sky', kind: 'gpu', file: name && join(client.folder, name), line: 2 }];
    await client.type('alias.cpp', `\n${LEAK}`);
    const params = { origins, copies: [], open: [path], unsaved: [[path, `\n${LEAK}`]] };
    expect(await client.connection.sendRequest(LOCATE_ZONES, params)).toEqual([
      [{ path, line: 3, confirmed: true }],
    ]);
  });

  test('to a folder that is excluded stays excluded', async () => {
    const client = await connect({ '.gpu-zones.json': '{ "exclude": ["vendor/"] }' }, { opened: [] });
    symlinkSync(folderWith({ 'lib.cpp': LEAK }), join(client.folder, 'vendor'));
    await tell(client, FileChangeType.Created, 'vendor');
    await client.type('vendor/lib.cpp', LEAK);
    expect(await client.problems('lib.cpp')).toEqual([]);
  });
});

test.runIf(process.platform === 'linux')(
  'where letter case tells files apart, it does so here too',
  async () => {
    const client = await connect({ 'a.cpp': LEAK, 'A.cpp': LEAK.replace('return', 'log()') });
    expect([await client.problems('a.cpp'), await client.problems('A.cpp')]).toEqual([LEAKS, []]);
    const origins = ['/ci/a.cpp', '/ci/A.cpp'].map((file) => ({ name: 'sky', kind: 'gpu', file, line: 2 }));
    writeFileSync(join(client.folder, 'A.cpp'), LEAK);
    const places = await client.connection.sendRequest(LOCATE_ZONES, { origins, copies: [], unsaved: [] });
    expect(places).toMatchObject(['a.cpp', 'A.cpp'].map((name) => [{ path: join(client.folder, name) }]));
  },
);
