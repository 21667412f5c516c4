import { expect, test } from 'vitest';
import { compareMeasurements, measureBoth } from '../../../../server/trace/queries/comparison/comparison';
import { ComparisonAnswers } from '../../../../server/trace/queries/comparison/comparison-answers';
import { openFixture, traceOf, zone } from '../../traces';

const MS = 1e6;
const REQUEST = {
  isSwapped: false,
  filter: '',
  order: { column: 'verdict', descending: true },
  first: 0,
  count: 100,
};

/** `zonesOf(frame)` gives milliseconds by name, for zones that run one after another. */
function capture(zonesOf, { frames = 40, frameMs = 16 } = {}) {
  const frameMarks = Array.from({ length: frames + 1 }, (_, frame) => frame * frameMs * MS);
  const zones = frameMarks
    .slice(0, -1)
    .flatMap((time, frame) =>
      Object.entries<number>(zonesOf(frame)).map(([name, ms]) =>
        zone(name, time, (time += Math.round(ms * MS))),
      ),
    );
  return traceOf(zones, { frameMarks });
}

/** As the extension does it, between two processes. */
function compare(ownTrace, otherTrace) {
  const [own, other] = [new ComparisonAnswers(ownTrace), new ComparisonAnswers(otherTrace)];
  const slots = [...own.countingSlots(), ...other.countingSlots()];
  own.compareWith({ slots, measurements: other.measurements(slots) });
  const page = (request = {}) => own.comparison({ ...REQUEST, ...request });
  const verdicts = (request = {}) => page(request).rows.map(({ name, verdict }) => `${name}: ${verdict}`);
  return { own, page, verdicts };
}

const before = capture((frame) => ({ shadows: 3 + frame / 1000, post: 1, old: 0.5, sky: 2 }));
const after = capture((frame) => ({ shadows: 4 + frame / 1000, post: 0.5, fog: 0.1, sky: 2 }), {
  frameMs: 20,
});

test('puts the frame time first, and then the regressions', () => {
  const { page, verdicts } = compare(after, before);
  expect(verdicts()).toEqual([
    'Frame time: slower',
    'shadows: slower',
    'post: faster',
    'fog: added',
    'old: removed',
    'sky: same',
  ]);
  expect(page().rows[0]).toMatchObject({ baseNs: 16 * MS, newNs: 20 * MS, baseSamples: 40 });
  expect(page().tally.join(' ')).toBe('slower,1 faster,1 added,1 removed,1 same,1');
});

test('swaps base and new', () => {
  expect(compare(after, before).page({ isSwapped: true })).toEqual(compare(before, after).page());
});

test('gives the figures of the command line', async () => {
  const [base, next] = await Promise.all(['renderer-0.14.0', 'stalls-lock-0.14.0'].map(openFixture));
  const { zones } = compareMeasurements(...measureBoth(base, next));
  const rows = compare(next, base).page().rows.slice(1);
  expect(rows).toHaveLength(zones.length);
  expect(rows).toEqual(expect.arrayContaining(zones.map((zone) => expect.objectContaining(zone))));
});

test('sorts zones that lack the figure last, and filters by name, kind and verdict', () => {
  const { page } = compare(after, before);
  const names = (request) =>
    page(request)
      .rows.slice(1)
      .map(({ name }) => name)
      .join(' ');
  expect(names({ order: { column: 'percent', descending: false } })).toBe('post sky shadows fog old');
  expect(names({ order: { column: 'change', descending: true } })).toBe('shadows sky post fog old');
  expect(names({ order: { column: 'name', descending: false }, filter: 'S' })).toBe('post shadows sky');
  expect(names({ filter: 'gpu faster' })).toBe('post');
  expect(names({ filter: 'cpu' })).toBe('');
});

test('drops a number from the names of both captures when it counts in one', () => {
  const long = capture((frame) => ({ [`upload ${frame}`]: 1 }));
  const short = capture(() => ({ 'upload 900': 1 }), { frames: 1 });
  expect(compare(short, long).page().rows[1]).toMatchObject({
    name: 'upload #',
    baseSamples: 40,
    newSamples: 1,
  });
});

test('bins both sides on one scale, which a stall does not stretch', () => {
  const stalling = capture((frame) => ({ shadows: frame === 7 ? 15 : 4 }));
  const { fromNs, toNs, base, next } = compare(
    stalling,
    capture(() => ({ shadows: 3 })),
  ).page().rows[1].distributions;
  const middleOf = (bin) => fromNs + ((bin + 0.5) * (toNs - fromNs)) / base.length;
  expect(toNs).toBeLessThan(5 * MS);
  expect(middleOf(base.indexOf(1)) / MS).toBeCloseTo(3, 1);
  expect(middleOf(next.indexOf(39 / 40)) / MS).toBeCloseTo(4, 1);
});

test('compares means, and no frame time, with totals that know no kinds', () => {
  const totals = { ...traceOf([]), totals: [{ name: 'post', kind: 'cpu', count: 400, totalNs: 800 * MS }] };
  const { basis, rows } = compare(totals, before).page();
  expect(basis).toBe('mean');
  expect(rows[0]).toMatchObject({ name: 'post', kind: 'gpu', verdict: 'slower', baseNs: MS, newNs: 2 * MS });
  expect(rows[0].distributions.next).toEqual([]);
});

test('leads to a section of median length, in the open capture alone', () => {
  const { own } = compare(after, before);
  const found = own.comparedZone({ name: 'shadows', kind: 'gpu' });
  const { start, end } = after.tracks[found.track].zones;
  expect(end[found.zone] - start[found.zone]).toBe(4.019 * MS);
  expect(own.comparedZone({ name: 'old', kind: 'gpu' })).toBeNull();
  expect(own.comparedZone({ name: 'shadows', kind: 'cpu' })).toBeNull();
});

test('answers with the rows that were asked for, however many there are', () => {
  const names = Array.from({ length: 5000 }, (_, index) => [`mesh ${index}`, 0.001]);
  const many = capture(() => Object.fromEntries(names), { frames: 3 });
  const { page } = compare(many, many);
  const { rows, rowCount } = page({ order: { column: 'name', descending: false }, first: 4000, count: 2 });
  expect([rowCount, ...rows.map(({ name }) => name)]).toEqual([5001, 'mesh 3999', 'mesh 4000']);
  expect(page({ count: Infinity }).rows).toHaveLength(500);
});
