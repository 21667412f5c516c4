import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import * as tasks from '../../../server/source/workspace/index-tasks';
import { Workspace } from '../../../server/source/workspace/workspace';
import { folderWith } from '../../link/folder';
import { LEAK } from './project';

const FILES = {
  'zones.h':
    'inline void Enter() { sg_push_debug_group("z"); }\ninline void Leave() { sg_pop_debug_group(); }',
  'draw.cpp': '#include "zones.h"\nvoid f(bool a) {\nEnter();\nif (a) return;\nLeave();\n}',
  'a.rs': 'fn f(e: E) { e.push_debug_group("a"); if a { return; } e.pop_debug_group(); }',
  'a.cs': 'class A { void F() { cmd.BeginSample("a"); if (a) return; cmd.EndSample("a"); } }',
  'a.js': 'function f(p) { p.pushDebugGroup("a"); if (a) return; p.popDebugGroup(); }',
  'a.py':
    'from nvtx import push_range as a, pop_range as b\ndef f():\n  a("z")\n  if c:\n    return\n  b()\n',
};

async function answerOf(root, cacheFolder?, prepare = (workspace) => workspace) {
  const workspace = new Workspace([root], { cacheFolder });
  prepare(workspace);
  const { files, sites, diagnostics, unfollowed } = await workspace.check();
  return {
    files,
    sites,
    unfollowed,
    diagnostics: diagnostics.map((each) => ({ ...each, finding: undefined })),
  };
}

async function warmed() {
  const [root, cache] = [folderWith(FILES), join(folderWith({}), 'cache')];
  const answer = await answerOf(root, cache);
  expect(answer.diagnostics).toHaveLength(5);
  return { root, cache, answer, file: join(cache, readdirSync(cache)[0]) };
}

afterEach(() => vi.restoreAllMocks());

test('a second run indexes nothing, and gives the same answer in every language', async () => {
  const { root, cache, answer } = await warmed();
  const perform = vi.spyOn(tasks, 'perform');
  expect(await answerOf(root, cache)).toEqual(answer);
  expect(perform).not.toHaveBeenCalled();
  expect(await answerOf(root)).toEqual(answer);
  expect(perform).toHaveBeenCalled();
});

test('after any changes to the files, the cache gives the answer of a run without it', async () => {
  const { root, cache } = await warmed();
  const texts = [
    FILES['zones.h'],
    FILES['draw.cpp'],
    LEAK,
    `\n${LEAK}`,
    'void Enter() {}\nvoid Leave() {}',
    '',
  ];
  const change = fc.tuple(fc.constantFrom('zones.h', 'draw.cpp', 'other.cpp'), fc.constantFrom(...texts));
  for (const [name, text] of fc.sample(change, { seed: 1, numRuns: 30 })) {
    writeFileSync(join(root, name), text);
    expect(await answerOf(root, cache)).toEqual(await answerOf(root));
  }
});

test('a damaged cache changes nothing, and is replaced', async () => {
  const { root, cache, answer, file } = await warmed();
  const sound = readFileSync(file);
  for (const at of fc.sample(fc.noBias(fc.nat(sound.length - 1)), { seed: 1, numRuns: 6 }))
    for (const damaged of [sound.subarray(0, at), sound.with(at, sound[at] ^ 1)]) {
      writeFileSync(file, damaged);
      expect(await answerOf(root, cache)).toEqual(answer);
      expect(readFileSync(file).equals(damaged)).toBe(false);
    }
});

test('a cache that cannot be written changes nothing', async () => {
  const { root, answer, file } = await warmed();
  expect(await answerOf(root, join(file, 'below-a-file'))).toEqual(answer);
});

test('text that has not been saved stays out of the cache', async () => {
  const [root, cache] = [folderWith(FILES), folderWith({})];
  const unsaved = LEAK.replace('sky', 'secret');
  await answerOf(root, cache, (workspace) => workspace.setDocument(join(root, 'draw.cpp'), unsaved));
  const stored = readFileSync(join(cache, readdirSync(cache)[0]), 'latin1');
  expect([stored.includes('Enter'), stored.includes('secret')]).toEqual([true, false]);
});

test.skipIf(process.platform === 'win32')('only its owner can read the cache', async () => {
  expect(statSync((await warmed()).file).mode & 0o077).toBe(0);
});

test('only the newest caches are kept, and other files in their folder stay', async () => {
  const old = Array.from({ length: 70 }, (_, number) => [`${String(number).padStart(27, 'a')}.index`, '']);
  const cache = folderWith({ ...Object.fromEntries(old), 'notes.index': '' });
  await answerOf(folderWith(FILES), cache);
  expect(readdirSync(cache)).toHaveLength(65);
  expect(readdirSync(cache)).toContain('notes.index');
});

test.each([
  [300, 'unclosed-zone'],
  [1000, 'not-checked'],
])('a chain of %i branches gives %s, with the cache too', async (count, rule) => {
  const root = folderWith({ 'a.cpp': LEAK.replace('if (skip)', 'if (a) { g(); } else '.repeat(count)) });
  const cache = folderWith({});
  for (const folder of [undefined, cache, cache])
    expect((await answerOf(root, folder)).diagnostics).toMatchObject([{ rule }]);
});
