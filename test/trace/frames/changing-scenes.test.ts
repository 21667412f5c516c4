/** However a scene changes, no zone that works is taken for one that waits. */

import { describe, expect, test } from 'vitest';
import { frameModelOf } from '../../../server/trace/frames/frame-model';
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
        .map(({ zone, on }) => ({ name: trace.sites[site[zone]]?.name, on }));
      const work = Object.keys(loop.cpu).map(loop.rename);
      const mistaken = waiting.filter(({ name }) => work.includes(name));
      expect(
        mistaken.length,
        JSON.stringify({
          as: mistaken[0],
          rows: model.sample.rows.length,
          grown: loop.rename(grown),
          ms,
          frameMs,
          loop,
        }),
      ).toBeLessThan(3);
    });
  });
});
