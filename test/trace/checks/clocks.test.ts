import { describe, expect, test } from 'vitest';
import { openFixture } from '../traces';
import { capture, cpu, examined, gpu, MS, recorded, times, verdicts, zone } from './captures';

const HOUR = 3_600_000;

/** One pass for each frame of 10 ms, which starts `lag` after it was submitted. */
const passes = (lag, { length = 2, count = 20 } = {}) =>
  gpu(times(count, (at) => recorded(zone('pass', 10 * at + lag(at), 10 * at + lag(at) + length), 10 * at)));

describe('clock-skew', () => {
  test.each([
    ['an hour ahead', () => HOUR, '3600.00 s after'],
    ['an hour behind', () => -HOUR, '3600.00 s before'],
    ['always 5 ms early', () => -5, '5.00 ms before'],
    ['too quick', (at) => 90 * at, 'ahead of'],
    ['too slow', (at) => -5 * at, 'behind'],
  ])('finds a clock that is %s, and nothing else', (_, lag, words) => {
    const { findings } = examined(capture([passes(lag)], { frames: 20 }));
    expect(findings).toMatchObject([{ check: 'clock-skew', message: expect.stringContaining(words) }]);
  });

  test.each([
    ['a slow first frame', passes((at) => Math.max(1, 120 - 8 * at)), 20],
    ['an upload that waits out one hitch', passes(() => 400, { count: 2 }), 20],
    ['three frames in flight', passes(() => 30), 20],
    ['a clock half a millisecond early', passes((at) => (at ? -0.5 : 0)), 20],
    ['a launch queue that fills', passes((at) => 190 * at, { length: 199 }), 0],
    ['a launch queue that is full throughout', passes(() => 3000, { length: 10 }), 0],
  ])('is quiet about %s', (_, track, frames) => {
    expect(verdicts([track], { frames })).toEqual([]);
  });

  test('finds a lag that no swap chain allows, once it has lasted', () => {
    expect(verdicts([passes(() => 400, { count: 50 })], { frames: 50 })).toEqual(['warning clock-skew 50']);
  });

  test.each([HOUR, -HOUR])('the repair shifts a track that is off by %d ms', (offset) => {
    const trace = capture([passes(() => offset)], { frames: 20 });
    const { findings, row, summary } = examined(trace, { repairs: ['clock-skew'] });
    expect(findings).toMatchObject([{ repair: { applied: true } }]);
    expect(trace.tracks[0].zones.start[3]).toBe(30 * MS);
    expect(row('pass')).toMatchObject({ count: 20, excluded: 0, maxNs: 2 * MS });
    expect(summary.durationNs).toBe(200 * MS);
  });

  test('blames only the wrong clocks of a real capture', async () => {
    const { findings } = examined(await openFixture('fault-clock-offset-0.14.0'));
    expect(findings.map(({ examples }) => examples[0].zone)).toEqual(['ahead', 'behind', 'stretched']);
  });

  test.each([
    [0.5, "drifts 4.95 s ahead of the CPU's", 'about 50% too long'],
    [9, "drifts 89.10 s ahead of the CPU's", 'about 10 times too long'],
    [-0.01, "drifts 99.00 ms behind the CPU's", 'about 1% too short'],
  ])('states the whole of a drift of %d, and what it does to durations', (rate, message, effect) => {
    const track = gpu(
      times(100, (at) => recorded(zone('pass', 100 * at * (1 + rate), 100 * at * (1 + rate) + 2), 100 * at)),
    );
    expect(examined(capture([track])).findings).toMatchObject([
      { message: expect.stringContaining(message), effect: expect.stringContaining(effect) },
    ]);
  });

  test('does not say that durations hold on a clock that is both late and too quick', () => {
    const [{ effect, repair }] = examined(capture([passes((at) => HOUR + 90 * at)], { frames: 20 })).findings;
    expect(effect).toMatch(/^Durations are about 10 times too long/);
    expect(repair.label).toMatch(/^Shift the track/);
  });
});

