import { expect, test } from 'vitest';
import { verdictText } from '../../../server/protocol/comparison';
import { baselineOf } from '../../../server/trace/queries/slow-frames/stretches';
import { traceOfLoop } from '../../trace/render-loop';
import { openTimeline, settle } from '../open-timeline';

const LOOP = { cpu: { update: 4 }, gpu: { shadows: 5, post: 3 } };
const PAGE = {
  isSwapped: false,
  filter: '',
  order: { column: 'verdict', descending: true },
  first: 0,
  count: 50,
};
const slowBetween = (from, to) =>
  traceOfLoop({
    ...LOOP,
    extraMs: (zone, frame) => (zone === 'shadows' && frame >= from && frame < to ? 9 : 0),
  });

test.each([
  ['the frames before it', [[100, 150]], { first: 0, last: 99 }],
  [
    'no earlier stretch',
    [
      [100, 150],
      [20, 60],
    ],
    { first: 61, last: 99 },
  ],
  [
    'the frames after one that opens the capture',
    [
      [3, 50],
      [200, 220],
    ],
    { first: 51, last: 199 },
  ],
  ['only the nearest of many', [[900, 950]], { first: 400, last: 899 }],
  ['the few before one that runs to the end', [[4, 999]], { first: 0, last: 3 }],
  ['nothing where it is all', [[0, 999]], undefined],
])('the baseline of a stretch has %s', (_, ranges, baseline) => {
  const stretches = ranges.map(([first, last]) => ({ first, last }));
  expect(baselineOf(stretches[0], stretches, { first: 0, last: 999 })).toEqual(baseline);
});

test('the limit comes after the first zones, and only pacing gives a target', async () => {
  const { timeline, posted } = await openTimeline(await traceOfLoop(LOOP));
  const names = posted.map(({ name }) => name);
  expect(names.indexOf('limit')).toBeGreaterThan(names.indexOf('packedViewport'));
  expect(timeline.slowFrames.state.limit.verdict).toBe('gpu');
  expect(timeline.slowFrames.target).toBeUndefined();

  const paced = await openTimeline(await traceOfLoop({ ...LOOP, pacing: { by: 'vsync', hz: 60 } }));
  expect(paced.timeline.slowFrames.target).toEqual({ value: 60, unit: 'Hz' });
});

test('a stretch is compared with the frames before it, and a row leads into the stretch', async () => {
  const { timeline } = await openTimeline(await slowBetween(100, 160));
  const { queries } = timeline.host;
  const [stretch] = timeline.slowFrames.state.stretches;
  const ranges = { set: 0, base: stretch.baseline, next: stretch };
  const { frames, rows } = await queries.ask('comparison', { ...PAGE, ranges });
  expect([frames.baseNs, frames.newNs].map((ns) => Math.round(ns / 1e6))).toEqual([8, 17]);
  expect(rows[1]).toMatchObject({ name: 'shadows', verdict: 'slower' });
  expect(verdictText(rows.find(({ name }) => name === 'fence'))).toBe('waits longer');
  const waits = await queries.ask('comparison', { ...PAGE, ranges, filter: 'waits longer fen' });
  expect(waits.rows.map(({ name }) => name)).toEqual(['Frame time', 'fence']);

  const post = await queries.ask('comparedZone', { name: 'post', kind: 'gpu', ranges });
  expect((await queries.ask('zone', post)).startNs).toBeGreaterThan(stretch.startNs);
});

test('ranges go by the chosen set, and the filter finds a zone by the name of a section', async () => {
  const { timeline } = await openTimeline('renderer');
  const ranges = { set: 0, base: { first: 0, last: 20 }, next: { first: 21, last: 1000 } };
  const ask = (request) => timeline.host.queries.ask('comparison', { ...PAGE, ranges, ...request });
  const { rows } = await ask({ filter: 'batch CULL cpu' });
  expect(rows.slice(1)).toMatchObject([{ name: 'job', sectionName: expect.stringMatching(/^cull batch/) }]);

  const { frames } = await ask({ ranges: { ...ranges, set: 1, next: { first: 0, last: 1e6 } } });
  expect(frames.newNs).toBe(timeline.overview.frameSets[1].medianNs);
});

test('a selected stretch comes back, unless the capture is now another', async () => {
  const { timeline, trace, stored } = await openTimeline(await slowBetween(100, 160));
  const [stretch] = timeline.slowFrames.state.stretches;
  timeline.slowFrames.showStretch(stretch);
  await settle();
  expect(timeline.state.announcement).toContain('shadows grew most');
  const stateIn = async (capture) => (await openTimeline(capture, stored())).timeline.slowFrames.state;
  expect(await stateIn(trace)).toMatchObject({ shownStretch: stretch, comparedStretch: stretch });
  expect(await stateIn(await slowBetween(50, 160))).toMatchObject({
    shownStretch: undefined,
    comparedStretch: undefined,
  });
});
