/** The model on loops that it has not seen. */

import { describe, expect, test } from 'vitest';
import { frameModelOf } from '../../../server/trace/frames/frame-model';
import { limitOf } from '../../../server/trace/frames/limit';
import { findOutliers } from '../../../server/trace/queries/slow-frames/explainer';
import { findStretches } from '../../../server/trace/queries/slow-frames/stretches';
import { traceOfLoop } from '../render-loop';
import { generate, SEEDS, total } from './generate';

const modelOf = (trace) => frameModelOf(trace, trace.frameSets[0]);
const near = (ms, share) =>
  expect.toSatisfy((ns) => Math.abs(ns / 1e6 - ms) <= share * ms + 0.15, `${ms} ms`);

describe.each(['gpu', 'cpu', 'serial', 'paced'])('a loop whose limit is %s', (kind) => {
  test.each(SEEDS)('gets that verdict and its figures, and has nothing slow (%i)', async (seed) => {
    const { loop } = generate(kind, seed);
    const trace = await traceOfLoop(loop);
    const limit = limitOf(modelOf(trace));
    expect(limit, JSON.stringify(loop)).toMatchObject({
      verdict: kind,
      cpuBusyNs: near(total(loop.cpu), 0.06),
      gpuBusyNs: near(total(loop.gpu), 0.06),
    });
    if (kind === 'serial') expect(limit.wait.zone).toBe(loop.rename(loop.readsBack ? 'read back' : 'fence'));
    expect(findStretches(modelOf(trace))).toEqual([]);
  });

  test.each(SEEDS)('has each spike blamed on the zone that had it (%i)', async (seed) => {
    const { loop, random, between, frameMs } = generate(kind, seed);
    const zones = Object.keys({ ...loop.cpu, ...loop.gpu, ...loop.compute });
    const spikes = [25, 60, 95].map((frame) => ({
      frame,
      zone: random.pick(zones),
      ms: frameMs * between(4, 30),
    }));
    const extraMs = (zone, frame) =>
      spikes.find((spike) => spike.zone === zone && spike.frame === frame)?.ms ?? 0;
    const trace = await traceOfLoop({ ...loop, extraMs });
    const outliers = findOutliers(trace, trace.frameSets[0]);
    const blamed = spikes.map(({ frame }) => {
      const following = outliers.filter((each) => each.frame > frame && each.frame <= frame + 6);
      const { causes = [], mainCause } = following.sort((a, b) => b.durationNs - a.durationNs)[0] ?? {};
      return causes[mainCause]?.zone;
    });
    expect(blamed, JSON.stringify({ loop, spikes })).toEqual(spikes.map(({ zone }) => loop.rename(zone)));
  });

  test.each(SEEDS)('has a slow stretch blamed on the zone that grew (%i)', async (seed) => {
    const { loop, random, between, frameMs } = generate(kind, seed);
    const [grown, ms] = [random.pick(Object.keys({ ...loop.cpu, ...loop.gpu })), frameMs * between(1.7, 3)];
    const extraMs = (zone, frame) => (zone === grown && frame >= 50 && frame < 90 ? ms : 0);
    const [stretch, ...others] = findStretches(modelOf(await traceOfLoop({ ...loop, extraMs })));
    expect(
      { ...stretch, others, cause: stretch?.causes[0]?.zone },
      JSON.stringify({ loop, grown, ms }),
    ).toMatchObject({
      first: expect.closeTo(53, -1),
      last: expect.closeTo(92, -1),
      trend: 'sustained',
      cause: loop.rename(grown),
      others: [],
    });
  });
});

describe('a GPU that misses vsync in some frames', () => {
  function missing(seed) {
    const { loop, between, frameMs } = generate('paced', seed);
    const paced = { ...loop, frames: 240, renderThread: undefined, pacing: { ...loop.pacing, by: 'vsync' } };
    return { loop: paced, ms: frameMs * between(1.2, 1.8) - total(loop.gpu) };
  }

  test.each(SEEDS)('is the limit, and makes no hitches (%i)', async (seed) => {
    const { loop, ms } = missing(seed);
    const trace = await traceOfLoop({ ...loop, extraMs: (zone) => (zone === 'shadows' ? ms : 0) });
    expect(limitOf(modelOf(trace))).toMatchObject({ verdict: 'gpu', cpuBusyNs: near(total(loop.cpu), 0.06) });
    expect(findOutliers(trace, trace.frameSets[0])).toEqual([]);
  });

  test.each(SEEDS)('makes one slow stretch while it lasts (%i)', async (seed) => {
    const { loop, ms } = missing(seed);
    const extraMs = (zone, frame) => (zone === 'shadows' && frame >= 80 && frame < 160 ? ms : 0);
    const stretches = findStretches(modelOf(await traceOfLoop({ ...loop, extraMs })));
    expect(stretches.map(({ causes }) => causes[0].zone)).toEqual([loop.rename('shadows')]);
    expect(stretches[0].last - stretches[0].first).toBeGreaterThan(60);
  });
});

test('a wait for work that the queue holds without running it is neither CPU work nor serial', async () => {
  const loop = { frames: 30, cpu: { update: 5 }, gpu: { shadows: 4 }, readsBack: true, heldMs: 15 };
  expect(limitOf(modelOf(await traceOfLoop(loop)))).toMatchObject({
    verdict: 'unknown',
    missing: 'awaited-work',
    cpuBusyNs: near(5, 0.06),
    wait: { zone: 'read back' },
  });
});

test.each(SEEDS)(
  'a short wait for a steady GPU is seen, though its waking varies more (%i)',
  async (seed) => {
    const loop = { seed, inFlight: 1, jitter: 0.015, cpu: { update: 6 }, gpu: { shadows: 1.1 } };
    expect(limitOf(modelOf(await traceOfLoop(loop)))).toMatchObject({
      verdict: 'serial',
      wait: { zone: 'fence' },
    });
  },
);

test('the first frames after the queue has filled are not slow', async () => {
  const extraMs = (zone, frame) => (zone === 'update' && frame === 14 ? 90 : 0);
  const trace = await traceOfLoop({ inFlight: 4, cpu: { update: 8.3 }, gpu: { shadows: 14.2 }, extraMs });
  expect(findOutliers(trace, trace.frameSets[0]).map(({ frame }) => frame)).toEqual([15]);
});

test.each(SEEDS)('a limiter that oversleeps by up to a millisecond is no CPU work (%i)', async (seed) => {
  const pacing = { by: 'limiter', hz: 60 };
  const loop = { seed, jitter: 0.03, wakeMs: 1, cpu: { update: 7 }, gpu: { shadows: 3 }, pacing };
  expect(limitOf(modelOf(await traceOfLoop(loop)))).toMatchObject({
    verdict: 'unknown',
    cpuBusyNs: near(7, 0.06),
    wait: { zone: 'sleep' },
  });
});
