import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { LONGEST_REPLY, replyTo, runOf, shortened, TOOLS } from '../../extension/assistant/tools';
import manifest from '../../package.json';
import { AS_RECORDED } from '../../server/protocol/findings';
import { bundle } from '../trace/bundle';

const folder = resolve(import.meta.dirname, '../workspace');
const stalls = join(folder, 'stalls.tracy');
const editor = { folders: [folder], captures: [{ path: stalls, interpretation: AS_RECORDED }] };
const { script: commandLine } = await bundle('server/cli/main.ts');
const ask = (tool, input) => replyTo(runOf(tool, input, editor), commandLine, folder);

test('the manifest offers each tool', () =>
  expect(manifest.contributes.languageModelTools.map(({ name }) => name)).toEqual(
    TOOLS.map((tool) => `gpuZones_${tool}`),
  ));

test('a slow frame of the open capture is explained with figures and a line', async () =>
  expect(await ask('outliers', { frames: '106..106' })).toMatch(/Frame 106 took 96 ms[^]*stalls\.cpp:\d+/));

test('two ranges of one capture are compared', async () =>
  expect(await ask('compare', { baseFrames: '10..50', frames: '60..100' })).toMatch(/frame/i));

test('a command that fails gives its own message, and a path is never an option', async () =>
  expect(ask('summary', { capture: '--help' })).rejects.toThrow(/--help: no such file/));

test('what the user has said of a capture holds', () => {
  const interpretation = { gpuTracks: ['^Queue$'], frameZone: '--tick', repairs: ['clock-skew'] };
  expect(runOf('outliers', {}, { folders: [], captures: [{ path: stalls, interpretation }] }).args).toEqual([
    'outliers',
    stalls,
    '--gpu-track=^Queue$',
    '--frame-zone=--tick',
    '--repair',
  ]);
});

test('without a capture or a folder, the assistant is told what to do', () => {
  expect(() => runOf('summary', {}, { folders: [], captures: [] })).toThrow('No capture is open');
  expect(() => runOf('check', {}, { folders: [], captures: [] })).toThrow('No folder is open');
});

test.each(['a line\n', 'x'])('a long reply of %j keeps its two ends', (filler) => {
  const reply = shortened(`Verdict\n${filler.repeat(LONGEST_REPLY)}\nTotals\n`);
  expect(reply.length).toBeLessThanOrEqual(LONGEST_REPLY);
  expect(reply).toMatch(/^Verdict\n[^]*left out[^]*\nTotals\n$/);
});
