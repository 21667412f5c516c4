/** Programs whose limit and spikes are known, on a hardware GPU. */

import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { readCapture } from '../../../server/cli/read-capture';
import { examine } from '../../../server/trace/checks/examine';
import { findOutliers } from '../../../server/trace/queries/slow-frames/explainer';
import { summarise } from '../../../server/trace/queries/statistics/summary';
import { exported } from '../../cli/tracy-exports';
import { importBytes } from '../traces';

const read = (name, options = {}) => readCapture(`test/fixtures/hardware/${name}`, options);
const summaryOf = async (name, options?) => summarise((await read(name, options)).trace);
const limitOf = async (name, options?) => (await summaryOf(name, options)).limit;
const zoneNamed = ({ zones }, name) => zones.find((zone) => zone.name === name);

function blamed({ causes, mainCause }) {
  const { zone, blockedBy } = causes[mainCause];
  return blockedBy ? `${blockedBy.zone} on ${blockedBy.thread}` : zone;
}

describe.each([
  ['three-in-flight.zones', 'gpu', 'begin frame', ['post', 'compile', 'resize']],
  ['async-gpu.zones', 'gpu', 'begin frame', ['particles', 'lighting']],
  ['async-cpu.zones', 'cpu', undefined, ['physics']],
  ['async-paced.zones', 'paced', 'limit', ['animate']],
  ['render-thread.zones', 'cpu', 'hand over', ['cull on render', 'animate']],
  // Its first zone ends half a millisecond after the render thread, by chance.
  ['game-thread.zones', 'cpu', undefined, ['physics', 'lighting', 'cull on render']],
  ['jobs.zones', 'cpu', 'join', ['animate on worker', 'physics']],
  ['render-thread-serial.zones', 'serial', 'hand over', ['cull on render']],
  ['polling.zones', 'serial', 'read picking', ['lighting']],
  ['polling-late-clock.zones', 'serial', 'begin frame', ['shadows']],
  ['vsync-read-back.zones', 'paced', 'present', ['physics', 'gbuffer']],
  // Nothing ever waits for the GPU, so its spike makes no frame slow.
  ['opengl-ahead.zones', 'gpu', undefined, []],
  ['cuda-thread.zones', 'cpu', 'hand over', ['cull on render']],
  ['cuda-streams.tracy', 'gpu', 'cuEventSynchronize', ['particles']],
])('%s', (name, verdict, wait, spikes) => {
  test(`is limited by ${verdict}, has each spike blamed on its zone, and has no finding`, async () => {
    const { trace, findings } = await read(name);
    const { limit } = summarise(trace);
    expect([limit.verdict, limit.wait?.zone]).toEqual([verdict, wait]);
    expect(findOutliers(trace, trace.frameSets[0]).map(blamed)).toEqual(spikes);
    expect(findings).toEqual([]);
  });
});

describe('async compute beside the frame before', () => {
  test('counts once', async () => {
    const { gpuBusyNs, busiestQueueNs } = await limitOf('async-gpu.zones');
    expect([gpuBusyNs, busiestQueueNs]).toEqual([expect.closeTo(6e6, -5), undefined]);
  });

  test('leaves the headroom of the busiest queue', async () => {
    expect(await limitOf('async-paced.zones')).toMatchObject({
      busiestQueueNs: expect.closeTo(5e6, -6),
      headroomNs: expect.closeTo(3.3e6, -5),
      explanation: expect.stringContaining('queues overlap, and the busiest works 5.07 ms.'),
    });
  });
});

test('a queue that seems to run far behind has a wrong clock if its times lie in the future', async () => {
  const { trace } = await read('opengl-ahead.zones');
  const { zones, startNs } = trace.tracks[0];
  for (const times of [zones.start, zones.end]) times.set(times.map((ns) => startNs + 1.5 * (ns - startNs)));
  expect(examine(trace).findings.map(({ check }) => check)).toEqual(['clock-skew']);
});

describe("Tracy's CUDA context", () => {
  const gpuTracksOf = ({ tracks }) =>
    tracks.filter(({ kind }) => kind === 'gpu').map(({ name, zones }) => [name, zones.length]);

  test('has a track for each stream and one for its waits, also once exported', async () => {
    const { trace } = await read('cuda-streams.tracy');
    expect(gpuTracksOf(trace)).toEqual([
      ['CUDA stream 13', 150],
      ['CUDA stream 7', 600],
      ['CUDA (waits)', 300],
    ]);
    expect(gpuTracksOf(await importBytes(exported(trace)))).toEqual(gpuTracksOf(trace));
  });

  test('has them in a file that is cut short', async () => {
    const file = readFileSync('test/fixtures/hardware/cuda-streams.tracy');
    const trace = await importBytes(file.subarray(0, -100));
    expect(trace.notes.cutShort).toBeDefined();
    expect(gpuTracksOf(trace).map(([name]) => name)).toContain('CUDA stream 7');
  });

  test.each(['cuda-streams.tracy', 'cuda-thread.zones'])(
    'in %s links kernels to their launches',
    async (name) => {
      const summary = await summaryOf(name);
      const kernels = summary.zones.filter(({ kind, role }) => kind === 'gpu' && !role);
      expect(zoneNamed(summary, 'record').launchedGpuNs).toBe(
        kernels.reduce((sum, { totalNs }) => sum + totalNs, 0),
      );
      expect(kernels.filter(({ file }) => file)).toEqual([]);
      expect(zoneNamed(summary, 'CUDA::Event::sync')).toMatchObject({ role: 'wait', selfNs: 0 });
    },
  );
});

test("a step that waits for PyTorch's backward thread is limited by that thread", async () => {
  expect(await limitOf('pytorch-backward.json.gz')).toMatchObject({
    verdict: 'cpu',
    thread: expect.stringContaining('pt_autograd'),
    wait: { zone: 'ProfilerStep', on: 'thread' },
  });
});

test("JAX's kernels have their launches, and a wait for its result is seen though nothing varies", async () => {
  const summary = await summaryOf('jax.json.gz', { frameZone: 'train' });
  expect(summary.limit).toMatchObject({ verdict: 'serial', wait: { zone: 'fetch' } });
  expect(zoneNamed(summary, 'train').launchedGpuNs).toBeCloseTo(74.5e6, -5);
});
