import fc from 'fast-check';
import { expect, test } from 'vitest';
import { unpackViewport } from '../../../../server/protocol/packed-viewport';
import { TimelineAnswers } from '../../../../server/trace/queries/timeline/timeline-answers';
import { openFixture, traceOf, zone } from '../../traces';
import { randomZones } from '../random-zones';

function expectSameAfterTravel(trace, startNs, endNs, bucketNs) {
  const queries = new TimelineAnswers(trace);
  const tracks = trace.tracks.map((_, track) => ({ track, firstRow: 0, rowCount: 1000 }));
  const request = { startNs, endNs, bucketNs, tracks, search: 'a' };
  const [exact, arrived] = [queries.viewport(request), unpackViewport(queries.packedViewport(request))];
  const withDurations = (rows) =>
    rows.map(({ start, end, ...rest }) => ({
      ...rest,
      durations: end.map((ns, at) => Math.round(ns - start[at])),
    }));
  expect(withDurations(arrived.rows)).toEqual(withDurations(exact.rows));
  expect(withDurations(arrived.matches!)).toEqual(withDurations(exact.matches));
  const errors = exact.rows.flatMap(({ start }, row) =>
    [...start].map((ns, at) => ns - arrived.rows[row].start[at]),
  );
  expect(errors.filter((ns) => !(ns >= 0 && ns <= bucketNs / 32))).toEqual([]);
}

test('any viewport arrives whole, but for a 32nd of a bucket in each start', () => {
  const property = fc.property(randomZones, fc.nat(1000), fc.nat(8), (tree, startNs, zoom) =>
    expectSameAfterTravel(traceOf(tree), startNs, 1500, 2 ** zoom),
  );
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test('so do zones of days, and sections with names of their own', async () => {
  expectSameAfterTravel(
    traceOf([zone('a', 1, 2 ** 48), zone('b', 2 ** 49, 2 ** 49 + 1)]),
    0,
    2 ** 50,
    2 ** 40,
  );
  expectSameAfterTravel(await openFixture('renderer-0.14.0'), 0, 2e9, 2 ** 16);
});
