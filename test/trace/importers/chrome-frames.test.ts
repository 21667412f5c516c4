/** Whose frames and whose work the events of a Chrome JSON file are. Times are milliseconds. */

import { describe, expect, test } from 'vitest';
import { AS_RECORDED } from '../../../server/protocol/findings';
import { examine } from '../../../server/trace/checks/examine';
import { frameModelOf } from '../../../server/trace/frames/frame-model';
import { frameThreadTrack } from '../../../server/trace/frames/frame-thread';
import { limitOf } from '../../../server/trace/frames/limit';
import { findOutliers } from '../../../server/trace/queries/slow-frames/explainer';
import { explainedLimitOf } from '../../../server/trace/queries/slow-frames/limit-wording';
import { SlowFrameAnswers } from '../../../server/trace/queries/slow-frames/slow-frame-answers';
import { findStretches } from '../../../server/trace/queries/slow-frames/stretches';
import { explainedStretch } from '../../../server/trace/queries/slow-frames/wording';
import { importBytes } from '../traces';

const read = (events) => importBytes(Buffer.from(JSON.stringify(events.flat(2))));
const times = (count: number, make) => Array.from({ length: count }, (_, index) => make(index));
const named = (pid, tid, name) => ({ ph: 'M', name: 'thread_name', pid, tid, args: { name } });
const zone = (cat, name, [pid, tid], ms, lengthMs, args = {}) => ({
  ...{ ph: 'X', cat, name, pid, tid, args },
  ...{ ts: 1000 * ms, dur: 1000 * lengthMs },
});

