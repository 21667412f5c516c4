/** What users install: the `.vsix` that the other tests run, and the npm package of the same files. */

import { existsSync, mkdtempSync, readFileSync, statSync } from 'node:fs';
import { builtinModules } from 'node:module';
import { join } from 'node:path';
import { listFiles, PackageManager } from '@vscode/vsce';
import spawn from 'cross-spawn';
import { expect, inject, onTestFinished, test } from 'vitest';
import { createMessageConnection } from 'vscode-languageserver/node';
import manifest from '../../package.json';
import { uriOf } from '../../server/lsp/open-files';
import { projectRoot, run } from '../launch/programs.mjs';
import { exampleWorkspace } from './editor';

const RECORDER = 'dist/recorder.js';
const MAX_VSIX_BYTES = 5_000_000;
const NETWORK_MODULE = /^_?(net|tls|https?|http2|dgram|dns|inspector|cluster)(\b|_)/;
const NETWORK_CALL = /(?<![.\w])fetch\(|\bnew (WebSocket|XMLHttpRequest|EventSource)\b|\bsendBeacon\b/;

const files = await listFiles({ cwd: projectRoot, packageManager: PackageManager.None });
const read = (file: string) => readFileSync(join(projectRoot, file), 'utf8');

test('the .vsix is small, and holds what runs, the manual and the pictures that the manifest names', () => {
  expect(statSync(inject('vsix')).size).toBeLessThan(MAX_VSIX_BYTES);
  const expected = /^(dist|docs|extension\/media)\/|^(package\.json|README\.md|CHANGELOG\.md|LICENSE)$/;
  expect(files.filter((file) => !expected.test(file) || file.endsWith('.map'))).toEqual([]);
  const steps = manifest.contributes.walkthroughs.flatMap(({ steps }) => steps);
  expect(files).toEqual(expect.arrayContaining([manifest.icon, ...steps.map(({ media }) => media.svg)]));
});

test('only the recorder holds a way onto the network, and no bundle holds telemetry', () => {
  const bundles = files.filter((file) => file.endsWith('.js'));
  expect(bundles).toEqual(
    expect.arrayContaining(['dist/extension.js', 'dist/panel.js', 'dist/cli.js', RECORDER]),
  );
  for (const bundle of bundles) {
    const code = read(bundle).replace(/^\s*(\/\/|\/?\*).*/gm, '');
    const loaded = [...code.matchAll(/(?:require\d*|import)\("(?:node:)?([^"]+)"\)/g)].map(
      ([, name]) => name,
    );
    const foreign = loaded.filter((name) => !builtinModules.includes(name) && name !== 'vscode');
    expect(foreign, bundle).toEqual([]);
    const network = loaded.filter((name) => NETWORK_MODULE.test(name));
    expect(network, bundle).toEqual(bundle === RECORDER ? ['net'] : []);
    expect(NETWORK_CALL.exec(code)?.[0], bundle).toBeUndefined();
    expect(code.includes('createTelemetryLogger'), bundle).toBe(false);
  }
});

test('the recorder can connect, and cannot listen', () => {
  const code = read(RECORDER);
  expect(new Set(code.match(/(?<=\bimport_node_net\d*\.)\w+/g))).toEqual(new Set(['Socket']));
  expect(code).not.toMatch(/\.listen\(|createServer/);
});

test('the licences cover scripts, grammars, zstd, SQLite and the icon font, and no mere tool', () => {
  expect(files).toContain('dist/THIRD-PARTY-LICENSES.txt');
  const licences = read('dist/THIRD-PARTY-LICENSES.txt');
  for (const words of [
    'preact',
    'tree-sitter-rust.wasm',
    'For Zstandard software',
    'sqlite-wasm',
    'Attribution 4.0',
  ])
    expect(licences.includes(words), words).toBe(true);
  expect(/^(vitest|esbuild) /m.test(licences)).toBe(false);
});

test('the npm package, installed elsewhere, checks source, records, reads captures and serves an editor', async () => {
  const folder = mkdtempSync(join(inject('runFolder'), 'npm '));
  const quiet = ['--silent', '--offline', '--no-audit', '--ignore-scripts'];
  expect(run('npm', ['pack', ...quiet, '--pack-destination', folder])).toBe(true);
  const tarball = join(folder, `${manifest.name}-${manifest.version}.tgz`);
  expect(run('npm', ['install', ...quiet, '--prefix', folder, tarball], { cwd: folder })).toBe(true);
  for (const file of files) expect(existsSync(join(folder, 'node_modules/gpu-zones', file)), file).toBe(true);

  const command = join(folder, 'node_modules/.bin/gpu-zones');
  const output = (...args: string[]) => String(spawn.sync(command, args, { cwd: exampleWorkspace }).stdout);
  expect(output('check', 'engine/shadow_pass.cpp')).toContain('[unclosed-zone]');
  expect(output('outliers', 'stalls.tracy')).toContain('Frame 106 took 96 ms');

  const recording = join(folder, 'run.zones');
  const client = [process.execPath, join(projectRoot, 'test/record/stored-client.mjs'), 'passes-1.zones'];
  output('record', '--output', recording, '--', ...client);
  const zonesOf = (capture: string) => JSON.parse(output('summary', capture, '--format', 'json')).zones;
  expect(zonesOf(recording)).toContainEqual(expect.objectContaining({ kind: 'gpu' }));
  expect(zonesOf(recording)).toEqual(zonesOf('passes-1.zones'));

  const server = spawn(command, ['lsp']);
  onTestFinished(() => void server.kill());
  const connection = createMessageConnection(server.stdout, server.stdin);
  const published = new Promise((hear) => connection.onNotification('textDocument/publishDiagnostics', hear));
  connection.listen();
  await connection.sendRequest('initialize', { rootUri: uriOf(exampleWorkspace), capabilities: {} });
  await connection.sendNotification('initialized', {});
  expect(await published).toMatchObject({ diagnostics: [{ source: expect.any(String) }] });
  await connection.sendRequest('shutdown');
  await connection.sendNotification('exit');
  await expect.poll(() => server.exitCode).toBe(0);
});
