import { expect, test } from 'vitest';
import { TraceBuilder } from '../../../../server/trace/model/trace-builder';
import { IdentityAnswers } from '../../../../server/trace/queries/timeline/identity-answers';
import { TimelineAnswers } from '../../../../server/trace/queries/timeline/timeline-answers';
import { openFixture, traceOf, zone } from '../../traces';

const asStored = (value) => JSON.parse(JSON.stringify(value));
const carry = (picked, from, to) =>
  new IdentityAnswers(to).findAgain(asStored(new IdentityAnswers(from).identify(picked)));

/** Each site is "draw" in `render()` of a.cpp, but for what is given. */
function withSites(...changes) {
  const builder = new TraceBuilder();
  for (const change of changes)
    builder.site({ name: 'draw', kind: 'gpu', function: 'render', file: 'a.cpp', color: 0, ...change });
  return builder.finish();
}
const atLines = (...lines) => withSites(...lines.map((line) => ({ line })));

test.each(['renderer-0.14.0', 'fault-many-contexts-0.14.0', 'fault-uncollected-0.14.0'])(
  'every section of %s is found again in it',
  async (name) => {
    const trace = await openFixture(name);
    const all = trace.tracks.flatMap(({ zones }, track) =>
      Array.from(zones.site, (site, zone) => ({ section: { track, zone }, site })),
    );
    expect(all.map((picked) => carry(picked, trace, trace))).toEqual(all);
  },
);

test.each([
  ['that has moved', [10], 10, [14], 14],
  ['that has moved with its namesake', [20, 10], 20, [13, 23], 23],
  ['that has stayed while a namesake came', [10], 10, [5, 10], 10],
  ['that has gone while its namesake stayed', [10, 20], 20, [10], undefined],
  ['that has moved while a namesake came', [10], 10, [12, 30], undefined],
  ["that may have taken its namesake's line", [10, 20], 20, [20, 30], undefined],
])('a zone %s', (_, before, chosen, after, expected) => {
  const { site } = carry({ site: before.indexOf(chosen) }, atLines(...before), atLines(...after));
  expect(after[site]).toBe(expected);
});

test.each([{ kind: 'cpu' }, { file: 'b.cpp' }, { function: 'present' }, { name: 'Draw' }])(
  'a zone with %j is another zone',
  (change) => expect(carry({ site: 0 }, withSites({}), withSites(change)).site).toBeUndefined(),
);

test('a shorter run gives its last section, also from a track of another name', () => {
  const runOf = (count) => traceOf(Array.from({ length: count }, (_, at) => zone('draw', at, at + 1)));
  const shorter = runOf(3);
  shorter.tracks[0].name = 'other queue';
  expect(carry({ section: { track: 0, zone: 7 } }, runOf(9), shorter).section).toEqual({ track: 0, zone: 2 });
});

test('a section keeps its own name, whichever worker ran it', async () => {
  const [before, after] = await Promise.all(['renderer-0.14.0', 'renderer-0.12.2'].map(openFixture));
  const section = new TimelineAnswers(before).nextMatch({ text: 'cull batch 3', from: 0, step: 1 });
  expect(new TimelineAnswers(after).zone(carry({ section }, before, after).section).label).toBe(
    'cull batch 3',
  );
});
