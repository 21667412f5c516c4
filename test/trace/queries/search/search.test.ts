import fc from 'fast-check';
import { expect, test } from 'vitest';
import { TimelineAnswers } from '../../../../server/trace/queries/timeline/timeline-answers';
import { allRows, openFixture, traceOf, zone } from '../../traces';
import { randomZones } from '../random-zones';

/** Every match in order, found the slow way. */
function listMatches(queries, text) {
  return queries
    .overview()
    .tracks.flatMap(({ zoneCount }, track) =>
      Array.from({ length: zoneCount }, (_, zone) => queries.zone({ track, zone })),
    )
    .filter(({ label, site }) => [label, site.name].some((name) => name.toLowerCase().includes(text)))
    .sort((a, b) => a.startNs - b.startNs || a.track - b.track || a.row - b.row || a.zone - b.zone)
    .map(({ track, zone }) => ({ track, zone }));
}

function expectStepsThroughAll(queries, text) {
  const matches = listMatches(queries, text);
  expect(queries.search({ text }).total).toBe(matches.length);
  matches.forEach((from, index) => {
    expect(queries.search({ text, zone: from }).position).toBe(index + 1);
    expect(queries.nextMatch({ text, from, step: 1 })).toEqual(matches[(index + 1) % matches.length]);
    expect(queries.nextMatch({ text, from, step: -1 })).toEqual(matches.at(index - 1));
  });
  return matches;
}

test('steps reach every match once, in order of time and wrapping, however zones overlap', () => {
  fc.assert(
    fc.property(randomZones, (zones) => void expectStepsThroughAll(new TimelineAnswers(traceOf(zones)), 'a')),
    { seed: 5, numRuns: 30 },
  );
});

test('the order runs across GPU and CPU tracks', async () => {
  const queries = new TimelineAnswers(await openFixture('renderer-0.14.0'));
  const tracks = new Set(expectStepsThroughAll(queries, 'shadow').map(({ track }) => track));
  expect(tracks.size).toBeGreaterThan(1);
  expect(Object.keys(queries.search({ text: 'shadow' }).counts).map(Number)).toEqual([...tracks].sort());
});

test("a section is found by a name of its own, and by its zone's", async () => {
  const trace = await openFixture('renderer-0.14.0');
  const queries = new TimelineAnswers(trace);
  const renamed = listMatches(queries, '')
    .map((ref) => queries.zone(ref))
    .find(({ label, site }) => !site.name.includes(label));
  for (const text of [renamed.label, renamed.site.name]) {
    expect(queries.search({ text, zone: renamed }).position).toBeGreaterThan(0);
  }
});

test('letter case does not count, and no character is special', () => {
  const queries = new TimelineAnswers(traceOf([zone('Überblende (2.0)', 0, 5), zone('blend 2x0', 5, 9)]));
  const totals = ['üBER', 'BLEND', '(2.0', '2.0', '.*'].map((text) => queries.search({ text }).total);
  expect(totals).toEqual([1, 2, 1, 1, 0]);
  expect(queries.nextMatch({ text: '.*', from: 0, step: 1 })).toBeNull();
});

test('a step sets out from a moment, or from a zone that is no match', () => {
  const queries = new TimelineAnswers(
    traceOf([zone('hit', 0, 5), zone('other', 10, 20, zone('hit', 10, 12)), zone('hit', 30, 35)]),
  );
  const found = (from, step) => queries.nextMatch({ text: 'hit', from, step }).zone;
  const other = { track: 0, zone: 1 };
  expect([found(10, 1), found(11, 1), found(31, 1), found(other, 1)]).toEqual([2, 3, 0, 2]);
  expect([found(10, -1), found(9, -1), found(-1, -1), found(other, -1)]).toEqual([2, 0, 3, 0]);
  expect(queries.search({ text: 'hit', zone: other }).position).toBeUndefined();
});

test('a view has a match that shares its pixel with a longer zone', () => {
  const queries = new TimelineAnswers(traceOf([zone('long', 0, 900), zone('brief', 900, 901)]));
  const { rows, matches, sites } = queries.viewport({ ...allRows(queries, 0, 1e6, 1024), search: 'brief' });
  const names = ([row]) => Array.from(row.site, (site) => sites[site].name);
  expect([names(rows), names(matches)]).toEqual([['long'], ['brief']]);
});

test('replies stay small when 100,000 names match', () => {
  const zones = Array.from({ length: 100_000 }, (_, index) =>
    zone(`draw ${index}`, 10 * index, 10 * index + 9),
  );
  const queries = new TimelineAnswers(traceOf(zones));
  expect(queries.search({ text: 'draw' })).toEqual({ total: 100_000, counts: { 0: 100_000 } });
  const { matches, sites } = queries.viewport({ ...allRows(queries, 0, 1e6, 1000), search: 'draw' });
  expect(matches[0].zone).toHaveLength(1000);
  expect(Object.keys(sites)).toHaveLength(1000);
});
