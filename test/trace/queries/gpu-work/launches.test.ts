import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { openCapture } from '../../../../server/trace/importers/open-capture';
import { callersOf, launchedBy, launchedBySite } from '../../../../server/trace/queries/gpu-work/launches';
import { summarise } from '../../../../server/trace/queries/statistics/summary';
import { hasSharedData, sharedData } from '../../../shared-data';
import { findZone, importBytes } from '../../traces';

const read = (events) => importBytes(Buffer.from(JSON.stringify(events.flat())));
const cpu = (name, ts, dur, tid = 9) => ({ ph: 'X', name, cat: 'cpu_op', pid: 9, tid, ts, dur });
const flow = (id, from, to, { tid = 9, toPid = 0, toTid = 7 } = {}) => [
  { ph: 's', cat: 'ac2g', id, ts: from, pid: 9, tid },
  { ph: 'f', cat: 'ac2g', id, ts: to, pid: toPid, tid: toTid, bp: 'e' },
];
const kernel = (name, launchedAt, ts, dur, { tid = 9, cat = 'kernel' } = {}) => [
  { ph: 'X', name, cat, pid: 0, tid: 7, ts, dur },
  ...flow(ts, launchedAt, ts, { tid }),
];
const launchedByName = (trace) =>
  Object.fromEntries(
    summarise(trace).zones.flatMap(({ name, launchedGpuNs }) =>
      launchedGpuNs === undefined ? [] : [[name, launchedGpuNs / 1000]],
    ),
  );

const step = [
  cpu('step', 0, 100),
  cpu('linear', 10, 30),
  cpu('linear', 12, 10),
  cpu('relu', 40, 10),
  cpu('log', 60, 10),
  cpu('loader', 0, 100, 10),
  kernel('gemm', 15, 200, 50),
  kernel('bias', 30, 250, 7),
  kernel('clamp', 40, 260, 3),
  kernel('Stream Sync', 65, 300, 400, { cat: 'cuda_sync' }),
];

it('counts a kernel once for each zone around its launch, and on that thread alone', async () =>
  expect(launchedByName(await read(step))).toEqual({ step: 60, linear: 57, relu: 3, log: 0, loader: 0 }));

it('gives no figure where the capture links nothing', async () =>
  expect(launchedByName(await read([cpu('step', 0, 100), kernel('gemm', 15, 200, 50)[0]]))).toEqual({}));

it('follows correlation ids where there are no flows, to each kernel of a graph', async () => {
  const args = { correlation: 7 };
  const trace = await read([
    { ...kernel('first', 0, 50, 5)[0], args },
    { ...kernel('second', 0, 60, 2)[0], args },
    { ...kernel('other', 0, 70, 1)[0], args: { correlation: 8 } },
    { ...cpu('hipGraphLaunch', 10, 5), cat: 'cuda_runtime', args },
  ]);
  expect(launchedByName(trace)).toEqual({ hipGraphLaunch: 7 });
});

it('counts nested GPU zones once, each for the call that recorded it', async () => {
  const trace = await read([
    cpu('frame', 0, 100),
    cpu('shadows', 10, 10),
    kernel('Frame', 5, 200, 100),
    kernel('Shadows', 12, 210, 30),
  ]);
  expect(launchedByName(trace)).toEqual({ frame: 100, shadows: 30 });
});

it('follows launches that run in another order than they were made', async () => {
  const trace = await read([
    cpu('all', 0, 99),
    cpu('a', 1, 9),
    cpu('b', 20, 9),
    kernel('k', 25, 100, 5),
    kernel('k', 5, 110, 2),
    kernel('k', 26, 120, 1),
  ]);
  expect(launchedByName(trace)).toEqual({ all: 8, a: 2, b: 6 });
});

it('counts in a range what was launched in it', async () => {
  const trace = await read(step);
  const totals = launchedBySite(trace, { startNs: 20_000, endNs: 35_000 });
  expect(totals[trace.sites.findIndex(({ name }) => name === 'linear')]).toBe(7000);
});

it('lists the kernels of one section', async () => {
  const trace = await read(step);
  expect(launchedBy(trace, findZone(trace, 'linear', 'cpu'))).toEqual({
    zones: [findZone(trace, 'gemm', 'gpu'), findZone(trace, 'bias', 'gpu')],
    totalNs: 57_000,
  });
});

it("leads from a backward pass's kernel to the forward call", async () => {
  const trace = await read([
    cpu('model', 0, 20),
    cpu('addmm', 5, 5),
    cpu('AddmmBackward', 50, 20, 10),
    flow(1, 5, 50, { toPid: 9, toTid: 10 }),
    kernel('gemm', 55, 100, 5, { tid: 10 }),
  ]);
  expect(callersOf(trace, findZone(trace, 'gemm', 'gpu'))).toEqual(
    ['AddmmBackward', 'addmm', 'model'].map((name) => findZone(trace, name, 'cpu')),
  );
});

/** From the correlation ids and the times alone: no flows, no tracks and no nesting. */
function sumsByCorrelation(events) {
  const spans = events.filter(({ ph }) => ph === 'X');
  const isWork = ({ cat }) => /^(kernel|(gpu_)?mem(cpy|set))$/i.test(cat);
  const isCall = ({ cat }) => /runtime|cuda_driver/i.test(cat);
  const workOf = new Map();
  for (const { args, dur } of spans.filter(isWork))
    workOf.set(args.correlation, (workOf.get(args.correlation) ?? 0) + dur * 1000);
  const operators = spans.filter(({ cat }) => /^(cpu_op|Operator)$/.test(cat));
  const sums = new Map();
  for (const call of spans.filter((each) => isCall(each) && workOf.has(each.args.correlation))) {
    const middle = call.ts + call.dur / 2;
    const around = operators.filter(
      ({ ts, dur, tid }) => ts <= call.ts && middle < ts + dur && `${tid}` === `${call.tid}`,
    );
    for (const name of new Set([call, ...around].map((each) => each.name)))
      sums.set(name, (sums.get(name) ?? 0) + workOf.get(call.args.correlation));
  }
  return sums;
}

describe.skipIf(!hasSharedData)('on real PyTorch captures', () =>
  it.each([
    '2021-resnet50',
    'cuda-alexnet',
    'ns-resolution',
    'rocm-mi250',
    'sglang-decode',
    'triton',
    'vllm-python-stacks',
  ])('agrees with the correlation ids in %s', async (name) => {
    const path = sharedData(`traces/chrome/kineto-${name}.json.gz`);
    const expected = sumsByCorrelation(JSON.parse(gunzipSync(readFileSync(path)).toString()).traceEvents);
    const { zones } = summarise(await openCapture(path));
    const differing = [...expected].flatMap(([operator, wanted]) => {
      const found = zones
        .filter((zone) => zone.name === operator && zone.kind === 'cpu')
        .reduce((sum, zone) => sum + zone.launchedGpuNs, 0);
      return Math.abs(found - wanted) <= wanted / 1000 || /^ProfilerStep/.test(operator)
        ? []
        : [{ operator, found, wanted }];
    });
    expect(expected.size).toBeGreaterThan(0);
    expect(differing).toEqual([]);
  }),
);
