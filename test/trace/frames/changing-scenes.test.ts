/** Loops whose scene changes over the capture, as a game's does. */

import { describe, expect, test } from 'vitest';
import { frameModelOf } from '../../../server/trace/frames/frame-model';
import { limitOf } from '../../../server/trace/frames/limit';
import { traceOfLoop } from '../render-loop';
import { generate, SEEDS } from './generate';

/** From 0 to 1, by how far the capture has come. */
const CHANGES = {
  'a step': (progress) => Number(progress > 0.55),
  'a heavy stretch': (progress) => Number(progress > 0.3 && progress < 0.65),
  'a ramp': (progress) => progress,
  'a swell': (progress) => Math.sin(3 * Math.PI * progress) ** 2,
};

describe.each(['gpu', 'cpu', 'serial', 'paced'])('a loop whose limit is %s', (kind) => {
  describe.each(Object.entries(CHANGES))('with %s', (_, change) => {
    test.each(SEEDS)('has no work among its waits (%i)', async (seed) => {
      const { loop, random, between, frameMs } = generate(kind, seed);
      const grown = random.pick(Object.keys({ ...loop.cpu, ...(random.oneIn(3) && loop.gpu) }));
      const ms = frameMs * between(0.08, random.pick([0.3, 1.2]));
      const extraMs = (zone, frame) => (zone === grown ? ms * change(frame / loop.frames) : 0);
      const trace = await traceOfLoop({ ...loop, extraMs });
      const model = frameModelOf(trace, trace.frameSets[0]);
      const { site } = trace.tracks[model.ownTrack].zones;
      const waiting = model.sample.rows
        .flatMap((row) => model.waitsOf(model.ownTrack).in(row))
        .map(({ zone }) => trace.sites[site[zone]]?.name);
      const work = Object.keys(loop.cpu).map(loop.rename);
      const mistaken = waiting.filter((name) => work.includes(name));
      expect(mistaken.length, JSON.stringify({ loop, grown, ms })).toBeLessThan(3);
    });

    test.each(SEEDS)('keeps its verdict while all of it gets lighter (%i)', async (seed) => {
      const { loop, between } = generate(kind, seed);
      const [share, costs] = [
        between(0.1, 0.45),
        { ...loop.cpu, ...loop.gpu, ...loop.compute, ...loop.renderThread },
      ];
      const extraMs = (zone, frame) => -costs[zone] * share * change(frame / loop.frames);
      expect((await limitOfLoop({ ...loop, extraMs })).verdict, JSON.stringify({ loop, share })).toBe(kind);
    });
  });
});

async function limitOfLoop(loop) {
  const trace = await traceOfLoop(loop);
  return limitOf(frameModelOf(trace, trace.frameSets[0]));
}

test('a fence behind a swap chain is a wait for the display, however the load on the GPU swings', async () => {
  const extraMs = (zone, frame) => (zone === 'shadows' ? 3 * Math.sin(frame / 4) : 0);
  const pacing = { by: 'swap chain', hz: 60 };
  expect(await limitOfLoop({ cpu: { update: 3 }, gpu: { shadows: 6 }, pacing, extraMs })).toMatchObject({
    verdict: 'paced',
    wait: { zone: 'fence' },
    headroomNs: expect.closeTo(10.7e6, -6),
  });
});

test('the figures of paced frames are those of the longer of two scenes, though the other is steadier', async () => {
  const extraMs = (zone, frame) => (frame > 150 ? { update: -4, shadows: -5 }[zone] : 0);
  const pacing = { by: 'swap chain', hz: 60 };
  const { cpuBusyNs } = await limitOfLoop({ cpu: { update: 6 }, gpu: { shadows: 7 }, pacing, extraMs });
  expect(cpuBusyNs).toBeCloseTo(6e6, -6);
});
