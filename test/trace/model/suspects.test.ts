import { expect, test } from 'vitest';
import { ZoneFlag } from '../../../server/protocol/capture';
import { TraceBuilder } from '../../../server/trace/model/trace-builder';
import { openFixture, submitted, traceOf, zone } from '../traces';

const { open, unresolved, impossible } = ZoneFlag;

function drawn(zones, options) {
  const { start, end, flags } = traceOf(zones, options).tracks[0].zones;
  return Array.from(start, (_, index) => [start[index], end[index], flags[index]]);
}

test('an open zone lasts to the end of the capture', () => {
  expect(drawn([zone('leak', 10, 'open', zone('later', 20, 30))], { until: 100 })).toEqual([
    [10, 100, open],
    [20, 30, 0],
  ]);
});

test('zones that an importer never ends are open', () => {
  const builder = new TraceBuilder();
  const track = builder.addTrack({ name: 'main', kind: 'cpu' });
  for (const start of [1, 2]) track.begin(builder.site({ name: 'a', kind: 'cpu', color: 0 }), start);
  expect([...builder.finish().tracks[0].zones.flags]).toEqual([open, open]);
});

test('a zone without timestamps stands where it was submitted, but behind earlier work', () => {
  const zones = [
    submitted(0, 1, zone('done', 10, 50)),
    submitted(20, 26, zone('queued', NaN, NaN, submitted(22, 25, zone('child', NaN, NaN)))),
    submitted(90, 92, zone('last', NaN, NaN)),
  ];
  expect(drawn(zones)).toEqual([
    [10, 50, 0],
    [50, 56, unresolved],
    [50, 53, unresolved],
    [90, 92, unresolved],
  ]);
});

test('a zone without an end keeps its start and covers its children', () => {
  expect(drawn([zone('parent', 10, NaN, zone('child', 12, 40))])[0]).toEqual([10, 40, unresolved]);
});

test('times that cannot be true are flagged, and kept beside the place to draw', () => {
  const zones = [submitted(1, 2, zone('backwards', 30, 20)), submitted(40, 45, zone('behind', -500, NaN))];
  expect(drawn(zones)).toEqual([
    [30, 31, impossible],
    [40, 45, impossible],
  ]);
  const { suspects } = traceOf(zones).tracks[0];
  expect([...suspects.start, ...suspects.end]).toEqual([30, -500, 20, NaN]);
});

test('a zone without length is no suspect', () => {
  expect(drawn([zone('instant', 5, 5)])).toEqual([[5, 5, 0]]);
});

test.each([
  ['fault-open-gpu-zone-0.14.0', [open]],
  ['fault-uncollected-0.14.0', Array(20).fill(unresolved)],
  ['fault-wraparound-0.14.0', Array(5).fill(impossible)],
])('%s has its faults flagged, and drawn within the recording', async (name, flags) => {
  const trace = await openFixture(name);
  expect(trace.tracks.flatMap(({ zones }) => [...zones.flags].filter(Boolean))).toEqual(flags);
  expect(trace.startNs).toBeGreaterThan(200e6);
  expect(trace.endNs).toBeLessThan(2e9);
});