describe('zones that a program may post after they have run', () => {
  const edit = ({ notes }) => (notes.allowsPostedZones = true);
  /** Kernels of 2 ms, one every 10 ms from 100 ms on. `postedAt` and `clock` get a kernel's true start. */
  const kernels = (postedAt, { clock = (time) => time, recording = 0.001, frames = 0 } = {}) => {
    const kernel = (start) =>
      recorded(zone('kernel', clock(start), clock(start + 2)), postedAt(start), postedAt(start) + recording);
    return capture([gpu(times(100, (at) => kernel(100 + 10 * at)))], { frames, edit });
  };
  const inBatches = (length) => (start) =>
    length * (Math.floor(start / length) + 1) + (start % length) / 1000;

  test.each([
    ['at the end', (start) => 3000 + start / 1000],
    ['in batches', inBatches(100)],
    ['after waiting for each', (start) => start + 2.1],
  ])('are healthy if posted %s, and count in the frames in which they ran', (_, postedAt) => {
    for (const frames of [0, 120]) {
      const trace = kernels(postedAt, { frames });
      const { verdicts, summary } = examined(trace, { repairs: ['clock-skew'] });
      expect(verdicts).toEqual([]);
      expect(summary.remarks).toEqual([expect.stringContaining('sent to the profiler after they had run')]);
      expect([trace.tracks[0].zones.start[0], trace.tracks[0].submits]).toEqual([100 * MS, undefined]);
    }
  });

  test('do not drift if one burst posts them on a clock that starts with it', () => {
    expect(examined(kernels((start) => 100 + start / 1000)).verdicts).toEqual([]);
  });

  test('get both readings if they come a few frames late, as on an early clock', () => {
    expect(examined(kernels((start) => start + 30, { frames: 120 })).verdicts).toEqual([
      'info clock-skew 100',
    ]);
  });

  test.each([
    ['early, with commands in its zones', (start) => start + 30, { recording: 0.2 }],
    ['earlier than any readback is late', (start) => start + 900, {}],
    ['early by less than a zone lasts', (start) => start + 1.5, { clock: (time) => time + (time % 10) }],
    ['before time zero', inBatches(100), { clock: (time) => time - HOUR }],
    ['late', inBatches(100), { clock: (time) => time + HOUR }],
    ['too slow', inBatches(100), { clock: (time) => 0.8 * time }],
    ['too quick', inBatches(100), { clock: (time) => 2 * time }],
    ['too slow, and waited for', (start) => start + 2.1, { clock: (time) => 0.9 * time }],
  ])('still show a clock that is %s', (_, postedAt, options) => {
    expect(examined(kernels(postedAt, { ...options, frames: 120 })).verdicts).toEqual([
      'warning clock-skew 100',
    ]);
  });
});

describe('impossible-duration', () => {
  test('a counter that wraps early is not also clock skew', () => {
    const wrapped = passes((at) => (at < 3 ? 1 : -10_000));
    expect(verdicts([wrapped], { frames: 20 })).toEqual(['warning impossible-duration 17']);
  });

  test('a section longer than the whole capture is left out', () => {
    const track = gpu(times(9, (at) => zone('pass', 10 * at, 10 * at + (at === 4 ? 4295 : 2))));
    const { verdicts, row, summary } = examined(capture([track]));
    expect(verdicts).toEqual(['warning impossible-duration 1']);
    expect([row('pass').maxNs, summary.durationNs]).toEqual([2 * MS, 82 * MS]);
  });

  test('a real hang, or a kernel that outlasts its launch, is believed', () => {
    const hang = gpu(zone('pass', 0, 2), zone('pass', 10, 12), zone('pass', 20, 4315));
    expect(verdicts([hang, cpu('main', zone('wait', 20, 4316))])).toEqual([]);
    expect(verdicts([gpu(zone('solve', 1, 9000)), cpu('main', zone('launch', 0, 1))])).toEqual([]);
  });
});

describe('unresolved-timestamp', () => {
  test.each([
    [10, 'warning unresolved-timestamp 10'],
    [17, 'info unresolved-timestamp 3'],
  ])('times that are missing from frame %d of 20 on', (first, verdict) => {
    expect(verdicts([passes((at) => (at < first ? 1 : NaN))], { frames: 20 })).toEqual([verdict]);
  });
});

describe('overlapping-zones', () => {
  test('finds siblings that overlap, and a child that outlives its parent', () => {
    const track = gpu(zone('depth', 0, 4), zone('ssao', 3, 7), zone('post', 8, 10, zone('bloom', 9, 12)));
    expect(verdicts([track])).toEqual(['info overlapping-zones 2']);
  });

  test('zones that touch, or that run in another order than they were recorded, do not overlap', () => {
    expect(verdicts([gpu(zone('a', 4, 6), zone('b', 6, 8), zone('c', 0, 4))])).toEqual([]);
  });
});
