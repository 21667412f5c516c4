/** Render loops drawn by seed. Every zone has another's name, so that a name can only mislead. */

import { Random } from '../../fuzz/random';
import type { Loop } from '../render-loop';

export const SEEDS = Array.from({ length: Number(process.env.GPU_ZONES_LOOPS ?? 8) }, (_, seed) => seed);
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
export const total = (zones = {}) => Object.values<number>(zones).reduce((sum, ms) => sum + ms, 0);

/** A loop of this kind, and a way to draw more numbers. */
export function generate(kind: string, seed: number) {
  const random = new Random(`${kind} ${seed}`);
  const between = (least, most) => least + ((most - least) * random.below(1e6)) / 1e6;
  function split(names, ms) {
    const weights = names.slice(0, 2 + random.below(names.length - 1)).map(() => between(1, 4));
    return Object.fromEntries(weights.map((weight, at) => [names[at], (ms * weight) / total(weights)]));
  }
  const shuffled = NAMES.map((name) => [random.below(1e6), name]).sort(([a], [b]) => a - b);
  const rename = (name) => shuffled[NAMES.indexOf(name)]?.[1] ?? name;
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
