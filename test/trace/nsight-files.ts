/** Databases in the shape of `nsys export --type sqlite`. */

import { loadSqlite } from '../../server/trace/importers/nsight/sqlite';

type Row = Record<string, number | bigint | string | null>;
type Place = { pid?: number; tid?: number };
export type Tables = Record<string, Row[]>;

const { oo1, capi } = await loadSqlite();
/** These columns hold the id of a string. Tests write the string itself. */
const STRING_ID = /^(nameId|textId|demangledName|shortName|srcFile)$/;

/** A table has the columns that its rows name. `sql` runs last. */
export function databaseOf(tables: Tables, sql = ''): Buffer {
  const strings: string[] = [];
  const stored = (column: string, value: Row[string] = null) =>
    STRING_ID.test(column) && typeof value === 'string' ? strings.push(value) : value;
  const db = new oo1.DB();
  db.exec('PRAGMA page_size = 512');
  const create = (name: string, rows: Row[], first: string[] = []) => {
    const columns = [...new Set([...first, ...rows.flatMap(Object.keys)])];
    if (columns.length === 0) return;
    db.exec(`CREATE TABLE ${name} (${columns.map((column) => `"${column}"`)})`);
    for (const row of rows)
      db.exec(`INSERT INTO ${name} VALUES (${columns.map(() => '?')})`, {
        bind: columns.map((column) => stored(column, row[column])),
      });
  };
  for (const [name, rows] of Object.entries(tables)) create(name, rows);
  create(
    'StringIds',
    strings.map((value, index) => ({ id: index + 1, value })),
    ['id', 'value'],
  );
  if (sql) db.exec(sql);
  const bytes = Buffer.from(capi.sqlite3_js_db_export(db));
  db.close();
  return bytes;
}

/** The machine's part makes it more than a double holds. */
export const globalId = (pid: number, tid = 0) => (3n << 56n) | (BigInt(pid) << 24n) | BigInt(tid);

const onThread = (start, end, { pid = 10, tid = pid, ...more }: Place & Row) => ({
  start,
  end,
  globalTid: globalId(pid, tid),
  ...more,
});
export const call = (nameId, start, end, more = {}) => onThread(start, end, { nameId, ...more });
export const range = (text, start, end, more = {}) => onThread(start, end, { text, eventType: 59, ...more });
export const marker = (textId, start, end, more = {}) => onThread(start, end, { textId, ...more });
export const work = (start, end, { pid = 10, ...more }: Place & Row = {}) => ({
  start,
  end,
  globalPid: globalId(pid),
  deviceId: 0,
  streamId: 7,
  ...more,
});
export const kernel = (demangledName, start, end, more = {}) => work(start, end, { demangledName, ...more });

const FRAMES = [0, 1, 2, 3].map((frame) => 10_000 * frame);

export const EVERY_TABLE: Tables = {
  META_DATA_EXPORT: [{ name: 'EXPORT_PRODUCT_VERSION', value: '2025.3.1.90' }],
  PROCESSES: [10, 20].map((pid) => ({ globalPid: globalId(pid), name: '/usr/bin/viewer' })),
  ThreadNames: [{ nameId: 'main', priority: 40, globalTid: globalId(10, 10) }],
  TARGET_INFO_GPU: [{ id: 1, name: 'Big GPU' }],
  TARGET_INFO_CUDA_DEVICE: [{ gpuId: 1, cudaId: 0, pid: 10 }],
  DIAGNOSTIC_EVENT: [{ severity: 2, text: 'Not all CUDA events might have been collected.' }],
  NVTX_EVENTS: [
    range('solver', 0, null, { eventType: 75, domainId: 1 }),
    range('begun', 5, null, { eventType: 34 }),
    range('request', 50, 25_000, { eventType: 60, endGlobalTid: globalId(10, 11) }),
    ...FRAMES.map((at) => range(`step, op_id = ${at}`, at + 100, at + 900, { domainId: 1, int64Value: at })),
  ],
  CUPTI_ACTIVITY_KIND_RUNTIME: FRAMES.flatMap((at) => [
    call('cudaLaunchKernel_v7000', at + 200, at + 300, { correlationId: at + 1, eventClass: 0 }),
    call('cudaMemcpyAsync_v3020', at + 400, at + 500, { correlationId: at + 2, eventClass: 0 }),
    call('cudaGraphLaunch_v10000', at + 200, at + 300, { correlationId: at + 1, pid: 20 }),
  ]),
  CUPTI_ACTIVITY_KIND_KERNEL: FRAMES.map((at) =>
    kernel('void sim::advect<(int)4>(float *)', at + 350, at + 2000, { correlationId: at + 1, gridX: 8 }),
  ),
  CUPTI_ACTIVITY_KIND_MEMCPY: FRAMES.map((at) =>
    work(at + 2000, at + 2500, { correlationId: at + 2, copyKind: 2, bytes: 4096 }),
  ),
  CUPTI_ACTIVITY_KIND_MEMSET: [work(10, 20, { bytes: 64 })],
  CUPTI_ACTIVITY_KIND_GRAPH_TRACE: [work(400, 900, { correlationId: 1, graphId: 3, pid: 20 })],
  CUPTI_ACTIVITY_KIND_SYNCHRONIZATION: [work(0, 3000)],
  OSRT_API: [call('poll', 0, 30_000, { tid: 11 })],
  VULKAN_API: FRAMES.flatMap((at) => [
    call('vkQueueSubmit', at + 3000, at + 3100, { correlationId: at + 1 }),
    call('vkQueuePresentKHR', at + 3200, at + 9000),
  ]),
  VULKAN_DEBUG_API: FRAMES.map((at) => marker('Shadows', at + 1000, at + 2000, { correlationId: at + 2 })),
  VULKAN_WORKLOAD: FRAMES.flatMap((at) => [
    call('vkQueueSubmit', at + 3500, at + 8000, { correlationId: at + 1, gpu: 1, contextId: 5 }),
    marker('Shadows', at + 3600, at + 5000, { correlationId: at + 2, gpu: 1, contextId: 5 }),
  ]),
  KHR_DEBUG_EVENTS: [62, 63].map((eventClass) => marker('UI', 40, 90, { eventClass, pid: 20, context: 1 })),
};
