/** `check` of ten times the source, against `check` of the usual size. */

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import type { Benchmark } from './benchmark';
import { PASSES_PER_FAULT, writeManyFiles, writeOneFile } from './check-source';
import { dist, runProduct, scratchFolder } from './processes';

const GROWTH = 10;
/** Enough that the check takes longer than starting does. */
const PASSES = 80;

const growth = (name: string, write: (folder: string, passes: number) => void): Benchmark => ({
  name,
  peer: 'a tenth of the input',
  must: { time: 12, memory: 12 },
  rounds: 3,
  async prepare() {
    const [small, large] = [scratchFolder(), scratchFolder()];
    write(small, PASSES);
    write(large, GROWTH * PASSES);
    assert.equal(faultsIn(large), (GROWTH * PASSES) / PASSES_PER_FAULT, 'the check misses what was planted');
    return {
      product: () => runProduct('check', '--no-cache', large),
      peer: () => runProduct('check', '--no-cache', small),
    };
  },
});

function faultsIn(folder: string): number {
  const { stdout } = spawnSync(process.execPath, [dist('cli.js'), 'check', folder, '--format', 'json']);
  return JSON.parse(stdout.toString()).diagnostics.length;
}

export const benchmarks = [
  growth('growth-check-files', writeManyFiles),
  growth('growth-check-one-file', writeOneFile),
];
