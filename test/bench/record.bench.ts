import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { serve } from '../record/stored-client.mjs';
import type { Benchmark, Cost } from './benchmark';
import { findProgram, run, runProduct, scratchFolder } from './processes';

const SECONDS = 60;
/** A recording that is ten times as long may take this much more memory. */
const MOST_GROWTH = 1.25;
/** A recorder that keeps up has nothing left to fetch once the client is done. */
const MOST_LAG_MS = 2000;

/** The time is what the client's own work took while it was recorded, and the memory is the recorder's. */
async function recordWith(client: string, seconds: number, record: (port: string) => Cost) {
  const { port, close } = await serve(async () => undefined);
  close();
  const program = spawn(client, [String(seconds)], {
    env: { ...process.env, TRACY_PORT: String(port), TRACY_NO_SYS_TRACE: '1' },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  try {
    const { bytes } = record(String(port));
    const endedAtMs = Date.now();
    const { busyMs, doneAtMs } = JSON.parse(await text(program.stdout));
    return { ms: busyMs, bytes, lagMs: Math.round(endedAtMs - doneAtMs) };
  } finally {
    program.kill();
  }
}

const record: Benchmark = {
  name: 'record',
  peer: 'tracy-capture',
  must: { time: 1.05, memory: 1 },
  goal: { time: 1 },
  rounds: 1,
  async prepare() {
    const client = findProgram('million-zones', 'GPU_ZONES_MILLION_ZONES');
    const capture = findProgram('tracy-capture', 'TRACY_CAPTURE');
    if (!client || !capture) return { missing: 'set GPU_ZONES_MILLION_ZONES and TRACY_CAPTURE' };
    const output = join(scratchFolder(), 'run');
    const ours = (port: string) =>
      runProduct(
        'record',
        '--force',
        '--output',
        `${output}.zones`,
        '--address',
        '127.0.0.1',
        '--port',
        port,
      );
    const theirs = (port: string) =>
      run(capture, ['-f', '-o', `${output}.tracy`, '-a', '127.0.0.1', '-p', port]);
    let long;
    return {
      product: async () => (long = await recordWith(client, SECONDS, ours)),
      peer: () => recordWith(client, SECONDS, theirs),
      async finish() {
        const growth = long.bytes / (await recordWith(client, SECONDS / 10, ours)).bytes!;
        return {
          remark: `it ended ${long.lagMs} ms after the client, with ${growth.toFixed(2)}× the memory of a recording a tenth as long`,
          met: long.lagMs < MOST_LAG_MS && !(growth > MOST_GROWTH),
        };
      },
    };
  },
};

export const benchmarks = [record];
