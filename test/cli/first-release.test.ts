/** The files that commit 4cfe5e5 saved, and the command lines of its manual. */

import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { parse } from 'csv-parse/sync';
import { expect, onTestFinished, test } from 'vitest';
import { createMessageConnection } from 'vscode-languageserver/node';
import { folderWith } from '../link/folder';
import { bundle } from '../trace/bundle';
import { bundleWithGrammars } from './check-command';

const stored = resolve(import.meta.dirname, '../fixtures/first-release');
const example = resolve(import.meta.dirname, '../workspace');
const tracy = (name) => resolve(stored, `../tracy/${name}.tracy`);
const CAPTURES = {
  RENDERER: tracy('renderer-0.14.0'),
  RENDERER_AGAIN: tracy('renderer-0.14.0-lz4hc-3streams'),
  LEAK: tracy('fault-open-gpu-zone-0.14.0'),
  SKEWED: tracy('fault-clock-offset-0.14.0'),
  SPLIT: tracy('fault-split-zone-0.14.0'),
  STALLS: tracy('stalls-lock-0.14.0'),
};

const command = await bundleWithGrammars('server/cli/main.ts');
copyFileSync((await bundle('server/lsp/main.ts')).script, join(dirname(command[0]), 'server.js'));
function run(line: string, cwd: string) {
  const args = line.split(' ').map((word) => CAPTURES[word] ?? word);
  return spawnSync(process.execPath, [...command, ...args], { cwd, encoding: 'utf8' });
}
const read = (name) => readFileSync(resolve(stored, name), 'utf8');
const rowsOf = (csv) => parse(csv, { bom: true });

test.each([
  ['its .gpu-zones.json has the same effect', 'check --format json --explain', 'project', 'check', 1],
  ['its export opens with the same figures', 'summary export.json --format json', '.', 'export', 0],
  ['summary keeps its JSON', 'summary LEAK --format json --budget gpu:water=2ms', '.', 'summary', 0],
  ['outliers keeps its JSON', 'outliers STALLS --format json', '.', 'outliers', 0],
  [
    'compare keeps its JSON',
    'compare RENDERER RENDERER_AGAIN --format json --max-regression 10',
    '.',
    'compare',
    0,
  ],
])('%s', (_, line, folder, printed, expectedStatus) => {
  const { status, stdout, stderr } = run(line, join(stored, folder));
  expect(status, stderr).toBe(expectedStatus);
  expect(JSON.parse(stdout)).toMatchObject(JSON.parse(read(`printed/${printed}.json`)));
});

test('each column of its two kinds of CSV keeps its place and its values', () => {
  const folder = folderWith({});
  expect(run('export LEAK --output zones.csv', folder).status).toBe(0);
  for (const [now, then] of [
    [read(join(folder, 'zones.csv')), read('export.csv')],
    [run('summary LEAK --format csv', folder).stdout, read('printed/summary.csv')],
  ].map((texts) => texts.map(rowsOf)))
    expect(now.map((row) => row.slice(0, then[0].length))).toEqual(then);
});

test('export writes Chrome JSON that opens as its own did', () => {
  const folder = folderWith({});
  expect(run('export RENDERER --frames 10..12 --output zones.json', folder).status).toBe(0);
  const { zones, frames } = JSON.parse(read('printed/export.json'));
  expect(JSON.parse(run('summary zones.json --format json', folder).stdout)).toMatchObject({ zones, frames });
});

test.each([
  ['check', 1, '[unmatched-end]'],
  ['check engine/shadow_pass.cpp --format text', 1, 'engine/shadow_pass.cpp:11:9: warning: '],
  ['check engine --explain', 1, 'vkCmdBeginDebugUtilsLabelEXT'],
  ['check --format sarif', 1, /"version": ?"2\.1\.0"/],
  ['summary SPLIT', 0, '8 frames: median 8.58 ms'],
  ['summary renderer.tracy --source .', 0, 'src/renderer.cpp:36'],
  ['summary RENDERER --frames 60.. --budget gpu:shadows=2ms --budget gpu:lighting=4.5ms', 0, '2 frames: '],
  ['summary RENDERER --frames ..20 --budget lighting=1us', 1, 'lighting'],
  ['summary RENDERER --frames 12 --gpu-track ^uploader$ --gpu-track worker', 0, /uploader +GPU/],
  ['summary RENDERER --frame-zone upload --format text', 0, '12 frames: '],
  ['summary SKEWED --repair --format json', 0, /"applied": ?true/],
  ['outliers STALLS --frames 60..', 0, 'Frame 106 took 96 ms'],
  ['compare RENDERER RENDERER_AGAIN', 0, 'lighting'],
  ['compare STALLS STALLS --frames 60.. --max-regression 10 --format markdown', 0, /^\|.*create_bind_group/m],
])('%s exits with %i', (line, expectedStatus, printed) => {
  const { status, stdout, stderr } = run(line, example);
  expect(status, stderr).toBe(expectedStatus);
  expect(stdout).toMatch(printed);
});

test.each(['lsp', 'lsp --stdio'])('%s serves an editor', async (line) => {
  const server = spawn(process.execPath, [...command, ...line.split(' ')]);
  const exited = once(server, 'exit');
  const connection = createMessageConnection(server.stdout, server.stdin);
  onTestFinished(() => void server.kill());
  connection.listen();
  const answer = await connection.sendRequest('initialize', { rootUri: null, capabilities: {} });
  expect(answer).toMatchObject({ capabilities: { hoverProvider: true } });
  await connection.sendRequest('shutdown');
  await connection.sendNotification('exit');
  expect(await exited).toEqual([0, null]);
});
