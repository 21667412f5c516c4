/** The gate at 10%, on two runs of loops that it has not seen. */

import { describe, expect, test } from 'vitest';
import { compareMeasurements, measureBoth } from '../../../server/trace/queries/comparison/comparison';
import { regressionsOf } from '../../../server/trace/queries/comparison/regressions';
import { traceOfLoop } from '../render-loop';
import { generate, SEEDS } from './generate';

const FRAMES = 120;

function failuresOf(base, next) {
  const sides = measureBoth(base, next);
  return regressionsOf(compareMeasurements(...sides), ...sides, 10).map(({ name }) => name);
}

const scaled = (zones, factor) =>
  Object.fromEntries(Object.entries<number>(zones).map(([name, ms]) => [name, factor * ms]));

describe.each(['gpu', 'cpu', 'serial', 'paced'])('a loop whose limit is %s', (kind) => {
  test.each(SEEDS.slice(0, SEEDS.length / 2))(
    'fails on regressions, and only on those (%i)',
    async (seed) => {
      const { loop: drawn, frameMs } = generate(kind, seed);
      const loop = { ...drawn, frames: FRAMES };
      const base = await traceOfLoop(loop);
      const after = async (change) =>
        failuresOf(base, await traceOfLoop({ ...loop, seed: seed + 1000, ...change }));
      const adding = (grown, ms, when: (frame: number) => boolean) => ({
        extraMs: (zone, frame) => (zone === grown && when(frame) ? ms : 0),
      });

      expect(await after({})).toEqual([]);
      expect(await after({ cpu: scaled(loop.cpu, 0.5) })).toEqual([]);
      expect(await after(adding('update', 5 * frameMs, (frame) => frame === 60))).toEqual([]);

      expect(await after(adding('shadows', 0.3 * loop.gpu.shadows, () => true))).toContain(
        loop.rename('shadows'),
      );
      expect(await after({ gpu: { ...loop.gpu, bloom: 0.15 * frameMs } })).toContain('bloom');
      expect(await after(adding('update', 5 * frameMs, (frame) => frame % 25 === 20))).toContain('hitches');
      expect(await after(adding('update', 2 * frameMs, (frame) => frame >= 40 && frame < 75))).toContain(
        'mean',
      );
      if (kind === 'gpu' || kind === 'cpu')
        expect(await after({ renderThread: undefined, readsBack: true })).toContain('median');
    },
  );
});

describe('a GPU whose speed wanders', () => {
  const loop = { frames: 160, cpu: { update: 2 }, gpu: { lighting: 20 } };
  const run = (seed, slowerBy, wander) =>
    traceOfLoop({
      ...loop,
      seed,
      extraMs: (zone, frame) =>
        zone === 'lighting' ? 20 * (slowerBy + wander * Math.sin(seed + frame / 12.7)) : 0,
    });

  test.each([
    { slowerBy: 0.125, wander: 0, fails: true },
    { slowerBy: 0.125, wander: 0.06, fails: false },
    { slowerBy: 0.2, wander: 0.06, fails: true },
  ])('by $wander, and is slower by $slowerBy, fails: $fails', async ({ slowerBy, wander, fails }) => {
    const failures = failuresOf(await run(1, 0, wander), await run(2, slowerBy, wander));
    expect(failures).toEqual(fails ? ['median', 'lighting'] : []);
  });
});

test('a slight hitch in the base excuses no severe ones', async () => {
  const run = (ms, at) =>
    traceOfLoop({
      frames: FRAMES,
      cpu: { update: 10 },
      gpu: { lighting: 4 },
      extraMs: (zone, frame) => (zone === 'update' && at.includes(frame) ? ms : 0),
    });
  const base = await run(6, [30]);
  expect(failuresOf(base, await run(6, [20, 50, 80]))).toEqual([]);
  expect(failuresOf(base, await run(60, [20, 50, 80]))).toEqual(['hitches']);
});

describe.each([0.35, 0.5, 0.6])('a run whose scene gets lighter after %f of its frames', (share) => {
  const run = (seed, slowerBy, lightFrom = share) =>
    traceOfLoop({
      frames: FRAMES,
      seed,
      cpu: { update: 2 },
      gpu: { lighting: 20 },
      extraMs: (zone, frame) =>
        zone === 'lighting' ? (frame < lightFrom * FRAMES ? 20 : 10) * (1 + slowerBy) - 20 : 0,
    });

  test('fails if both scenes are slower', async () => {
    expect(failuresOf(await run(1, 0), await run(2, 0.25))).toContain('lighting');
  });

  test('passes if they are slower by less than the limit, though the median falls into the other scene', async () => {
    expect(failuresOf(await run(1, 0, share - 0.02), await run(2, 0.05, share + 0.02))).toEqual([]);
  });
});
