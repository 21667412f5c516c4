import { expect, test } from 'vitest';
import { groupKey, ROW_HEIGHT, rowTop } from '../../webview/timeline/layout';
import { contains, spanOf } from '../../webview/timeline/time-range';
import { openTimeline, settle } from './open-timeline';

async function searchFor(text: string) {
  const opened = await openTimeline('stalls-lock');
  opened.timeline.search.setText(text);
  await settle();
  return opened;
}

test('the summary counts, then numbers the match, and wraps', async () => {
  const { timeline, queries } = await searchFor(' Create_Texture ');
  const { total } = queries.search({ text: 'create_texture' });
  expect(timeline.search.summary).toBe(`${total} results`);
  timeline.camera.showAll();
  const summaries = [];
  for (const step of [1, 1, -1, -1] as const) {
    timeline.search.step(step);
    await settle();
    summaries.push(timeline.search.summary);
  }
  expect(summaries).toEqual([1, 2, 1, total].map((position) => `${position} of ${total}`));
});

test('nothing is dimmed for a text without results, nor once the box is empty', async () => {
  const { timeline } = await searchFor('create');
  const seen = [timeline.state.loaded!.viewport.matches !== undefined];
  const summaries = [];
  for (const text of ['no such zone', '']) {
    timeline.search.setText(text);
    await settle();
    seen.push(timeline.state.loaded!.viewport.matches !== undefined);
    summaries.push(timeline.search.summary);
  }
  expect(seen).toEqual([true, false, false]);
  expect(summaries).toEqual(['No results', '']);
});

test('fast typing asks only about the first text and the last', async () => {
  const { timeline, posted } = await openTimeline('stalls-lock');
  for (const text of ['c', 'cr', 'cre', 'crea']) timeline.search.setText(text);
  await settle();
  const asked = posted.flatMap((sent) =>
    sent.type === 'query' && sent.name === 'search' ? [sent.params.text] : [],
  );
  expect(asked).toEqual(['c', 'crea']);
});

test('a step sets out from the view when the selection is out of it, and uncovers the match', async () => {
  const { timeline } = await searchFor('create_bind_group');
  const { view } = timeline.state;
  timeline.scroller.setCollapsed([groupKey('cpu')]);
  timeline.selector.select({ track: 0, zone: 0 });
  timeline.search.step(1);
  await settle();
  expect(contains(view, timeline.state.selection!)).toBe(true);
  expect(timeline.state.collapsed).toEqual([]);
  expect(spanOf(timeline.state.selection!) / timeline.scale.nsPerPixel).toBeGreaterThanOrEqual(3);
});

test('in the whole capture, the pointer finds a match and not its longer neighbours', async () => {
  const { timeline, queries } = await searchFor('create_bind_group');
  timeline.camera.showAll();
  await settle();
  const match = queries.zone(queries.nextMatch({ text: 'create_bind_group', from: 0, step: 1 })!);
  const y = rowTop(timeline.layout.laneOf(match.track)!, match.row) + ROW_HEIGHT / 2;
  const hit = timeline.zoneAt({ x: timeline.scale.toX(match.startNs), y, clientX: 0, clientY: 0 });
  expect(hit?.label).toBe('create_bind_group');
});

test('the search comes back with the tab, at the same match', async () => {
  const { timeline, stored } = await searchFor('create_texture');
  timeline.search.step(1);
  await settle();
  const reopened = (await openTimeline('stalls-lock', stored())).timeline;
  expect(reopened.search.summary).toMatch(/^\d+ of \d+$/);
  expect(reopened.search.summary).toBe(timeline.search.summary);
  expect(reopened.state.loaded!.viewport.matches!.length).toBeGreaterThan(0);
});