describe('a browser', () => {
  const mark = (name, ms) => ({ ...zone('devtools.timeline.frame', name, [2, 1], ms, 0), ph: 'I' });
  const threads = [named(1, 1, 'CrBrowserMain'), named(2, 1, 'Compositor'), named(2, 2, 'CrRendererMain')];

  test('has a stall of its GPU process as the cause of a slow frame', async () => {
    const startOf = (frame) => 16 * frame + (frame > 30 ? 100 : 0);
    const frames = times(60, (frame) => [
      mark('DrawFrame', startOf(frame)),
      zone('toplevel', 'RunTask', [2, 2], startOf(frame) + 1, 3),
      zone('gpu', 'SwapBuffers', [3, 1], startOf(frame) + 5, frame === 30 ? 108 : 2),
    ]);
    const trace = await read([threads, named(3, 1, 'CrGpuMain'), frames]);
    examine(trace);
    expect(findOutliers(trace, trace.frameSets[0])).toMatchObject([
      { frame: 31, mainCause: 0, causes: [{ zone: 'SwapBuffers', excessNs: 106e6 }] },
    ]);
    const { lanes } = new SlowFrameAnswers(trace).frameReport({ set: 0, frame: 31 }).frame;
    expect(trace.tracks[lanes.at(-1).track].name).toContain('CrGpuMain');
  });

  test('has the same as the cause of a slow stretch, with its thread', async () => {
    const startOf = (frame) => 16 * frame + 20 * Math.max(0, frame - 60);
    const frames = times(120, (frame) => [
      mark('DrawFrame', startOf(frame)),
      zone('toplevel', 'RunTask', [2, 2], startOf(frame) + 1, 3),
      zone('gpu', 'SwapBuffers', [3, 1], startOf(frame) + 5, frame >= 60 ? 28 : 8),
    ]);
    const trace = await read([threads, named(3, 1, 'CrGpuMain'), frames]);
    examine(trace);
    const [stretch] = findStretches(frameModelOf(trace, trace.frameSets[0]));
    expect(explainedStretch(stretch).explanation).toMatch(
      /SwapBuffers grew most, by 20 ms a frame on .*CrGpuMain/,
    );
  });

  test("does a frame's work on the page's thread, though others keep closer step", async () => {
    const frames = times(20, (frame) => [
      mark('DrawFrame', 16 * frame),
      zone('toplevel', 'RunTask', [1, 1], 16 * frame, 1),
      zone('toplevel', 'RunTask', [2, 2], 16 * frame + 3, 9),
    ]);
    const trace = await read([threads, frames]);
    expect(trace.tracks[frameThreadTrack(trace, trace.frameSets[0])].name).toContain('CrRendererMain');
  });

  const limitIn = async (events) => {
    const trace = await read([threads, named(3, 1, 'CrGpuMain'), events]);
    return explainedLimitOf(frameModelOf(trace, trace.frameSets[0]));
  };
  const pageOf = (startOf, swapMs) =>
    times(21, (frame) => [
      mark('DrawFrame', startOf(frame)),
      times(2, (tick) => mark('BeginFrame', (1000 / 60) * (2 * frame + tick))),
      zone('toplevel', `Task${'abc'[frame % 3]}`, [2, 2], startOf(frame) + 4, 3),
      zone('gpu', 'SwapBuffers', [3, 1], startOf(frame), swapMs),
    ]);

  test('waits for the display between its tasks, with the headroom that its GPU process leaves', async () => {
    const limit = await limitIn(pageOf((frame) => (1000 / 60) * frame + 5 * (frame % 2), 10));
    expect(limit).toMatchObject({ verdict: 'paced', cpuBusyNs: 3e6, renderThreadBusyNs: 10e6 });
    expect(limit.frameNs / 1e6).toBeCloseTo(16.67, 1);
    expect(limit.headroomNs / 1e6).toBeCloseTo(6.67, 1);
  });

  test.each([
    ['draws at half the rate', 1000 / 30, 2, "the CPU works 3 ms, and the browser's trace has no times"],
    ['has a GPU process that is never idle', 1000 / 60, 16.5, 'CrGpuMain, which is never idle'],
  ])('is not taken to be paced if it %s', async (_, periodMs, swapMs, words) =>
    expect(await limitIn(pageOf((frame) => periodMs * frame, swapMs))).toMatchObject({
      verdict: 'unknown',
      explanation: expect.stringContaining(words),
    }),
  );

  test('has that stall as the cause, though timers break up the wait of its page', async () => {
    const startOf = (frame) => (1000 / 60) * (frame + (frame > 30 ? 20 : 0));
    const frames = times(60, (frame) => [
      mark('DrawFrame', startOf(frame)),
      zone('gpu', 'GPUTask', [3, 1], startOf(frame) + 5, frame === 30 ? 335 : 2),
    ]);
    const timers = times(80, (tick) => zone('toplevel', 'RunTask', [2, 2], (1000 / 60) * tick, 1));
    const trace = await read([threads, named(3, 1, 'CrGpuMain'), frames, timers]);
    const [outlier] = findOutliers(trace, trace.frameSets[0]);
    expect(outlier).toMatchObject({
      frame: 31,
      mainCause: 0,
      causes: [{ zone: 'GPUTask' }, { zone: 'RunTask' }],
    });
    expect(outlier.unzonedExcessNs).toBeGreaterThan(300e6);
  });

  test('has the frames of its page, and not those of its own window', async () => {
    const window = times(30, (frame) => ({ ...mark('DrawFrame', 16 * frame), pid: 1 }));
    const page = times(4, (frame) => mark('DrawFrame', 50 * frame));
    const framesIn = async (...events) =>
      (await read([threads, zone('', 'a', [2, 2], 0, 1), events])).frameSets;
    expect((await framesIn(window, page))[0].frames.length).toBe(3);
    expect(await framesIn(window)).toEqual([]);
  });

  test('may mark its frames with async events', async () => {
    const draws = times(4, (id) =>
      ['b', 'e'].map((ph, at) => ({ ...mark('DrawFrame', 50 * id + 9 * at), ph, id })),
    );
    const { frameSets } = await read([threads, zone('', 'a', [2, 2], 0, 1), ...draws]);
    expect([...frameSets[0].frames.end]).toEqual([50e6, 100e6, 150e6]);
  });

  test('is idle in a long wait, if its version would have reported a drop', async () => {
    const draws = [0, 16, 32, 1000, 1016].map((ms) => ({
      ...mark('DrawFrame', ms),
      args: { frameSeqId: ms },
    }));
    const { frameSets } = await read([threads, zone('', 'a', [2, 2], 0, 1), draws]);
    expect([...frameSets[0].frames.partial]).toEqual([0, 0, 1, 0]);
  });

  test('starts a frame after idle time with its first drop, and counts it as late', async () => {
    const draws = [0, 16, 32, 48, 1000, 1016].map((ms) => mark('DrawFrame', ms));
    const trace = await read([threads, draws, mark('DroppedFrame', 984), zone('', 'a', [2, 2], 0, 1)]);
    const [{ frames, missedDeadlines }] = trace.frameSets;
    expect([frames.end[3] - frames.start[3], ...missedDeadlines]).toEqual([32e6, 4]);
  });

  test.each([
    ['is idle in a long wait that drops no frame', [mark('DroppedFrame', 1050)], [3]],
    ['may be late in any, if the file reports no dropped frames', [], []],
  ])('%s', async (_, drops, idle) => {
    const draws = [0, 16, 32, 48, 1000, 1016, 1032, 1400, 1416].map((ms) => mark('DrawFrame', ms));
    const { partial } = (await read([threads, draws, drops, zone('', 'a', [2, 2], 0, 1)])).frameSets[0]
      .frames;
    expect([...partial.keys()].filter((row) => partial[row])).toEqual(idle);
  });
});

