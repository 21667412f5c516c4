import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import type { Benchmark } from './benchmark';
import { findProgram, run, runProduct, scratchFolder } from './processes';

const KERNELS = 1_000_000;
const NAMES = 200;
const LAUNCHES_PER_RANGE = 4;

/** The columns that NVIDIA documents, with their values for launch `i`. Two processes take turns. */
const PROCESS = '((1 << 48) + ((100 + i % 2) << 24))';
const THREAD = `${PROCESS} + 100 + i % 2`;
const AT = '2000000000 + 10000 * i';
// prettier-ignore
const TABLES = {
  CUPTI_ACTIVITY_KIND_KERNEL: {
    start: `${AT} + 9000`, end: `${AT} + 12000 + i * 7919 % 9000`, deviceId: 'i % 2', contextId: 1,
    greenContextId: 'NULL', streamId: '7 + i / 2 % 3', correlationId: 'i / 2 + 1', globalPid: PROCESS,
    demangledName: `2 + i % ${NAMES}`, shortName: 1, mangledName: 1, launchType: 1, cacheConfig: 1,
    registersPerThread: `16 + i % ${NAMES}`, gridX: '1 + i % 1000', gridY: 1, gridZ: 1, blockX: 128, blockY: 1,
    blockZ: 1, staticSharedMemory: 0, dynamicSharedMemory: 4096, localMemoryPerThread: 0,
    localMemoryTotal: 100000000, gridId: 'i', sharedMemoryExecuted: 32768, graphNodeId: 'NULL',
    sharedMemoryLimitConfig: 0,
  },
  CUPTI_ACTIVITY_KIND_RUNTIME: {
    start: `${AT} + 1000`, end: `${AT} + 6000 + i * 31 % 2000`, eventClass: 0, globalTid: THREAD,
    correlationId: 'i / 2 + 1', nameId: 0, returnValue: 0, callchainId: 'NULL',
  },
  NVTX_EVENTS: {
    start: AT, end: `${AT} + ${20000 * LAUNCHES_PER_RANGE - 500}`, eventType: 59, rangeId: 'NULL', category: 'NULL',
    color: 'NULL', text: `'aten::op' || char(97 + i % 26) || ', op_id = ' || i`, globalTid: THREAD,
    endGlobalTid: 'NULL', textId: 'NULL', domainId: 0, uint64Value: 'NULL', int64Value: 'NULL', doubleValue: 'NULL',
    uint32Value: 'NULL', int32Value: 'NULL', floatValue: 'NULL', jsonTextId: 'NULL', jsonText: 'NULL',
  },
};

const counting = (count: number) =>
  `WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n LIMIT ${count})`;

const SQL = [
  'PRAGMA journal_mode = OFF',
  `CREATE TABLE StringIds AS ${counting(NAMES + 2)} SELECT i AS id,
     iif(i = 0, 'cudaLaunchKernel_v7000', 'void at::native::kernel<(int)' || i || ', float>(int, T2 *)') AS value FROM n`,
  ...Object.entries(TABLES).map(([table, columns]) => {
    const values = Object.entries(columns).map(([name, value]) => `${value} AS "${name}"`);
    const wanted = table === 'NVTX_EVENTS' ? `i / 2 % ${LAUNCHES_PER_RANGE} = 0` : 'true';
    return `CREATE TABLE ${table} AS ${counting(KERNELS)} SELECT ${values} FROM n WHERE ${wanted}`;
  }),
];

const nsight: Benchmark = {
  name: 'nsight',
  peer: 'sqlite3 printing the same tables',
  must: { time: 2 },
  goal: { time: 1 },
  rounds: 3,

  async prepare() {
    const sqlite = findProgram('sqlite3', 'SQLITE3');
    if (!sqlite) return { missing: 'sqlite3 is not on PATH, and $SQLITE3 is not set.' };
    const file = join(scratchFolder(), 'run.sqlite');
    execFileSync(sqlite, [file, SQL.join(';')]);
    const prints = ['StringIds', ...Object.keys(TABLES)].map((table) => `SELECT * FROM ${table}`);
    return {
      product: () => runProduct('summary', file),
      peer: () => run(sqlite, ['-readonly', file, ...prints]),
    };
  },
};

export const benchmarks = [nsight];
