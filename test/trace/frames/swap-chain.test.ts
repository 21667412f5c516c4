/** Programs whose limit and spikes are known, in a window of a compositor. */

import { expect, test } from 'vitest';
import { readCapture } from '../../../server/cli/read-capture';
import { findOutliers } from '../../../server/trace/queries/slow-frames/explainer';
import { summarise } from '../../../server/trace/queries/statistics/summary';

const read = (name) => readCapture(`test/fixtures/swap-chain/${name}.zones`, {});

test.each([
  ['fifo', 'paced', 'present', ['physics', 'gbuffer']],
  ['opengl', 'paced', 'render', ['cull']],
  // Two frames in five are late, and wait for the GPU in the same call.
  ['near-the-limit', 'paced', 'present', []],
  ['render-thread', 'gpu', 'hand over', ['gbuffer']],
  ['mailbox', 'serial', 'present', ['animate', 'shadows']],
])('%s is limited by %s in %s', async (name, verdict, wait, spikes) => {
  const { trace, findings } = await read(name);
  const { limit } = summarise(trace);
  expect([limit.verdict, limit.wait.zone]).toEqual([verdict, wait]);
  const outliers = findOutliers(trace, trace.frameSets[0]);
  expect(outliers.map(({ causes, mainCause }) => causes[mainCause].zone)).toEqual(spikes);
  expect(findings).toEqual([]);
});

test.each(['fifo', 'opengl', 'near-the-limit'])(
  'a present that waits for its own frame leaves %s only what the CPU and the GPU together do not use',
  async (name) => {
    const { frameNs, cpuBusyNs, gpuBusyNs, headroomNs } = summarise((await read(name)).trace).limit;
    expect(headroomNs).toBeCloseTo(frameNs - cpuBusyNs - gpuBusyNs, -6);
  },
);
