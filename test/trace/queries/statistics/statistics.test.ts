import fc from 'fast-check';
import { expect, test } from 'vitest';
import { percentiles } from '../../../../server/trace/model/percentile';
import { selfTime, selfTimeBySite } from '../../../../server/trace/queries/statistics/self-time';
import { summarise } from '../../../../server/trace/queries/statistics/summary';
import { openFixture, submitted, traceOf, zone } from '../../traces';
import { randomZones } from '../random-zones';

const rowOf = (trace, name) => summarise(trace).zones.find((row) => row.name === name);

test('percentiles are those of the sorted values', () => {
  const percents = [0, 50, 95, 99, 100];
  const property = fc.property(
    fc.array(fc.nat(40), { minLength: 1, maxLength: 300, size: 'max' }),
    (values) => {
      const sorted = values.toSorted((a, b) => a - b);
      const wanted = percents.map((percent) =>
        sorted.find((_, at) => 100 * (at + 1) >= percent * sorted.length),
      );
      expect(percentiles(Float64Array.from(values), percents)).toEqual(wanted);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('self time takes away the union of the children, within the parent', () => {
  const trace = traceOf([zone('parent', 0, 100, zone('c', 90, 130), zone('c', 10, 40), zone('c', 30, 50))]);
  expect(rowOf(trace, 'parent').selfNs).toBe(50);
});

test('self time is the nanoseconds that no child covers, for one zone and for a site', () => {
  const property = fc.property(randomZones, (tree) => {
    const trace = traceOf(tree);
    const { zones } = trace.tracks[0];
    const trusted = [...zones.flags.keys()].filter((id) => zones.flags[id] === 0);
    const totals = new Float64Array(trace.sites.length);
    for (const id of trusted) {
      const children = trusted.filter((child) => zones.parent[child] === id);
      let uncovered = 0;
      for (let time = zones.start[id]; time < zones.end[id]; time++) {
        if (!children.some((child) => zones.start[child] <= time && time < zones.end[child])) uncovered++;
      }
      expect(selfTime(zones, id)).toBe(uncovered);
      totals[zones.site[id]] += uncovered;
    }
    expect(selfTimeBySite(trace)).toEqual(totals);
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});

test('flagged sections are counted apart, and those without length are not', () => {
  const trace = traceOf([
    zone('a', 0, 0),
    zone('a', 1, 9),
    zone('a', 20, 10),
    zone('a', 30, NaN),
    zone('b', 40, 'open'),
  ]);
  expect(rowOf(trace, 'a')).toMatchObject({ count: 2, excluded: 2, totalNs: 8, minNs: 0, maxNs: 8 });
  expect(rowOf(trace, 'b')).toMatchObject({ count: 0, excluded: 1, totalNs: 0, selfNs: 0, medianNs: null });
});

test('GPU work belongs to the frame that submitted it', () => {
  const zones = [submitted(10, 11, zone('a', 90, 95)), submitted(20, 21, zone('a', 110, 117))];
  const trace = traceOf(zones, { frameMarks: [0, 100, 200, 300] });
  expect(rowOf(trace, 'a')).toMatchObject({ sectionsPerFrame: 2, perFrameNs: 12 });
});

test('a zone outside every frame has no figures per frame', () => {
  const row = rowOf(
    traceOf([zone('load', 0, 5), zone('load', 300, 305)], { frameMarks: [100, 200] }),
    'load',
  );
  expect(Object.keys(row)).not.toContain('perFrameNs');
});

test('a zone that is split by sorting counts its sections per frame', async () => {
  const trace = await openFixture('fault-split-zone-0.14.0');
  expect(['characters', 'props'].map((name) => rowOf(trace, name).sectionsPerFrame)).toEqual([3, 2]);
});

test('a zone on two threads is one row with a share for each', async () => {
  const { count, totalNs, tracks } = rowOf(await openFixture('renderer-0.14.0'), 'job');
  expect(tracks.map((track) => [track.name, track.count])).toEqual([
    ['worker 0', 98],
    ['worker 1', 98],
  ]);
  expect([count, totalNs]).toEqual([196, tracks[0].totalNs + tracks[1].totalNs]);
});

test('frame figures leave out start-up and shutdown', async () => {
  expect(summarise(await openFixture('renderer-0.14.0')).frames).toMatchObject({
    count: 60,
    maxNs: 16_354_332,
  });
  expect(summarise(traceOf([])).frames).toBeNull();
});

test('frame figures go by a named set where there is no main one', async () => {
  expect(summarise(await openFixture('import-sample')).frames).toMatchObject({ count: 1, medianNs: 16e6 });
});
