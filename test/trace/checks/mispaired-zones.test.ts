import fc from 'fast-check';
import { expect, test } from 'vitest';
import { openFixture } from '../traces';
import { capture, cpu, examined, gpu, MS, recorded, verdicts, zone } from './captures';

const REPAIR = { repairs: ['mispaired-zones'] };

/** Truly frame 10–20, gbuffer 11–16 and lighting 17–19, recorded on these three threads. */
const tangled = ([first, second, third] = []) =>
  gpu(
    recorded(zone('frame', 10, 16, recorded(zone('gbuffer', 11, 19), 1, 3, second)), 0, 5, first),
    recorded(zone('lighting', 17, 20), 5, 7, third),
  );
const totals = ({ row }) => ['frame', 'gbuffer', 'lighting'].map((name) => row(name).totalNs / MS);

test('offers a repair, and changes nothing until it is on', () => {
  const result = examined(capture([tangled([0, 1, 2])]));
  expect(result.verdicts).toEqual(['warning mispaired-zones 3']);
  expect(result.findings[0].repair.applied).toBe(false);
  expect(totals(result)).toEqual([6, 8, 3]);
});

test('the repair recovers durations and nesting, and its finding stays', () => {
  const trace = capture([tangled([0, 1, 2])]);
  const result = examined(trace, REPAIR);
  expect(totals(result)).toEqual([10, 5, 2]);
  expect([...trace.tracks[0].zones.parent]).toEqual([-1, 0, 0]);
  expect(result.findings).toMatchObject([{ repair: { applied: true } }]);
  expect(result.findings[0].zones[1]).toEqual({ track: 0, zone: 1, startNs: 11 * MS, endNs: 16 * MS });
  expect(result.summary.frames.maxNs).toBe(10 * MS);
});

test('an end before its begin is this fault and no other', () => {
  const track = gpu(recorded(zone('gbuffer', 11, 19), 1, 2), recorded(zone('lighting', 17, 16), 3, 4));
  expect(verdicts([track])).toEqual(['warning mispaired-zones 2']);
  expect(examined(capture([track]), REPAIR).row('lighting')).toMatchObject({ totalNs: 2 * MS, excluded: 0 });
});

test('the same times from one thread are pipelined work, which no repair touches', () => {
  const result = examined(capture([tangled([0, 0, 0])]), REPAIR);
  expect(result.verdicts).toEqual(['info overlapping-zones 1']);
  expect(totals(result)).toEqual([6, 8, 3]);
});

test('threads that overlap only their siblings are pipelined too', () => {
  const track = gpu(recorded(zone('a', 10, 14), 0, 1, 0), recorded(zone('b', 13, 17), 0, 1, 1));
  expect(verdicts([track])).toEqual(['info overlapping-zones 1']);
});

test.each([
  ['one thread', [cpu('a', zone('record', 0, 8))], 'info overlapping-zones 1'],
  ['two at once', [cpu('a', zone('record', 0, 8)), cpu('b', zone('job', 0, 8))], 'info mispaired-zones 3'],
  [
    'two in turn',
    [cpu('a', zone('record', 0, 2)), cpu('b', zone('record', 2.5, 4))],
    'warning mispaired-zones 3',
  ],
])('where the file names no threads, it goes by the CPU zones of %s', (_, threads, verdict) => {
  expect(verdicts([tangled(), ...threads])).toEqual([verdict]);
});

test.each(['0.10.0', '0.14.0'])('repairs a real capture of Tracy %s', async (version) => {
  const result = examined(await openFixture(`fault-cross-thread-mispaired-${version}`), REPAIR);
  expect(result.verdicts).toEqual(['warning mispaired-zones 3']);
  expect(totals(result)).toEqual([10, 5, 2]);
});

test('a repair keeps every timestamp, and leaves each zone behind its parent', () => {
  const timestamps = Array.from({ length: 12 }, (_, index) => 10 + index);
  let repaired = 0;
  const property = fc.property(fc.shuffledSubarray(timestamps, { minLength: 12 }), (order) => {
    const made = (at, ...children) =>
      recorded(zone(`z${at}`, order[2 * at], order[2 * at + 1], ...children), 0, 1, at);
    const trace = capture([gpu(made(0, made(1), made(2)), made(3), made(4, made(5)))]);
    const [{ zones }] = trace.tracks;
    if (!examined(trace, REPAIR).verdicts[0]?.includes('mispaired') || zones.flags.some(Boolean)) return;
    repaired++;
    expect([...zones.start, ...zones.end].sort((a, b) => a - b)).toEqual(timestamps.map((time) => time * MS));
    zones.parent.forEach((parent, row) => expect(parent).toBeLessThan(row));
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
  expect(repaired).toBeGreaterThan(5);
});
