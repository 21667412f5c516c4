import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FrameFinder } from '../../../server/trace/frames/frame-sets';

test('finds the rendered frame at a time, however uneven the frames and in whatever order it is asked', () => {
  const length = fc.oneof(fc.nat(3), fc.nat(300));
  const frame = fc.record({ gap: fc.nat(2), length, partial: fc.constantFrom(0, 0, 0, 1) });
  const times = fc.array(fc.integer({ min: -5, max: 3000 }), { size: 'large' });
  const property = fc.property(fc.array(frame, { maxLength: 40, size: 'max' }), times, (list, asked) => {
    let now = 0;
    const rows = list.map(({ gap, length, partial }) => ({
      start: (now += gap),
      end: (now += length),
      partial,
    }));
    const column = (name) => rows.map((row) => row[name]);
    const finder = new FrameFinder({
      start: Float64Array.from(column('start')),
      end: Float64Array.from(column('end')),
      partial: Uint8Array.from(column('partial')),
      length: rows.length,
    });
    const wanted = (time) =>
      rows.findIndex(({ start, end, partial }) => start <= time && time < end && !partial);
    const all = [...asked, ...column('start'), ...column('end').reverse()];
    expect(all.map((time) => finder.at(time))).toEqual(all.map(wanted));
  });
  fc.assert(property, { seed: 1 });
});
