/** `check` of 15 whole repositories as one tree, against a search of the same tree for markup. */

import { existsSync, readFileSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { sharedData } from '../shared-data';
import type { Benchmark } from './benchmark';
import { findProgram, run, runProduct, scratchFolder } from './processes';

const CORPUS = 'markup/corpus.json';
const PATTERN = 'PIXBeginEvent|DebugUtilsLabel|[pP]ush_?[dD]ebug_?[gG]roup|TracyVkZone';

function findTree(): string | { missing: string } {
  if (!existsSync(sharedData(CORPUS)))
    return { missing: `set GPU_ZONES_DATA to a folder that has ${CORPUS}` };
  const tree = resolve(process.env.GPU_ZONES_ENGINES ?? '');
  const absent = JSON.parse(readFileSync(sharedData(CORPUS), 'utf8'))
    .codebases.filter(({ commit }) => commit)
    .map(({ repo }) => basename(repo))
    .filter((name) => !existsSync(resolve(tree, name)));
  return absent.length > 0
    ? { missing: `set GPU_ZONES_ENGINES to a folder that has ${absent.join(', ')}` }
    : tree;
}

const againstSearch = (name: string, time: number, flags: string[]): Benchmark => ({
  name,
  peer: 'rg -j1 for four kinds of markup',
  must: { time },
  rounds: 3,
  async prepare() {
    const rg = findProgram('rg', 'RIPGREP');
    if (!rg) return { missing: 'put rg on PATH, or name it in RIPGREP' };
    const tree = findTree();
    if (typeof tree !== 'string') return tree;
    process.env.GPU_ZONES_CACHE = scratchFolder();
    const contest = {
      product: () => runProduct('check', ...flags, tree),
      peer: () => run(rg, ['-j1', '-c', PATTERN, tree]),
    };
    // This fills the system's cache, and the product's own where it is on.
    contest.peer();
    contest.product();
    return contest;
  },
});

export const benchmarks = [
  againstSearch('check-no-cache', 50, ['--no-cache']),
  againstSearch('check-cached', 12, []),
];
