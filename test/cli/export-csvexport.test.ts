/** Tracy's own loader reads our exports. `$TRACY_CSVEXPORT` is the path of its `tracy-csvexport`. */

import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { readCapture } from '../../server/cli/read-capture';
import { BLOCK_BYTES } from '../../server/trace/importers/tracy/codecs';
import { summarise } from '../../server/trace/queries/statistics/summary';
import { unpack } from '../trace/tracy-files';
import { captures, exported, traceWithSites } from './tracy-exports';

const tool = process.env.TRACY_CSVEXPORT;
const hasGpuOption = tool && spawnSync(tool, ['--help'], { encoding: 'utf8' }).stderr.includes('--gpu');
/** It quotes nothing, so the separator must be in no name. */
const SEPARATOR = '\x01';
const DURATION_COLUMN = 3;

function save(trace) {
  const folder = mkdtempSync(join(tmpdir(), 'gpu-zones-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, 'export.tracy'), exported(trace));
  return join(folder, 'export.tracy');
}

function sums(pairs) {
  const totals = new Map();
  for (const [key, ns] of pairs) if (ns > 0) totals.set(key, (totals.get(key) ?? 0) + ns);
  return totals;
}

function tracysTotals(path, ...options) {
  const text = execFileSync(tool, [...options, '-s', SEPARATOR, path], {
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  const rows = text.split(/\r?\n/).map((line) => line.split(SEPARATOR));
  return sums(rows.map((row) => [`${row[0]} in ${row[1]}`, Number(row[DURATION_COLUMN])]));
}

/** Tracy shows `???` for a file that is not given. */
const ourTotals = (trace, isGpu) =>
  sums(
    summarise(trace)
      .zones.filter(({ kind }) => (kind === 'gpu') === isGpu)
      .map(({ name, file = '???', totalNs }) => [`${name} in ${file}`, totalNs]),
  );

const repaired = async (name) => (await readCapture(`test/fixtures/${name}`, { repair: true })).trace;

test.skipIf(!tool).each(captures)('it has our CPU totals for %s', async (name) => {
  const trace = await repaired(name);
  expect(tracysTotals(save(trace))).toEqual(ourTotals(trace, false));
});

test.skipIf(!hasGpuOption).each(captures)('it has our GPU totals for %s', async (name) => {
  const trace = await repaired(name);
  const path = save(trace);
  // The tool does not wait for its GPU statistics, and so at times prints only some, of its own captures too.
  await expect.poll(() => tracysTotals(path, '-g'), { timeout: 10_000 }).toEqual(ourTotals(trace, true));
});

test.skipIf(!tool)('it reads as many source locations as we write', () => {
  const trace = traceWithSites(65_533);
  expect(tracysTotals(save(trace))).toEqual(ourTotals(trace, false));
});

test.skipIf(!tool)('it reads a file that ends exactly with a block', async () => {
  const trace = traceWithSites(1);
  const padWith = (length) => trace.sources.set('a.cpp', new Uint8Array(length));
  padWith(0);
  padWith(BLOCK_BYTES - (await unpack(exported(trace))).length);
  expect(tracysTotals(save(trace))).toEqual(ourTotals(trace, false));
});
