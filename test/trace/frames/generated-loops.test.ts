/** The model on loops that it has not seen. Every zone has another's name, so that a name can only mislead. */

import { describe, expect, test } from 'vitest';
import { frameModelOf } from '../../../server/trace/frames/frame-model';
import { limitOf } from '../../../server/trace/frames/limit';
import { findOutliers } from '../../../server/trace/queries/outliers';
import { findStretches } from '../../../server/trace/queries/outliers/stretches';
import { Random } from '../../fuzz/random';
import { type Loop, traceOfLoop } from '../render-loop';

const SEEDS = Array.from({ length: Number(process.env.GPU_ZONES_LOOPS ?? 8) }, (_, seed) => seed);
const CPU = ['update', 'cull', 'record', 'animate'];
const GPU = ['shadows', 'gbuffer', 'lighting', 'post', 'fog'];
const NAMES = [
  ...CPU,
  ...GPU,
  'probes',
  'translate',
  'fence',
  'submit',
  'present',
  'sleep',
  'read back',
  'hand over',
  'scene',
];
const total = (zones = {}) => Object.values<number>(zones).reduce((sum, ms) => sum + ms, 0);

/** A loop of this kind, and a way to draw more numbers. */
function generate(kind: string, seed: number) {
  const random = new Random(`${kind} ${seed}`);
  const between = (least, most) => least + ((most - least) * random.below(1e6)) / 1e6;
  function split(names, ms) {
    const weights = names.slice(0, 2 + random.below(names.length - 1)).map(() => between(1, 4));
    return Object.fromEntries(weights.map((weight, at) => [names[at], (ms * weight) / total(weights)]));
  }
  const shuffled = NAMES.map((name) => [random.below(1e6), name]).sort(([a], [b]) => a - b);
  const rename = (name) => shuffled[NAMES.indexOf(name)][1];
  const hz = random.pick([30, 60, 90, 120, 144]);
  const ms = kind === 'paced' ? 1000 / hz : between(6, 40);
  const less = () => ms * between(0.2, 0.8);
  const [cpuMs, gpuMs] = {
    gpu: [less(), ms],
    cpu: [ms, less()],
    serial: [less(), less()],
    paced: [less(), less()],
  }[kind];
  const loop: Loop = {
    seed,
    rename,
    frames: 120 + random.below(200),
    inFlight: 2 + random.below(2),
    jitter: between(0.02, 0.12),
    wakeMs: between(0.03, 0.15),
    cpu: split(CPU, cpuMs),
    gpu: split(GPU, gpuMs),
    compute: random.oneIn(3) ? { probes: gpuMs * between(0.2, 0.8) } : undefined,
    hasSubmissions: !random.oneIn(3),
    hasGpuFrameZone: random.oneIn(2),
    gpuClockOffsetMs: random.oneIn(4) ? between(-0.2, 0.2) : 0,
    renderThread:
      kind !== 'serial' && random.oneIn(4)
        ? { translate: Math.min(cpuMs, gpuMs) * between(0.3, 0.8) }
        : undefined,
    ...(kind === 'serial' && (random.oneIn(2) ? { inFlight: 1 } : { readsBack: true })),
    ...(kind === 'paced' && { pacing: { by: random.pick(['vsync', 'limiter', 'swap chain'] as const), hz } }),
  };
  return { loop, random, between, frameMs: kind === 'serial' ? cpuMs + gpuMs : ms };
}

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
