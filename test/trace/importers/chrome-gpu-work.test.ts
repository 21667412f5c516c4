import { describe, expect, it } from 'vitest';
import { chromeLines } from '../../../server/cli/export-chrome';
import { isGpuWork } from '../../../server/trace/model/gpu-work';
import { callersOf } from '../../../server/trace/queries/gpu-work/launches';
import { examined } from '../checks/captures';
import { outline } from '../outline';
import { findZone, importBytes } from '../traces';

const read = (events) => importBytes(Buffer.from(JSON.stringify(events)));
const x = (name, cat, ts, dur, more) => ({ ph: 'X', name, cat, pid: 0, tid: 7, ts, dur, ...more });
const HOST = { pid: 9, tid: 9 };
const meta = (name, args) => ({ ph: 'M', name, pid: 0, tid: 7, args });
const launch = (id, from, to) => [
  { ph: 's', cat: 'ac2g', id, ts: from, ...HOST },
  { ph: 'f', cat: 'ac2g', id, ts: to, pid: 0, tid: 7, bp: 'e' },
];

it.each([
  ['work', 'CUDA functions', '', '', 'addmm'],
  ['work', 'Device 0', 'Stream 7', 'cuda', 'gemm'],
  ['annotation', 'Device 0', 'NVTX Kernel Thread 12', 'nvtx-kernel', 'forward'],
  ['cpu', 'Device 0', 'NVTX Thread 12', 'nvtx', 'forward'],
  ['cpu', 'Audio', 'Stream 7', '', 'mix'],
  ['work', 'MTIA 0', 'Stream 1', 'mtia_ccp_events', 'pe_exe'],
  ['wait', 'MTIA 0', 'Stream 1', 'mtia_ccp_events', 'event_wait'],
  ['wait', 'python', '', 'xpu_sync', 'Sync'],
  ['work', '/device:GPU:0', 'Stream #13(Compute)', '', 'fusion'],
  ['annotation', '/device:GPU:0', 'XLA Ops', '', 'fusion'],
  ['annotation', 'node1 /device:GPU:10', 'Steps', '', '1'],
  ['work', '/device:TPU:0', 'XLA Ops', '', 'fusion'],
  ['annotation', '/device:TPU:0', 'XLA Modules', '', 'jit_step'],
  ['cpu', '/host:CPU', 'Steps', '', '1'],
  ['cpu', '/device:GPU:10 Compute', '', 'Op', 'Conv2D'],
  ['annotation', '/device:GPU:0/stream:all Compute', '', 'Op', 'Conv2D'],
  ['work', 'Ascend Hardware', 'Stream 2', '', 'MatMulV2'],
  ['wait', 'Ascend Hardware', 'Stream 2', '', 'EVENT_WAIT'],
  ['cpu', 'game', 'mixer', 'audio_sync', 'mix'],
])('%s is what %s has on "%s", in "%s", as %s', async (expected, process, thread, cat, name) => {
  const { sites } = await read([
    x(name, cat, 0, 1),
    meta('process_name', { name: process }),
    meta('thread_name', { name: thread }),
  ]);
  expect(sites[0].role ?? (sites[0].kind === 'gpu' ? 'work' : 'cpu')).toBe(expected);
});

describe('a stream with annotations and a wait', () => {
  const events = [
    x('aten::mm', 'cpu_op', 0, 9, HOST),
    x('cudaLaunchKernel', 'cuda_runtime', 1, 2, HOST),
    x('cudaStreamSynchronize', 'cuda_runtime', 11, 90, HOST),
    x('gemm', 'kernel', 10, 10),
    ...launch(1, 1, 10),
    x('Stream Sync', 'cuda_sync', 12, 88),
    ...launch(2, 11, 12),
    x('relu', 'kernel', 80, 10),
    x('activation', 'gpu_user_annotation', 80, 10),
    x('forward', 'gpu_user_annotation', 10, 80),
  ];
  const selfTimes = (trace) =>
    examined(trace)
      .summary.zones.filter(({ kind }) => kind === 'gpu')
      .map(({ name, role, selfNs }) => `${name} ${role ?? 'work'} ${selfNs}`)
      .sort();

  it('has kernels in their annotations, and not in the wait', async () =>
    expect(outline(await read(events))).toMatchObject({
      'gpu Process 0: Thread 7': [
        'forward 10000..90000',
        '  gemm 10000..20000',
        '  activation 80000..90000',
        '    relu 80000..90000',
      ],
      'gpu Process 0: Thread 7 (waits)': ['Stream Sync 12000..100000'],
    }));

  it('has self time only where the device worked, also in an export', async () => {
    const trace = await read(events);
    const exported = await importBytes(Buffer.from([...chromeLines(trace)].join('\n')));
    expect(selfTimes(trace)).toEqual([
      'Stream Sync wait 0',
      'activation annotation 0',
      'forward annotation 0',
      'gemm work 10000',
      'relu work 10000',
    ]);
    expect(selfTimes(exported)).toEqual(selfTimes(trace));
  });

  it.each([
    ['gemm', true, 'cudaLaunchKernel'],
    ['Stream Sync', false, 'cudaStreamSynchronize'],
    ['relu', true, undefined],
  ])('knows whether %s is work, and its call', async (name, isWork, call) => {
    const trace = await read(events);
    const section = findZone(trace, name, 'gpu');
    expect(isGpuWork(trace, trace.tracks[section.track], section.zone)).toBe(isWork);
    expect(callersOf(trace, section)[0]).toEqual(call && findZone(trace, call, 'cpu'));
  });
});

it.each([
  [10.124, 10.123, []],
  [10.125, 10.123, ['info overlapping-zones 1']],
  [11, 10, []],
  [12, 10, ['info overlapping-zones 1']],
])('a kernel that ends at %d overlaps one from %d only beyond rounding', async (end, next, verdicts) =>
  expect(examined(await read([x('a', 'kernel', 0, end), x('b', 'kernel', next, 9)])).verdicts).toEqual(
    verdicts,
  ),
);
