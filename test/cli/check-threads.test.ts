import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PASSES_PER_FAULT, writeManyFiles } from '../bench/check-source';
import { folderWith } from '../link/folder';
import { bundleWithGrammars, preload } from './check-command';

const PASSES = 600;

test.skipIf(availableParallelism() === 1)(
  'threads and the cache give the answer of one thread without it',
  async () => {
    const [engine, threads, cache] = [folderWith({}), folderWith({}), folderWith({})];
    writeManyFiles(engine, PASSES);
    const command = await bundleWithGrammars('server/cli/main.ts');
    const thread = await bundleWithGrammars('server/source/workspace/index-thread.ts');
    const started = join(threads, 'started');
    writeFileSync(
      join(threads, 'index-thread.js'),
      `require('node:fs').writeFileSync(${JSON.stringify(started)}, '');
    require(${JSON.stringify(thread.at(-1))});`,
    );
    const withThreads = preload(`globalThis.THREAD_FOLDER = ${JSON.stringify(threads)}`);
    const check = (before: string[], ...flags: string[]) =>
      spawnSync(process.execPath, [...before, ...command, 'check', '--format', 'json', ...flags], {
        cwd: engine,
        encoding: 'utf8',
        env: { ...process.env, GPU_ZONES_CACHE: cache },
      }).stdout;

    const plain = check([], '--no-cache');
    expect(JSON.parse(plain).diagnostics).toHaveLength(PASSES / PASSES_PER_FAULT);
    expect(readdirSync(cache)).toEqual([]);
    expect(check(withThreads)).toBe(plain);
    expect([existsSync(started), readdirSync(cache).length]).toEqual([true, 1]);
    expect(check(withThreads)).toBe(plain);
  },
  120_000,
);
