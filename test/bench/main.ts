import { cpus } from 'node:os';
import { measure } from './benchmark';
import { keystroke } from './keystroke';

const BENCHMARKS = [keystroke];

const wanted = process.argv.slice(2);
const rows = {};
for (const benchmark of BENCHMARKS.filter(({ name }) => wanted.length === 0 || wanted.includes(name))) {
  const { name, target, rounds } = benchmark;
  const contest = await benchmark.prepare();
  if ('missing' in contest) {
    console.error(`${name} is skipped: ${contest.missing}`);
    continue;
  }
  const { product, peer } = await measure(contest, rounds);
  const ratio = product / peer;
  rows[name] = {
    ms: Math.round(product),
    peer: benchmark.peer,
    'peer ms': Math.round(peer),
    ratio: Number(ratio.toFixed(2)),
    target,
    met: ratio <= target,
  };
}

if (Object.keys(rows).length === 0) {
  console.error(
    `Nothing was measured. The benchmarks are: ${BENCHMARKS.map(({ name }) => name).join(', ')}.`,
  );
  process.exitCode = 2;
} else {
  console.log(`Medians on ${cpus()[0]?.model}, Node ${process.versions.node}`);
  console.table(rows);
  process.exitCode = Object.values(rows).every(({ met }) => met) ? 0 : 1;
}
