import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { build } from 'esbuild';
import { afterAll } from 'vitest';

/** Builds an entry point into a folder that lasts for one test file, so that tests never run a stale `dist`. */
export async function bundle(entryPoint) {
  const folder = mkdtempSync(join(tmpdir(), 'gpu-zones-'));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  const script = join(folder, 'main.js');
  await build({
    entryPoints: [resolve(import.meta.dirname, '../..', entryPoint)],
    outfile: script,
    bundle: true,
    platform: 'node',
    define: { 'import.meta.url': 'bundleUrl' },
    banner: { js: "const bundleUrl = require('node:url').pathToFileURL(__filename).href;" },
  });
  return { folder, script };
}
