/** The language server on a large engine: from its start to the first warning in an open file. */

import { spawn } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import * as lsp from 'vscode-languageserver/node';
import { RECOGNISED_MARKUP } from '../../server/protocol/unfollowed';
import { type Benchmark, type Cost, percentile } from './benchmark';
import { dist, runProduct, scratchFolder } from './processes';
import { inWickedEngine } from './wicked-engine';

/** Added to the open file, which has no fault of its own. */
const LEAK = `
void Leak(GraphicsDevice* device, CommandList cmd, bool isEmpty) {
  auto range = wi::profiler::BeginRangeGPU("leak", cmd);
  if (isEmpty) return;
  wi::profiler::EndRange(range);
}
`;

/** Only Linux tells the peak of a running process. */
function peakBytes(pid: number) {
  const status = `/proc/${pid}/status`;
  return existsSync(status)
    ? 1024 * Number(/VmHWM:\s*(\d+)/.exec(readFileSync(status, 'utf8'))![1])
    : undefined;
}

/** The memory is the peak of the whole first check. */
async function startServer(engine: string, file: string, text: string): Promise<Cost & { wholeMs: number }> {
  const start = performance.now();
  const server = spawn(process.execPath, [dist('server.js'), '--stdio'], {
    env: { ...process.env, GPU_ZONES_CACHE: scratchFolder() },
  });
  const connection = lsp.createMessageConnection(server.stdout, server.stdin);
  const uri = pathToFileURL(file).href;
  let ms: number | undefined;
  connection.onNotification(lsp.PublishDiagnosticsNotification.method, (published) => {
    if (published.uri === uri && published.diagnostics.length > 0) ms ??= performance.now() - start;
  });
  connection.listen();
  try {
    const workspaceFolders = [{ uri: pathToFileURL(engine).href, name: 'engine' }];
    await connection.sendRequest('initialize', { processId: null, capabilities: {}, workspaceFolders });
    await connection.sendNotification('initialized', {});
    const textDocument = { uri, languageId: 'cpp', version: 1, text };
    await connection.sendNotification('textDocument/didOpen', { textDocument });
    await connection.sendRequest(RECOGNISED_MARKUP);
    if (ms === undefined) throw new Error(`The server gave no warning in ${file}`);
    return { ms, bytes: peakBytes(server.pid!), wholeMs: performance.now() - start };
  } finally {
    connection.dispose();
    server.kill();
  }
}

const firstWarning: Benchmark = {
  name: 'first-warning',
  peer: '`check` of the whole engine',
  must: { time: 1 },
  rounds: 3,

  async prepare() {
    const found = inWickedEngine('wiOcean.cpp');
    if ('missing' in found) return found;
    const { engine, file } = found;
    const text = found.text + LEAK;
    const wholeTimes: number[] = [];
    return {
      async product() {
        const { wholeMs, ...cost } = await startServer(engine, file, text);
        wholeTimes.push(wholeMs);
        return cost;
      },
      peer: () => runProduct('check', '--no-cache', engine),
      finish: async () => ({
        remark: `the server has checked the whole engine after ${Math.round(percentile(wholeTimes, 50))} ms.`,
        met: true,
      }),
    };
  },
};

export const benchmarks = [firstWarning];
