import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { runsFolder } from '../../extension/record/runs-folder';
import { changeNotes } from '../../extension/record/runs-notes';
import { baseOf, RunStore } from '../../extension/record/runs-store';
import { figuresOf, sinceBase, timeOf } from '../../extension/record/runs-wording';

let store: RunStore;
beforeEach(() => {
  const scratch = mkdtempSync(join(tmpdir(), 'runs-'));
  store = new RunStore(join(scratch, 'runs'));
  return () => rmSync(scratch, { recursive: true });
});

const at = (minute, second = 0) => new Date(2020, 2, 9, 14, minute, second);
const runAt = (path) => store.list().find((run) => run.path === path);
const basePath = (path) => baseOf(runAt(path), store.list())?.path;
function record(program, minute, content = 'recorded') {
  const path = store.reserve(program, at(minute));
  writeFileSync(path, content);
  return path;
}

test('a run is compared with the last one of its own program that holds anything', () => {
  expect(store.list()).toEqual([]);
  const [first, , , second] = [record('a b', 0), record('a/b', 1), record('a b', 2, ''), record('a b', 3)];
  record('a b', 4);
  expect([first, second].map(basePath)).toEqual([undefined, first]);
  expect(store.list().map(({ startedAt }) => new Date(startedAt).getMinutes())).toEqual([4, 3, 2, 1, 0]);
});

test('a pin holds for its program until it is moved, taken off or deleted', () => {
  const [a, b, c, d] = [0, 1, 2, 3].map((minute) => record('game', minute));
  const [other, , otherLast] = [4, 5, 6].map((minute) => record('tool', minute));
  store.setPinned(runAt(other), true);
  store.setPinned(runAt(a), true);
  expect(basePath(d)).toBe(a);
  store.setPinned(runAt(b), true);
  expect([a, b, d].map(basePath)).toEqual([b, a, b]);
  store.setPinned(runAt(b), false);
  expect(basePath(d)).toBe(c);
  store.setPinned(runAt(b), true);
  store.delete(runAt(b));
  expect([d, otherLast].map(basePath)).toEqual([c, other]);
  expect(readdirSync(store.folder).filter((name) => name.startsWith(basename(b)))).toEqual([]);
});

test('two windows get a path each in one second, and keep each other’s changes', () => {
  const paths = [store, new RunStore(store.folder)].map((window) => window.reserve('game', at(2, 5)));
  expect(paths.map((path) => basename(path))).toEqual([
    'game-2020-03-09-140205.zones',
    'game-2020-03-09-140205-2.zones',
  ]);
  writeFileSync(paths[0], 'recorded');
  const stale = runAt(paths[0]);
  changeNotes(paths[0], { name: 'from the other window' });
  store.setPinned(stale, true);
  for (const path of paths) store.release(path);
  expect(store.list()).toMatchObject([{ name: 'from the other window', pinnedAt: expect.any(Number) }]);
  expect(existsSync(`${paths[1]}.json`)).toBe(false);
});

test.each(['../../up', 'C:\\Windows\\x', '--help', 'a\0b\n', '..', '', '𠀀'.repeat(500), '__proto__'])(
  'program name %# stays text',
  (program) => {
    const path = record(program, 0);
    expect(dirname(path)).toBe(store.folder);
    expect(basename(path)).toMatch(/^[\p{L}_][\p{L}\d_-]*\.zones$/u);
    expect(runAt(path).program).toBe(program || 'run');
  },
);

test('reads notes of version 1, also as an editor saves them, and keeps fields that it does not know', () => {
  const path = record('game', 0);
  const notes = { program: 'My Game', startedAt: 5, name: 'old', pinnedAt: 7, frameNs: 16.7e6, limit: 'gpu' };
  writeFileSync(`${path}.json`, `\uFEFF${JSON.stringify({ version: 1, ...notes, commit: 'abc' })}\r\n`);
  expect(runAt(path)).toEqual({ ...notes, path, bytes: 8 });
  expect(figuresOf(runAt(path))).toEqual(['16.7 ms', 'GPU-bound']);
  changeNotes(path, { name: undefined });
  expect(JSON.parse(readFileSync(`${path}.json`, 'utf8'))).toEqual({
    version: 1,
    ...notes,
    name: undefined,
    commit: 'abc',
  });
});

test.each(['', '{"version":1,"name":"cut sh', 'null', '[]'])(
  'damaged notes %j lose no run and are kept',
  (text) => {
    const [first, second] = [record('My Game', 0), record('My Game', 1)];
    writeFileSync(`${second}.json`, text);
    expect(basePath(second)).toBe(first);
    changeNotes(second, { name: 'again' });
    expect(runAt(second)).toMatchObject({ program: 'My Game', name: 'again' });
    const kept = readdirSync(store.folder).filter((name) => /\.(damaged|tmp)$/.test(name));
    expect(kept.map((name) => readFileSync(join(store.folder, name), 'utf8'))).toEqual([text]);
  },
);

test('a run without its notes keeps its place, however late its file was touched', () => {
  const [first, second] = [record('game', 0), record('game', 1)];
  rmSync(`${first}.json`);
  expect(basePath(second)).toBe(first);
});

test('never rewrites the notes of a newer release, and ignores fields of the wrong type', () => {
  const path = record('game', 0);
  const text = '{"version":2,"name":{},"startedAt":1e99}';
  writeFileSync(`${path}.json`, text);
  expect(() => changeNotes(path, { name: 'x' })).toThrow('newer release');
  expect(readFileSync(`${path}.json`, 'utf8')).toBe(text);
  expect(runAt(path)).toMatchObject({ name: undefined, startedAt: at(0).getTime() });
});

test('the folder is the project’s own, outside it, and ignored by git', () => {
  const [one, two] = ['/a/engine', '/b/engine'].map((project) => runsFolder(project));
  expect(one).not.toBe(two);
  expect(runsFolder('/a/engine', 'relative')).toBe(one);
  expect(runsFolder('/a/engine', '~/runs')).toBe(join(homedir(), 'runs', basename(one)));
  record('game', 0);
  expect(readFileSync(join(store.folder, '.gitignore'), 'utf8')).toBe('*\n');
});

test('a time is as short as tells the run apart', () => {
  const [a, b, c] = [at(2), at(3, 5), at(3, 40)].map((time) => ({ path: `${+time}`, startedAt: +time }));
  const all = [c, b, a];
  expect(all.map((run) => timeOf(run, all, at(9)))).toEqual(['14:03:40', '14:03:05', '14:02']);
  expect(timeOf(a, all, new Date(2020, 2, 10))).toBe('Mar 9, 14:02');
  expect(sinceBase({ ...b, name: 'old' }, c, all)).toBe('since “old”');
  expect(sinceBase({ ...b, name: 'later' }, a, all)).toBe('against “later”');
});
