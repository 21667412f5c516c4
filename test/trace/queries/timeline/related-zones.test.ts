import { expect, test } from 'vitest';
import { TimelineAnswers } from '../../../../server/trace/queries/timeline/timeline-answers';
import { findZone, openFixture, submitted, traceOf, zone } from '../../traces';

const sectionsOf = (zones, index) =>
  new TimelineAnswers(traceOf(zones, { frameMarks: [0, 100, 200] })).zone({ track: 0, zone: index }).sections;

test('sections are those that one frame submitted, wherever they ran', () => {
  const zones = [
    submitted(1, 2, zone('ui', 10, 20)),
    submitted(3, 4, zone('sky', 20, 30)),
    submitted(5, 6, zone('ui', 110, 115)),
    submitted(101, 102, zone('ui', 120, 130)),
  ];
  expect(sectionsOf(zones, 0)).toMatchObject({ count: 2, totalNs: 15, zones: [{ zone: 0 }, { zone: 2 }] });
  expect(sectionsOf(zones, 3)).toBeUndefined();
});

test('a section inside another is not added twice', () => {
  expect(sectionsOf([zone('walk', 0, 50, zone('walk', 10, 20))], 1)).toMatchObject({ count: 2, totalNs: 50 });
});

test('a GPU zone leads to the row of the CPU zone that recorded it', async () => {
  const trace = await openFixture('renderer-0.14.0');
  const queries = new TimelineAnswers(trace);
  const { startNs, thread, place } = queries.submit(findZone(trace, 'tonemap', 'gpu'));
  const { name, zones } = trace.tracks[place.track];
  const around = zones.start.filter((start, i) => start <= startNs && startNs < zones.end[i]);
  expect([thread, name]).toEqual(['Main thread', 'Main thread']);
  expect(place.row).toBe(around.length - 1);
  expect(queries.submit({ track: place.track, zone: 0 })).toBeNull();
});
