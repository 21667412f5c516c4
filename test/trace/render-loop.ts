/** A render loop whose limit and causes are known, as Chrome JSON. Times are milliseconds. */

import { examine } from '../../server/trace/checks/examine';
import { Random } from '../fuzz/random';
import { importBytes } from './traces';

export interface Loop {
  seed?: number;
  frames?: number;
  inFlight?: number;
  cpu: Record<string, number>;
  gpu: Record<string, number>;
  compute?: Record<string, number>;
  /** By how much of its time a zone varies, either way. */
  jitter?: number;
  /** The longest that a waiting thread takes to wake. */
  wakeMs?: number;
  pacing?: { by: 'vsync' | 'limiter' | 'swap chain'; hz: number };
  readsBack?: boolean;
  /** How long the queue holds a frame before it runs it. */
  heldMs?: number;
  /** The game's thread hands each frame to this one, which does the waiting for the GPU. */
  renderThread?: Record<string, number>;
  hasSubmissions?: boolean;
  hasGpuFrameZone?: boolean;
  hasWaitZones?: boolean;
  /** Work that runs in no zone. */
  unmarked?: string[];
  gpuClockOffsetMs?: number;
  /** The share by which the GPU's clock runs fast. */
  gpuClockDrift?: number;
  extraMs?: (zone: string, frame: number) => number;
  /** What the capture calls each zone. */
  rename?: (zone: string) => string;
}

const [MAIN, RENDER, GRAPHICS, COMPUTE] = [1, 2, 3, 4];
const TRACKS = { [MAIN]: 'first', [RENDER]: 'second', [GRAPHICS]: 'GPU graphics', [COMPUTE]: 'GPU compute' };

export function loopJson(loop: Loop) {
  const { frames = 240, inFlight = 2, jitter = 0.04, wakeMs = 0.08, pacing, renderThread } = loop;
  const { hasSubmissions = true, hasWaitZones = true, extraMs = () => 0, rename = (zone) => zone } = loop;
  const choices = new Random(`${loop.seed ?? 1}`);
  const random = () => choices.below(2 ** 30) / 2 ** 30;
  const us = (ms) => Math.round(ms * 1e6) / 1e3;
  const events = Object.entries(TRACKS).map(([tid, name]) => ({
    ph: 'M',
    name: 'thread_name',
    pid: 1,
    tid: +tid,
    args: { name },
  }));
  const submitter = renderThread ? RENDER : MAIN;

  function zone(tid, name, from, to, submittedAt?) {
    if (loop.unmarked?.includes(name)) return to;
    const offsetAt = (ms) =>
      tid >= GRAPHICS ? (loop.gpuClockOffsetMs ?? 0) + (loop.gpuClockDrift ?? 0) * ms : 0;
    const ts = us(from + offsetAt(from));
    events.push({
      ph: 'X',
      name: name === 'frame' ? name : rename(name),
      pid: 1,
      tid,
      ts,
      dur: us(to + offsetAt(to)) - ts,
    });
    const flow = { name: 'submit', cat: 'submit', id: events.length, pid: 1 };
    if (hasSubmissions && submittedAt !== undefined)
      events.push(
        { ...flow, ph: 's', tid: submitter, ts: us(submittedAt) },
        { ...flow, ph: 'f', bp: 'e', tid, ts },
      );
    return to;
  }
  function work(tid, zones, frame, now, submittedAt?) {
    for (const [name, ms] of Object.entries<number>(zones ?? {})) {
      const length = (ms + extraMs(name, frame)) * (1 + jitter * (2 * random() - 1));
      now = zone(tid, name, now + 0.003, now + 0.003 + length, submittedAt);
    }
    return now;
  }
  function wait(tid, name, now, until = 0) {
    const end = until > now ? until + wakeMs * (0.3 + 0.7 * random()) : now + 0.01;
    return hasWaitZones ? zone(tid, name, now + 0.002, end) : end;
  }
  const nextBeat = (now) => Math.ceil((now * pacing.hz) / 1000) * (1000 / pacing.hz);

  const gpuDone: number[] = [];
  function submit(tid, frame, now) {
    const submittedAt = now + 0.02;
    now = zone(tid, 'submit', now + 0.002, now + 0.06);
    let start = Math.max(gpuDone[frame - 1] ?? 0, now + 0.05 + (loop.heldMs ?? 0)) + 0.002;
    if (pacing?.by === 'swap chain') start = nextBeat(start);
    const end = work(GRAPHICS, loop.gpu, frame, start, submittedAt) + 0.002;
    if (loop.hasGpuFrameZone) zone(GRAPHICS, 'scene', start, end, submittedAt);
    gpuDone.push(Math.max(end, work(COMPUTE, loop.compute, frame, start, submittedAt)));
    if (loop.readsBack) now = wait(tid, 'read back', now, gpuDone[frame]);
    return pacing?.by === 'vsync' ? wait(tid, 'present', now, nextBeat(now)) : now;
  }

  let [now, renderDone] = [1000, 0];
  for (let frame = 0; frame < frames; frame++) {
    const start = now;
    if (renderThread) {
      now = wait(MAIN, 'hand over', work(MAIN, loop.cpu, frame, now), renderDone);
      const free = wait(RENDER, 'fence', now + 0.01, gpuDone[frame - inFlight]);
      renderDone = submit(RENDER, frame, work(RENDER, renderThread, frame, free));
    } else
      now = submit(
        MAIN,
        frame,
        work(MAIN, loop.cpu, frame, wait(MAIN, 'fence', now, gpuDone[frame - inFlight])),
      );
    if (pacing?.by === 'limiter') now = wait(MAIN, 'sleep', now, start + 1000 / pacing.hz);
    zone(MAIN, 'frame', start, (now += 0.002));
  }
  return JSON.stringify({ traceEvents: events });
}

export async function traceOfLoop(loop: Loop) {
  const trace = await importBytes(Buffer.from(loopJson(loop)));
  examine(trace);
  return trace;
}
