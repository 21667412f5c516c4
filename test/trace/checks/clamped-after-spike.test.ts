import { expect, test } from 'vitest';
import { capture, examined, gpu, MS, times, verdicts, zone } from './captures';

/** A frame whose times are all moved up to `floor`. Distortion never takes time. */
function frame(start, { length = 10, floor = 0 } = {}) {
  const at = (offset) => Math.max(floor, start + offset);
  const passes = [
    zone('prepass', at(0.1), at(1)),
    zone('base', at(1), at(6)),
    zone('distortion', at(7), at(7)),
  ];
  return zone('frame', at(0), at(length), ...passes);
}
const calm = times(10, (index) => frame(16 * index));
const spike = frame(160, { length: 52 });
const behindSpike = (...starts) => starts.map((start) => frame(start, { floor: 212 }));

test('finds empty frames and the shortened one, and keeps them out of the statistics', () => {
  const result = examined(capture([gpu(calm, spike, behindSpike(176, 192, 208), frame(230))]));
  expect(result.verdicts).toEqual(['warning clamped-after-spike 9']);
  expect(result.findings[0].message).toContain('2 frames shrank to nothing and 1 frame lost its beginning');
  expect(result.row('base')).toMatchObject({ count: 12, excluded: 3, minNs: 5 * MS });
  expect(result.row('frame')).toMatchObject({ minNs: 10 * MS, maxNs: 52 * MS });
  expect(result.row('distortion')).toMatchObject({ count: 15, excluded: 0 });
  expect(result.summary.frames.count).toBe(12);
});

test('finds them where a file without depths has nested the empty frames in the shortened one', () => {
  const [empty, shortened] = behindSpike(176, 208);
  const nested = { ...shortened, children: [empty, ...shortened.children] };
  expect(verdicts([gpu(calm, spike, nested)])).toEqual(['warning clamped-after-spike 6']);
});

test('finds a frame that is only shortened', () => {
  expect(verdicts([gpu(calm, spike, behindSpike(211.2))])).toEqual(['warning clamped-after-spike 3']);
});

test('a whole frame that follows a spike at once is left alone', () => {
  expect(verdicts([gpu(calm, spike, frame(212))])).toEqual([]);
});

test('a short frame on a GPU that is never idle is left alone', () => {
  const gapless = times(10, (index) => frame(60 + 10 * index));
  expect(verdicts([gpu(gapless, spike, frame(212, { length: 8 }))])).toEqual([]);
});

test('a pass that takes no time is left alone, even at the end of a spike', () => {
  const passes = (start, length) => [
    zone('base', start, start + length),
    zone('fog', start + length, start + length),
  ];
  expect(verdicts([gpu(passes(0, 5), passes(16, 5), passes(32, 50))])).toEqual([]);
});

test('so is one that is skipped now and then', () => {
  const passes = (start, length, fog) => [
    zone('base', start, start + length),
    zone('fog', start + length, start + length + fog),
  ];
  const usual = times(5, (index) => passes(16 * index, 5, 1));
  expect(verdicts([gpu(usual, passes(80, 5, 0), passes(96, 50, 0))])).toEqual([]);
});

test('frames that the reader has shifted are reported, and keep their durations', () => {
  const edit = ({ notes }) => notes.shiftedFrames.push({ startNs: 212 * MS, byNs: 36 * MS });
  const result = examined(capture([gpu(calm, spike, frame(212))], { edit }));
  expect(result.verdicts).toEqual(['info clamped-after-spike 1']);
  expect(result.findings[0].examples).toMatchObject([{ zone: 'frame', startNs: 212 * MS }]);
  expect(result.row('frame')).toMatchObject({ count: 12, excluded: 0 });
});
