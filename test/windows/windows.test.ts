import { cpSync, readFileSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { build } from 'esbuild';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { URI } from 'vscode-uri';
import type { Session } from './editor';
import { Wine } from './wine';

const DIST = String.raw`C:\Program Files\GPU Zones`;
const WATER = `void draw(Cmd cmd, bool visible) {\r
  PIXBeginEvent(cmd, 0, "water");\r
  if (!visible) return;\r
  PIXEndEvent(cmd);\r
}\r
`;

/** Six frames, in one of which the zone of WATER is left open. */
const captureFrom = (file: string) =>
  JSON.stringify(
    [0, 1, 2, 3, 4, 5].flatMap((frame) => [
      { ph: 'X', name: 'Frame', pid: 1, tid: 1, ts: frame * 16_000, dur: 16_000 },
      { ph: 'B', name: 'water', pid: 1, tid: 2, ts: frame * 16_000, args: { file, line: 2 } },
      ...(frame === 2 ? [] : [{ ph: 'E', name: 'water', pid: 1, tid: 2, ts: frame * 16_000 + 2000 }]),
    ]),
  );

let wine: Wine;
beforeAll(async () => {
  wine = new Wine();
  cpSync(resolve(import.meta.dirname, '../../dist'), join(wine.drive, 'Program Files/GPU Zones'), {
    recursive: true,
  });
  await build({
    entryPoints: [join(import.meta.dirname, 'editor.ts')],
    outdir: wine.drive,
    bundle: true,
    platform: 'node',
  });
  wine.write(wine.drive, {
    'My Game/Src/Water.cpp': WATER,
    'My Game/Third Party/Lib.cpp': WATER,
    'My Game/.gpu-zones.json': '{ "exclude": ["third party/"] }',
    'My Game/run.json': captureFrom(String.raw`C:\MY GAME\src\water.cpp`),
    'Team/Game/Src/Water.cpp': WATER,
  });
  wine.write(wine.share, {
    'Game/DX12/Water.cpp': WATER,
    'Game/Vulkan/Water.cpp': WATER.replace('return', 'log()'),
  });
  symlinkSync('My Game', join(wine.drive, 'Link'));
  wine.addDrive('w', join(wine.drive, 'Team'));
});
afterAll(() => wine?.remove());

function inEditor(captured: string, session: Partial<Session>) {
  wine.write(wine.drive, { 'capture.json': captureFrom(captured) });
  const whole = { dist: DIST, capture: String.raw`C:\capture.json`, ...session };
  const { stdout, stderr } = wine.node(['editor.js', JSON.stringify(whole)]);
  expect(stdout, stderr).not.toBe('');
  return JSON.parse(stdout);
}

describe('in the editor, one file has the figures, the warning and the jump', () => {
  test.each<[string, string, Partial<Session>]>([
    [
      'in any letter case',
      String.raw`C:\MY GAME\src\water.cpp`,
      { folder: 'file:///c%3A/my%20game', document: 'file:///c%3A/My%20Game/Src/Water.cpp' },
    ],
    [
      'with unsaved lines, a long path and a link',
      String.raw`\\?\C:\My Game\Src\Water.cpp`,
      {
        folder: 'file:///C:/My%20Game',
        document: 'file:///C:/link/src/Water.cpp',
        typed: '\n\n',
        overStdio: true,
      },
    ],
    [
      'on a substituted drive',
      'W:/Game/Build/../Src/Water.cpp',
      { folder: 'file:///w%3A/Game', document: 'file:///c%3A/Team/Game/Src/Water.cpp' },
    ],
    [
      'on a share, by a mapping',
      String.raw`D:\ci\backend\Water.cpp`,
      {
        folder: 'file://nas/share/Game',
        document: 'file://nas/share/game/dx12/Water.cpp',
        pathMappings: { 'd:/CI/backend': 'DX12' },
      },
    ],
  ])('%s', (_, captured, session) => {
    const begin = 2 + (session.typed?.length ?? 0);
    expect(inEditor(captured, session)).toEqual({
      warnings: [`${session.document}:${begin + 1}`],
      jumps: [`${windowsPathOf(session.document)}:${begin}`],
      lenses: [
        { line: begin, medians: [2_000_000], findings: ['unclosed-zone'] },
        { line: begin + 1, medians: [], findings: ['unclosed-zone'] },
      ],
    });
  });
});

const windowsPathOf = (uri: string) => URI.parse(uri).fsPath.replaceAll('/', '\\');

test('a reader that runs out of memory is recognised', () => {
  wine.write(wine.drive, {
    'Greedy/capture.js': 'for (const all = []; ; ) all.push(new Array(1e4).fill(0.5));',
  });
  expect(inEditor('', { dist: String.raw`C:\Greedy`, nodeOptions: '--max-old-space-size=16' })).toEqual({
    type: 'died',
    message: expect.stringMatching(/exit code 134.*out of memory/),
  });
});

describe('the command line', () => {
  const run = (...args: string[]) => wine.node([`${DIST}\\cli.js`, ...args], join(wine.drive, 'My Game'));
  const json = (...args: string[]) => JSON.parse(run(...args, '--format', 'json').stdout);

  test('checks a file once, and names it as the disk does', () => {
    const spellings = [
      'SRC\\water.cpp',
      'c:/my game',
      String.raw`\\?\C:\My Game\Src`,
      String.raw`C:\Link\Src`,
    ];
    expect(json('check', ...spellings, String.raw`\\?\UNC\nas\share\game\dx12`)).toMatchObject({
      files: 2,
      diagnostics: [{ file: '//nas/share/Game/DX12/Water.cpp' }, { file: 'Src/Water.cpp', line: 3 }],
    });
  });

  test('keeps a baseline whose paths hold on any system, however they are spelt', () => {
    expect(run('check', 'SRC', '--write-baseline', 'c:/team/known.json').status).toBe(0);
    expect(readFileSync(join(wine.drive, 'Team/known.json'), 'utf8')).toContain('"file":"Src/Water.cpp"');
    for (const copy of [String.raw`c:\my game\src`, String.raw`w:\game`])
      expect(json('check', copy, '--baseline', String.raw`W:\KNOWN.json`).baseline).toEqual({
        known: 1,
        gone: 0,
      });
  });

  test('says why a wildcard finds nothing', () => {
    expect(run('check', 'Src\\*.cpp')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('wildcard'),
    });
  });

  test("finds a capture's zone in a folder that is spelt otherwise", () => {
    const { zones } = json('summary', 'RUN.json', '--source', String.raw`\\?\c:\link`);
    expect(zones.find(({ name }) => name === 'water').source).toEqual({ file: 'Src/Water.cpp', line: 2 });
  });

  test('exports to a share, but never over the capture, and reads the export', () => {
    const [capture, exported] = [`${DIST}\\example\\stalls.tracy`, String.raw`\\nas\share\out.json`];
    expect(run('export', capture, '--output', exported).status).toBe(0);
    const written = readFileSync(join(wine.share, 'out.json'), 'utf8');
    expect(run('export', exported, '--output', exported.toUpperCase()).stderr).toContain(
      'the capture itself',
    );
    expect(readFileSync(join(wine.share, 'out.json'), 'utf8')).toBe(written);
    expect(run('compare', capture, exported)).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('same'),
    });
    expect(run('outliers', capture).stdout).toContain("'device trackers'");
  });
});
