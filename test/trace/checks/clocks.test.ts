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
