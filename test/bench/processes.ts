import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import which from 'which';
import type { Cost } from './benchmark';

export const dist = (name: string) => resolve(import.meta.dirname, '../../dist', name);

/** The program that `variable` names, or else `name` on PATH. */
export const findProgram = (name: string, variable: string) =>
  process.env[variable] ?? which.sync(name, { nothrow: true });

/** Node cannot ask for the peak memory of another process. Without GNU time, only time is measured. */
const gnuTime = ['gtime', 'time'].find((name) => /GNU/.test(String(spawnSync(name, ['--version']).output)));

/** One whole process, from its start to its end. Its output is thrown away. */
export function run(command: string, args: string[], goodStatuses = [0]): Cost {
  const [program, ...rest] = [...(gnuTime ? [gnuTime, '--format=%M'] : []), command, ...args];
  const start = performance.now();
  const { status, stderr } = spawnSync(program, rest, {
    stdio: ['ignore', 'ignore', 'pipe'],
    encoding: 'utf8',
    // Node would read these certificates as it starts, which takes longer than the start itself.
    env: { ...process.env, NODE_EXTRA_CA_CERTS: '' },
  });
  const ms = performance.now() - start;
  if (!goodStatuses.includes(status!)) throw new Error(`${command} ${args.join(' ')} failed: ${stderr}`);
  return { ms, bytes: gnuTime && 1024 * Number(stderr.trim().split('\n').at(-1)) };
}

/** Status 1 only says that `check` found something. */
export const runProduct = (...args: string[]) => run(process.execPath, [dist('cli.js'), ...args], [0, 1]);

const scratch = mkdtempSync(join(tmpdir(), 'gpu-zones-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

/** For generated input. It is removed when the benchmarks end. */
export const scratchFolder = () => mkdtempSync(join(scratch, 'input-'));
