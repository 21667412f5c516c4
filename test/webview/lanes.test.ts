import { expect, test } from 'vitest';
import { formatValue, labelOf } from '../../webview/timeline/channel-wording';
import { rowTop, spanRowTop } from '../../webview/timeline/layout';
import { contains, middleOf } from '../../webview/timeline/time-range';
import { HEIGHT, openTimeline, settle } from './open-timeline';

const laneNamed = (timeline, title) => timeline.layout.lanes.find((lane) => lane.title === title);

function pointAt(timeline, timeNs, top) {
  const pointer = {
    x: timeline.scale.toX(timeNs),
    y: top + 5 - timeline.state.scrollTop,
    clientX: 0,
    clientY: 0,
  };
  timeline.update({ pointer });
}

test('rarely wanted groups start collapsed, open into sight, and stay open', async () => {
  const { timeline, stored } = await openTimeline('renderer');
  const collapsed = timeline.layout.lanes.filter((lane) => lane.collapsed);
  expect(collapsed.map(({ title }) => title)).toEqual(['Memory', 'Locks', 'Scheduling']);

  timeline.arranger.toggle(laneNamed(timeline, 'Memory').key);
  const { top, height } = laneNamed(timeline, 'frame arena');
  expect(top + height).toBeLessThanOrEqual(timeline.state.scrollTop + HEIGHT);
  expect(laneNamed((await openTimeline('renderer', stored())).timeline, 'frame arena')).toBeDefined();

  timeline.arranger.expandAll();
  expect(timeline.layout.lanes.filter((lane) => lane.collapsed)).toEqual([]);
});

test('pointing at the slowest frame on a lock names the holder', async () => {
  const { timeline } = await openTimeline('stalls-lock');
  timeline.arranger.toggle(laneNamed(timeline, 'Locks').key);
  await settle();
  const lane = laneNamed(timeline, 'device trackers');
  pointAt(
    timeline,
    middleOf(timeline.state.view),
    spanRowTop(lane, lane.info.threads.indexOf('Main thread')),
  );
  expect(labelOf(timeline.channelHit.span)).toBe('Waits for asset loader 1');
});

test('a zone is revealed from a collapsed track, marked, and followed to its submit when pointed at', async () => {
  const { timeline, trackNamed } = await openTimeline('renderer');
  const zone = { track: trackNamed('graphics queue'), zone: 1 };
  timeline.arranger.collapseAll();
  timeline.selector.mark([zone], 'finding');
  timeline.selector.zoomTo(zone);
  await settle();
  const { selection, view, marked } = timeline.state;
  expect(marked).toMatchObject([{ ...zone, row: 1 }]);
  expect(contains(view, selection)).toBe(true);

  pointAt(timeline, middleOf(selection), rowTop(timeline.layout.laneOf(zone.track), 1));
  await settle();
  expect(timeline.state.hoveredSubmit).toEqual({ ...zone, submit: selection.submit });
});

test('every message can be shown, also one before the first zone', async () => {
  const { timeline, queries } = await openTimeline('renderer');
  const [{ timeNs }] = queries.messages({ text: '', minSeverity: 0, offset: 0, limit: 1 }).messages;
  timeline.camera.showTime(timeNs);
  expect(contains(timeline.state.view, { startNs: timeNs, endNs: timeNs })).toBe(true);
});

test.each([
  [0, 'bytes', '0 B'],
  [128974848, 'bytes', '123 MiB'],
  [1234567, 'number', '1,234,567'],
  [0.000123456, 'number', '0.0001235'],
  [55.94059, 'percent', '55.94%'],
])('%d as %s reads %s', (value, unit, text) => expect(formatValue(value, unit)).toBe(text));
