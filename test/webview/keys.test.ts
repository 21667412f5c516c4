import { expect, test } from 'vitest';
import { labelOf } from '../../webview/timeline/channel-wording';
import { trackKey } from '../../webview/timeline/lane-names';
import { contains, overlaps } from '../../webview/timeline/time-range';
import { openTimeline, settle } from './open-timeline';

test('frames are stepped through one by one, and named aloud', async () => {
  const { timeline } = await openTimeline('stalls-lock');
  for (const step of [1, 1, -1, -1] as const) timeline.selector.stepToFrame(step);
  await settle();
  expect(timeline.state.announcement).toMatch(/^Frame 106, 9\d(\.\d)? ms$/);
  timeline.selector.stepToFrame(1);
  await settle();
  const next = timeline.state.stripFrames.find(({ number }) => number === 107)!;
  expect(contains(timeline.state.view, next)).toBe(true);
});

test.each([-1, 1] as const)('steps of %i stop at the outermost rendered frame', async (step) => {
  const { timeline } = await openTimeline('renderer');
  const frames = timeline.state.stripFrames;
  for (let presses = 0; presses <= frames.length; presses++) timeline.selector.stepToFrame(step);
  await settle();
  expect(timeline.state.announcement).toBe('No further frame');
  expect(contains(timeline.state.view, frames.at(step > 0 ? -1 : 0)!)).toBe(true);
});

test('after steps to another frame, an arrow key goes on there', async () => {
  const { timeline } = await openTimeline('stalls-lock');
  timeline.selector.step('child');
  for (let presses = 0; presses < 5; presses++) timeline.selector.stepToFrame(1);
  await settle();
  const { view, selection } = timeline.state;
  timeline.selector.step('next');
  await settle();
  expect(overlaps(timeline.state.selection!, view)).toBe(true);
  expect(timeline.state.selection).toMatchObject({ track: selection!.track, row: selection!.row });
});

test('a range grows and shrinks from the zone at which it began', async () => {
  const { timeline, queries } = await openTimeline('renderer');
  const first = queries.zone({ track: 0, zone: 1 });
  const second = queries.neighbour({ ...first, direction: 'next' })!;
  timeline.selector.show(first);
  for (const direction of ['next', 'next', 'previous'] as const) timeline.selector.extend(direction);
  await settle();
  expect(timeline.state.measured).toEqual({ startNs: first.startNs, endNs: second.endNs });
});

test('the view is measured without a selection, and a second time takes the range away', async () => {
  const { timeline } = await openTimeline('renderer');
  timeline.selector.measure();
  await settle();
  expect(timeline.state.measured?.endNs).toBe(Math.round(timeline.state.view.endNs));
  timeline.selector.measure();
  await settle();
  expect(timeline.state.measured).toBeUndefined();
});

test("the selection's track collapses, and says so", async () => {
  const { timeline } = await openTimeline('renderer');
  timeline.selector.select({ track: 0, zone: 0 });
  timeline.selector.withLane((lane) => timeline.arranger.toggleLane(lane));
  await settle();
  expect(timeline.state).toMatchObject({
    collapsed: [trackKey(0)],
    announcement: 'graphics queue collapsed',
  });
});

test('the arrow keys read along a lock across its threads, and back', async () => {
  const { timeline } = await openTimeline('stalls-lock');
  timeline.arranger.expandAll();
  await settle();
  const lane = timeline.layout.channelsBetween(0, Infinity).find(({ info }) => info.kind === 'lock')!;
  const stops = [...Array<1>(10).fill(1), -1 as const].map((step) => {
    timeline.stepAlong(lane, step);
    return timeline.state.channelStop!;
  });
  expect(stops.pop()).toEqual(stops.at(-2));
  const times = stops.map(({ timeNs }) => timeNs);
  expect(times).toEqual([...new Set(times)].sort((a, b) => a - b));
  expect(stops.map(({ hit }) => hit.type === 'span' && labelOf(hit.span))).toContain(
    'Waits for asset loader 1',
  );
});
