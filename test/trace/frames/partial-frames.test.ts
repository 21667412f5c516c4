/** Loops of which only a part has zones, as in many small engines. Times are milliseconds. */

import { expect, test } from 'vitest';
import { examine } from '../../../server/trace/checks/examine';
import { frameModelOf } from '../../../server/trace/frames/frame-model';
import { likelyFrameZone } from '../../../server/trace/frames/likely-frame-zone';
import { limitOf } from '../../../server/trace/frames/limit';
import { Random } from '../../fuzz/random';
import { importBytes, traceOf } from '../traces';

const VSYNC = 1000 / 60;
const zone = (name, ms, lengthMs, tid = 1) => ({
  ph: 'X',
  name,
  pid: 1,
  tid,
  ts: 1000 * ms,
  dur: 1000 * lengthMs,
});
const read = (count, zonesOf) =>
  importBytes(Buffer.from(JSON.stringify(Array.from({ length: count }, (_, at) => zonesOf(at)).flat())));

async function limitOfLoop(zonesOf) {
  const random = new Random('wake-ups');
  const trace = await read(300, (at) => zonesOf(at, random.below(100) / 1000));
  examine(trace);
  return limitOf(frameModelOf(trace, trace.frameSets[0]));
}

test.each([
  ['in step', (at) => at % 2],
  ['now and then out of step', (at) => (at + Math.floor(at / 37)) % 2],
])("frames that are long and short by turns, %s, have the display's rate", async (_, isLate) => {
  const limit = await limitOfLoop((at, jitter) => zone('frame', VSYNC * at + 1.5 * isLate(at) + jitter, 0.6));
  expect(limit.verdict).toBe('paced');
  expect(1e9 / limit.frameNs).toBeCloseTo(60, 1);
  expect((limit.cpuBusyNs + limit.wait.waitNs) / limit.frameNs).toBeCloseTo(1, 2);
});

test('a wait that makes up for a change of scene, at a round rate, is one for a limiter', async () => {
  let now = 0;
  const limit = await limitOfLoop((at, jitter) => zone('frame', (now += VSYNC + jitter), at < 120 ? 0.5 : 2));
  expect(limit.verdict).toBe('paced');
});

test('zones between two frames are work too', async () => {
  const limit = await limitOfLoop((at, jitter) => [
    zone('frame', VSYNC * at + jitter, 3),
    zone('poll events', VSYNC * at + jitter + 3, 2),
  ]);
  expect(limit.cpuBusyNs / 1e6).toBeCloseTo(5, 2);
});

test('a zone is the frame though a colon and a space follow its name', async () => {
  const trace = await read(30, (at) => zone('frame: ', VSYNC * at, 1));
  examine(trace);
  expect(trace.frameSets[0].frames.length).toBe(30);
});

test.each([
  ['a short zone that is named so and steady', 'Layer::OnUpdate', (at) => [VSYNC * at, 0.5], true],
  ['a steady zone that fills the capture', 'App::run', (at) => [VSYNC * at, 16.5], true],
  ['a steady wait', 'wait_idle', (at) => [VSYNC * at, 9], false],
  ['a short zone that comes at any time', 'Layer::OnUpdate', (at) => [at ** 2, 0.5], false],
])('the likely frame zone, given %s', async (_, name, spanOf, isLikely) =>
  expect(likelyFrameZone(await read(40, (at) => zone(name, ...spanOf(at))))).toBe(
    isLikely ? name : undefined,
  ),
);

test.each([
  ['a day', 86_400_000, [{ check: 'other-clock', count: 3, message: expect.stringContaining('"Thread 2"') }]],
  ['ten minutes', 600_000, []],
])('a track that lies %s from the rest', async (_, offsetMs, findings) => {
  const trace = await read(30, (at) => [
    at < 29 ? zone('update', 1000 + at, 0.5) : { ...zone('exit', 1029, 0), ph: 'B' },
    ...(at < 3 ? [zone('decode', 1000 + offsetMs + at, 0.5, 2)] : []),
  ]);
  expect(examine(trace).findings).toMatchObject([...findings, { check: 'unclosed-zone' }]);
});

test('frames of no length have no queues that overlap', () => {
  const trace = traceOf([], { frameMarks: [5, 5, 5, 5, 5] });
  expect(limitOf(frameModelOf(trace, trace.frameSets[0]))).toMatchObject({ busiestQueueNs: undefined });
});
