/** Loops whose CPU runs many steps ahead of the GPU. */

import { describe, expect, test } from 'vitest';
import { AS_RECORDED } from '../../../server/protocol/findings';
import { examine } from '../../../server/trace/checks/examine';
import { frameModelOf } from '../../../server/trace/frames/frame-model';
import { findOutliers } from '../../../server/trace/queries/slow-frames/explainer';
import { explainedLimitOf } from '../../../server/trace/queries/slow-frames/limit-wording';
import { findStretches } from '../../../server/trace/queries/slow-frames/stretches';
import { examinedLaunchLoop, type LaunchLoop } from '../launch-loop';
import { importBytes } from '../traces';

async function review(loop: LaunchLoop) {
  const { trace, findings } = await examinedLaunchLoop(loop);
  const model = frameModelOf(trace, trace.frameSets[0]);
  return {
    limit: explainedLimitOf(model),
    findings: findings.map(({ check }) => check),
    outliers: findOutliers(trace, trace.frameSets[0]),
    stretches: findStretches(model),
  };
}

describe.each([100, 300, 1024, Infinity])('with a queue of %d launches', (capacity) => {
  test.each([5, 20, 45, 70, 200])('%i steps are GPU-bound, and nothing is wrong or slow', async (steps) => {
    expect(await review({ capacity, steps })).toMatchObject({
      limit: { verdict: 'gpu', gpuBusyNs: expect.closeTo(25e6, -6) },
      findings: [],
      outliers: [],
      stretches: [],
    });
  });
});

test('the sentence says that the CPU runs ahead', async () => {
  const { limit } = await review({ steps: 20 });
  expect(limit.explanation).toMatch(/^GPU-bound: the CPU runs ahead .* every 1\.9\d ms, .* works 2[45]/);
});

describe.each([100, 300, 1024])('once a queue of %d launches is full', (capacity) => {
  const slowed = (slow, first, last, ms) => ({
    capacity,
    steps: 200,
    extraMs: (zone, step) => (zone === slow && step >= first && step <= last ? ms : 0),
  });

  test("the time in which launches block is not the CPU's work", async () => {
    expect((await review({ capacity, steps: 200 })).limit).toMatchObject({
      verdict: 'gpu',
      cpuBusyNs: expect.closeTo(2e6, -6),
      wait: { zone: 'cudaLaunchKernel', on: 'gpu' },
    });
  });

  test('a slow kernel is blamed, and not the launch that it blocks', async () => {
    const { outliers } = await review(slowed('softmax', 100, 100, 80));
    const blamed = outliers.map(({ causes, mainCause }) => causes[mainCause]);
    expect(new Set(blamed.map((cause) => `${cause.zone} ${cause.submittedInFrame}`))).toEqual(
      new Set(['softmax 100']),
    );
  });

  test("a stall on the CPU is not taken for the GPU's", async () => {
    const { outliers } = await review(slowed('prepare', 100, 100, 90));
    expect(outliers).toMatchObject([{ frame: 100, gpuBound: false, causes: { 0: { zone: 'prepare' } } }]);
  });

  test('kernels that stay slow make a stretch', async () => {
    const { stretches } = await review(slowed('softmax', 80, 150, 20));
    expect(stretches.map(({ causes }) => causes[0].zone)).toEqual(['softmax']);
  });
});

test.each([3000, -30])(
  'a clock that is %i ms off on a mostly idle GPU is no backlog',
  async (gpuClockOffsetMs) => {
    expect(await review({ steps: 80, prepareMs: 100, gpuClockOffsetMs })).toMatchObject({
      limit: { verdict: 'unknown', missing: 'gpu-clock' },
      findings: ['clock-skew'],
    });
  },
);

test('frames that a kernel marks go from one of its launches to the next', async () => {
  const { trace } = await examinedLaunchLoop({ steps: 20, prepareMs: 100 });
  examine(trace, { ...AS_RECORDED, frameZone: 'softmax' });
  const [set] = trace.frameSets;
  expect(set.frames.end[10] - set.frames.start[0]).toBeCloseTo(100e6, -7);
  expect(explainedLimitOf(frameModelOf(trace, set)).missing).not.toBe('gpu-clock');
});

test('a loop is not serial if its GPU is idle only in the steps that wait for a loader', async () => {
  const zone = (cat, name, from, to, correlation?) => {
    const [pid, tid] = cat === 'kernel' ? [0, 7] : [100, 100];
    return { ph: 'X', cat, name, pid, tid, ts: 1000 * from, dur: 1000 * (to - from), args: { correlation } };
  };
  let now = 0;
  const events = Array.from({ length: 29 }, (_, step) => {
    const isStarved = step >= 15;
    const [start, launch] = [now, now + (isStarved ? 400 + step : 0.5)];
    const done = launch + 0.1 + (isStarved ? 150 : 150 + 2 * ((7 * step) % 15));
    now = isStarved ? launch + 1 : done + 0.01;
    return [
      zone('user_annotation', `ProfilerStep#${step}`, start, now),
      zone('cpu_op', 'load', start, launch),
      zone('cuda_runtime', 'cudaLaunchKernel', launch, launch + 0.05, step + 1),
      zone('kernel', 'gemm', launch + 0.1, done, step + 1),
      ...(isStarved ? [] : [zone('cuda_runtime', 'cudaMemcpyAsync', launch + 0.06, now)]),
    ];
  });
  const trace = await importBytes(Buffer.from(JSON.stringify(events.flat())));
  examine(trace);
  expect(explainedLimitOf(frameModelOf(trace, trace.frameSets[0])).verdict).toBe('gpu');
});