test("a Python thread that PyTorch files under a device's process is no GPU track", async () => {
  const { tracks } = await read([
    { ph: 'M', name: 'process_labels', pid: 0, tid: 0, args: { labels: 'GPU 0' } },
    zone('python_function', 'threading.py(973): _bootstrap', [0, 0], 1, 100),
    zone('kernel', 'gemm', [0, 7], 2, 1),
  ]);
  expect(tracks.map(({ kind, detail }) => [kind, detail])).toEqual([
    ['gpu', '7'],
    ['cpu', '0'],
  ]);
});

test.each([
  ['step', 'keep their length', 90e6, 0],
  ['optimizer', 'last until the next, since most work is launched between them', 100e6, 1],
])('the frames of the zone %s %s', async (frameZone, _, lengthNs, lastIsPartial) => {
  const trace = await read(
    times(5, (step) => [
      zone('user_annotation', 'step', [9, 9], 100 * step, 90),
      zone('cuda_runtime', 'cudaLaunchKernel', [9, 9], 100 * step + 1, 1, { correlation: step + 1 }),
      zone('kernel', 'gemm', [0, 7], 100 * step + 3, 80, { correlation: step + 1 }),
      zone('user_annotation', 'optimizer', [9, 9], 100 * step + 85, 2),
    ]),
  );
  examine(trace, { ...AS_RECORDED, frameZone });
  const { start, end, partial } = trace.frameSets[0].frames;
  expect([end[0] - start[0], partial.at(-1)]).toEqual([lengthNs, lastIsPartial]);
});

describe('starts that are written with too few digits', () => {
  const examinedLoop = async (startOf, lengthOf = (ms) => ms) => {
    const frames = times(120, (at) =>
      zone('', 'frame', [1, 1], startOf(16.7 * at), lengthOf(16.1 + at / 1000)),
    );
    const trace = await read(frames);
    const checks = examine(trace).findings.map(({ check }) => check);
    return { checks, missing: limitOf(frameModelOf(trace, trace.frameSets[0])).missing };
  };
  const rounded = (ms) => 100 * Math.floor(ms / 100);

  test('are a finding, and allow no verdict', async () =>
    expect(await examinedLoop(rounded)).toEqual({ checks: ['rounded-starts'], missing: 'exact-times' }));

  test('are none in operations that start together', async () => {
    const events = times(30, (id) =>
      [0, 0, 5.013, 7.029].map((ms, at) => ({
        ...zone('', 'EventTiming', [1, 1], 10 * id + ms, 0),
        ph: 'bbee'[at],
        id,
      })),
    );
    expect(examine(await read(events)).findings).toEqual([]);
  });

  test('are none where the zones still follow one another', async () =>
    expect((await examinedLoop(Math.floor, () => 15.5)).checks).toEqual([]));
});
