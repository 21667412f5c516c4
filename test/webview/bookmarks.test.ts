import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { contentIdOf } from '../../extension/capture/capture-file';
import { AS_RECORDED } from '../../server/protocol/findings';
import { withBookmarkChange } from '../../server/protocol/identity';
import { describeSubject } from '../../webview/bookmarks/bookmarks';
import { contains } from '../../webview/timeline/time-range';
import { findZone } from '../trace/traces';
import { openTimeline, settle } from './open-timeline';

async function add({ bookmarks }, note) {
  await settle();
  bookmarks.addHere();
  await settle();
  bookmarks.save(bookmarks.state.edited, note);
  await settle();
}

const storedBy = (posted) =>
  JSON.parse(
    JSON.stringify(
      posted
        .flatMap(({ type, change }) => (type === 'bookmark' ? change : []))
        .reduce(withBookmarkChange, []),
    ),
  );

test('a moment, a zone and a range are kept, and stepped through in order of time', async () => {
  const { timeline, trace, posted } = await openTimeline('renderer');
  timeline.camera.showTime(1e9);
  await add(timeline, 'late');
  timeline.selector.zoomTo(findZone(trace, 'lighting', 'gpu'));
  await add(timeline, ' early ');
  const range = { startNs: 600e6, endNs: 610e6 };
  timeline.update({ measured: range });
  timeline.camera.fit(range);
  await add(timeline, 'between');

  const next = (await openTimeline('renderer', undefined, AS_RECORDED, { bookmarks: storedBy(posted) }))
    .timeline;
  expect(next.bookmarks.state.placed.map((each) => [each.note, describeSubject(each)])).toEqual([
    ['early', expect.stringMatching(/^lighting, /)],
    ['between', 'Range, 10 ms'],
    ['late', 'Moment'],
  ]);
  next.camera.showAll();
  const step = async () => (next.bookmarks.showNext(), await settle(), next.state);
  expect((await step()).selection.label).toBe('lighting');
  expect((await step()).measured).toEqual(range);
  expect(contains((await step()).view, { startNs: 1e9, endNs: 1e9 })).toBe(true);
  expect((await step()).selection.label).toBe('lighting');
});

test('a second bookmark on a zone edits the first, and one that is not saved is not kept', async () => {
  const { timeline, posted } = await openTimeline('renderer');
  timeline.bookmarks.addHere();
  expect(posted.some(({ type }) => type === 'bookmark')).toBe(false);
  timeline.selector.show({ track: 0, zone: 1 });
  await add(timeline, 'first');
  await add(timeline, 'second');
  expect(storedBy(posted)).toMatchObject([{ note: 'second' }]);
  timeline.bookmarks.remove(timeline.bookmarks.state.placed[0]);
  await settle();
  expect([storedBy(posted), timeline.bookmarks.state.placed]).toEqual([[], []]);
});

test("two windows on one capture keep each other's bookmarks", async () => {
  const windows = [await openTimeline('renderer'), await openTimeline('renderer')];
  await add(windows[0].timeline, 'here');
  await add(windows[1].timeline, 'there');
  expect(storedBy(windows.flatMap(({ posted }) => posted))).toMatchObject([
    { note: 'here' },
    { note: 'there' },
  ]);
});

test('a bookmark goes with its zone when a repair moves that', async () => {
  const { timeline, trackNamed, posted } = await openTimeline('fault-clock-offset');
  const zone = { track: trackNamed('one hour ahead'), zone: 0 };
  timeline.selector.show(zone);
  await add(timeline, 'skewed');
  const bookmarks = storedBy(posted);
  const repairs = ['clock-skew'];
  const repaired = await openTimeline(
    'fault-clock-offset',
    undefined,
    { ...AS_RECORDED, repairs },
    { bookmarks },
  );
  const { startNs } = repaired.queries.zone(zone);
  expect(startNs).not.toBe(bookmarks[0].startNs);
  expect(repaired.timeline.bookmarks.state.placed).toMatchObject([{ startNs, zone }]);
});

test('a capture is known by its content, whatever its name', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'content-id-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const idOf = (name, content) => (
    writeFileSync(join(folder, name), content),
    contentIdOf(join(folder, name))
  );
  const run = Buffer.alloc(3_000_000, 'zones');
  const id = await idOf('a', run);
  expect(await idOf('b', run)).toBe(id);
  expect(await idOf('a', run.fill('later', 2_000_000, 2_100_000))).not.toBe(id);
  await expect(contentIdOf(folder)).rejects.toThrow('not a regular file');
});
