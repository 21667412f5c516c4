import { existsSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { readCapture } from '../../../server/cli/read-capture';
import { findOutliers } from '../../../server/trace/queries/slow-frames/explainer';
import { summarise } from '../../../server/trace/queries/statistics/summary';
import { sharedData } from '../../shared-data';

const fixture = (path) => `${import.meta.dirname}/../../fixtures/${path}`;
const open = async (path) => (await readCapture(path, {})).trace;
const outliersOf = (trace) => findOutliers(trace, trace.frameSets[0]);
const blamed = ({ causes, mainCause }) => causes[mainCause]?.zone;
/** Tracy's first two frames are start-up, and the program's first ends at the first mark. */
const FIRST_FRAME = 1;

describe.each([
  ['gpu', 'Collect', '30:shadows:100 60:particles:12 90:lighting:4 120:simulate:45'],
  ['cpu', undefined, '30:simulate:3 70:shadows:12 110:particles:20'],
  ['serial', 'read picking buffer', '30:lighting:4 70:simulate:6 110:particles:10'],
  ['paced', 'present', '30:shadows:15 70:simulate:25 110:lighting:8'],
])('a Vulkan loop in its mode %s', (mode, wait, spikes) => {
  test('has that limit, and the wait that shows it', async () => {
    const { limit } = summarise(await open(fixture(`frames/${mode}.tracy`)));
    expect([limit.verdict, limit.wait?.zone]).toEqual([mode, wait]);
    // The program spins for this long, and its other zones take microseconds.
    expect(limit.cpuBusyNs / 1e6).toBeCloseTo({ cpu: 24, serial: 8 }[mode] ?? 2, 0);
  });

  test('has each spike blamed on its zone and frame, and no other slow frame', async () => {
    const found = outliersOf(await open(fixture(`frames/${mode}.tracy`))).map(
      (each) =>
        `${(each.causes[each.mainCause].submittedInFrame ?? each.frame) - FIRST_FRAME}:${blamed(each)}`,
    );
    expect(found.join(' ')).toBe(spikes.replace(/:\d+(?= |$)/g, ''));
  });

  test.each([3e6, 10e6])('is not misjudged with a GPU clock that is %i ns late', async (lateNs) => {
    const trace = await open(fixture(`frames/${mode}.tracy`));
    for (const { zones } of trace.tracks.filter(({ kind }) => kind === 'gpu'))
      for (const times of [zones.start, zones.end]) times.set(times.map((ns: number) => ns + lateNs));
    expect([summarise(trace).limit.verdict, ...outliersOf(trace).map(blamed)]).toEqual([
      // A loop that never waits cannot tell such a clock from a GPU that trails by a frame.
      mode === 'cpu' && lateNs > 3e6 ? 'unknown' : mode,
      ...spikes.match(/[a-z]+/g)!,
    ]);
  });
});

test('a pass that holds up the render thread, and through it the game, is blamed', async () => {
  const outliers = outliersOf(await open(fixture('unreal/synthetic-legacy-clamp.utrace')));
  expect(outliers.map(({ causes }) => [causes[0].zone, Math.round(causes[0].excessNs / 1e6)])).toEqual([
    ['DemoBlur', 41],
  ]);
});

const combat = sharedData('traces/pyrogenesis/combat-demo.jsonp');
test.skipIf(!existsSync(combat))('a GPU zone that stays open while the CPU records is no work', async () => {
  const trace = await open(combat);
  const outliers = outliersOf(trace);
  const stalled = outliers.find(({ frame }) => frame === 21);
  expect([stalled.gpuBound, blamed(stalled)]).toEqual([false, 'rendering bucketed submissions']);
  expect(outliers.map(blamed)).not.toContain('frame');
  // The GPU was slow in this frame too, but mostly while the CPU worked.
  expect(blamed(outliers.find(({ frame }) => frame === 31))).toBe('render terrain decals');
  expect(summarise(trace).limit).toMatchObject({ verdict: 'serial', wait: { zone: 'swap buffers' } });
});

const filled = sharedData('traces/chrome/kineto-ns-resolution.json.gz');
test.skipIf(!existsSync(filled))('real launches that block on a full queue are no work', async () => {
  expect(summarise(await open(filled)).limit.cpuBusyNs).toBeLessThan(20e6);
});

describe.each([
  ['kineto-2021-resnet50', 'cpu'],
  ['kineto-ns-resolution', 'gpu'],
  ['kineto-triton', 'unknown'],
])('%s', (name, verdict) => {
  const path = sharedData(`traces/chrome/${name}.json.gz`);
  test.skipIf(!existsSync(path))(`has the limit ${verdict}`, async () => {
    expect(summarise(await open(path)).limit.verdict).toBe(verdict);
  });
});
