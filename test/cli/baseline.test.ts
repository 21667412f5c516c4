import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith } from '../link/folder';
import { LEAK } from '../source/workspace/project';
import { checkIn } from './check-command';

const check = await checkIn();
/** As the first release wrote it for `src/a.cpp`. Never write it again: add one for each new version. */
const STORED = readFileSync(join(import.meta.dirname, '../fixtures/baselines/version-1.json'), 'utf8');
const json = (folder, ...args) => JSON.parse(check(folder, '--format', 'json', ...args).stdout);
const against = (files, ...args) =>
  json(folderWith({ 'b.json': STORED, ...files }), '--baseline', 'b.json', ...args);

test('a written baseline passes, and is the stored one but for its wording', () => {
  const folder = folderWith({ 'src/a.cpp': LEAK, 'b.json': '' });
  expect(check(folder, '--write-baseline', 'b.json').status).toBe(0);
  const unworded = (text) => text.replace(/"message":.*"/, '');
  expect(unworded(readFileSync(join(folder, 'b.json'), 'utf8'))).toBe(unworded(STORED));
  const { status, stdout } = check(folder, '--baseline', 'b.json');
  expect([status, stdout]).toEqual([0, expect.stringContaining('Baseline: 1 known and left out, 0 gone.')]);
});

test('it survives moved lines, other blanks, CRLF, other wording and UTF-16', () => {
  const moved = `\n// Sky.\n${LEAK}`.replaceAll('  ', '\t').replace('if (', 'if(').replaceAll('\n', '\r\n');
  const saved = Buffer.from(`\ufeff${STORED.replace('This', 'That').replaceAll('\n', '\r\n')}`, 'utf16le');
  expect(against({ 'src/a.cpp': moved, 'b.json': saved })).toMatchObject({
    diagnostics: [],
    baseline: { known: 1, gone: 0 },
  });
});

test.each([
  ['one/src', '.', '../ci/b.json'],
  ['.', 'one', 'one/ci/b.json'],
  ['two', '.', '../one/ci/b.json'],
  ['one/ci', '../src/a.cpp', 'b.json'],
])('it holds from %s, for %s', (cwd, path, baseline) => {
  const folder = folderWith({ 'one/src/a.cpp': LEAK, 'two/src/a.cpp': LEAK, 'one/ci/b.json': STORED });
  expect(json(join(folder, cwd), path, '--baseline', baseline).baseline).toEqual({ known: 1, gone: 0 });
});

test('a second identical fault is new, and keeps its fingerprint in SARIF', () => {
  const folder = folderWith({
    'b.json': STORED,
    'src/a.cpp': LEAK.replace(/ {2}sg_push[^]*\(\);\n/, '$&$&'),
  });
  const sarif = (...args) => JSON.parse(check(folder, '--format', 'sarif', ...args).stdout).runs[0];
  const { results, properties } = sarif('--baseline', 'b.json');
  expect(results).toEqual([sarif().results[1]]);
  expect(properties.baseline).toEqual({ known: 1, gone: 0 });
  expect(check(folder, '--baseline', 'b.json').status).toBe(1);
});

test('of two equal lines, the one that was added is reported', () => {
  const known = LEAK.replace(' return;', '\n    return;');
  const folder = folderWith({ 'a.cpp': known });
  check(folder, '--write-baseline', 'b.json');
  const later = folderWith({ 'a.cpp': known.replace('  if', '  if (late())\n    return;\n  if') });
  expect(json(later, '--baseline', join(folder, 'b.json')).diagnostics).toMatchObject([{ line: 4 }]);
});

test('an exit that leaks another zone is new, and the old one has gone', () => {
  expect(against({ 'src/a.cpp': LEAK.replace('sky', 'sea') })).toMatchObject({
    diagnostics: [{ line: 3 }],
    baseline: { known: 0, gone: 1 },
  });
});

test('what lies outside the checked paths is neither gone nor dropped', () => {
  const folder = folderWith({ 'b.json': STORED, 'src/a.cpp': LEAK, 'lib/b.cpp': LEAK });
  expect(json(folder, 'lib', '--write-baseline', 'b.json').baseline).toEqual({ known: 1, gone: 0 });
  const { diagnostics } = JSON.parse(readFileSync(join(folder, 'b.json'), 'utf8'));
  expect(diagnostics.map(({ file }) => file)).toEqual(['lib/b.cpp', 'src/a.cpp']);
});

test.each([
  ['not a baseline', '{ "exclude": [] }'],
  ['damaged: ', STORED.slice(0, -9)],
  ['damaged at diagnostics[0].rule', STORED.replace('"rule"', '"rle"')],
  ['merge conflict', `<<<<<<< HEAD\n${STORED}`],
  ['later release', STORED.replace('"version": 1', '"version": 2')],
])('a file is neither used nor overwritten: %s', (cause, text) => {
  const folder = folderWith({ 'a.cpp': LEAK, 'b.json': text });
  for (const option of ['--baseline', '--write-baseline'])
    expect(check(folder, option, 'b.json', '--fix')).toEqual({
      status: 2,
      stdout: '',
      stderr: expect.stringContaining(cause),
    });
  expect(['a.cpp', 'b.json'].map((name) => readFileSync(join(folder, name), 'utf8'))).toEqual([LEAK, text]);
});
