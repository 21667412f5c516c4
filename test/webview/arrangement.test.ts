import { describe, expect, test } from 'vitest';
import { Arrangements } from '../../extension/capture/arrangements';
import { programOf, UNARRANGED } from '../../server/protocol/arrangement';
import { AS_RECORDED } from '../../server/protocol/findings';
import { openCapture } from '../../server/trace/importers/open-capture';
import { TraceBuilder } from '../../server/trace/model/trace-builder';
import { namesOf } from '../../webview/timeline/lane-names';
import { rowTop } from '../../webview/timeline/layout';
import { middleOf, spanOf } from '../../webview/timeline/time-range';
import { hasSharedData, sharedData } from '../shared-data';
import { atrace, bundle, MS, SYSTEM_UI, viewApp } from '../trace/android-files';
import { pftrace } from '../trace/perfetto-files';
import { importBytes } from '../trace/traces';
import { HEIGHT, openTimeline, settle } from './open-timeline';

/** A game and a tool, whose ids all follow from `pid`. Every zone has a child. */
function runOf(pid, { reversed = false } = {}) {
  const builder = new TraceBuilder();
  const game = { id: `${pid}`, name: 'game' };
  const tool = { id: `${pid + 1}`, name: 'tool' };
  const threads = [
    ...[1, 2, 3, 4, 5, 6].map((number) => [tool, `idle ${'abcdef'[number - 1]}`, 1]),
    [tool, 'watcher', 40],
    [game, `thread ${pid + 7} (audio)`, 100],
    ...[0, 1, 2, 3, 4, 5].map((number) => [game, `worker ${number}`, 50]),
    [game, 'render', 320],
    [game, 'main', 200],
  ];
  for (const [process, name, count] of [[game, 'queue', 10], ...(reversed ? threads.reverse() : threads)]) {
    const kind = name === 'queue' ? 'gpu' : 'cpu';
    const site = (name) => builder.site({ name, kind, color: 0 });
    const track = builder.addTrack({ name, kind, process });
    for (let index = 0; index < count; index++) {
      const at = Math.floor((index * 400_000) / count);
      track.begin(site(`${name} work`), at);
      track.begin(site(`${name} detail`), at + 100);
      track.end(at + 200);
      track.end(at + 900);
    }
  }
  return builder.finish();
}

const titles = ({ layout }) => layout.lanes.map(({ title }) => title);
const lane = ({ layout }, title) => layout.lanes.find((each) => each.title.includes(title));
const nextRun = async ({ host }, trace) =>
  (await openTimeline(trace, undefined, AS_RECORDED, { arrangement: host.state.arrangement })).timeline;
const FIRST = [
  'GPU',
  'queue',
  'Threads',
  'game',
  'main',
  'render',
  'worker #',
  'thread 5007 (audio)',
  'tool',
  'watcher',
];

describe('the first screen', () => {
  test('of a crowded capture has the GPU, then the busiest process with its main thread first', async () => {
    const { timeline, posted } = await openTimeline(runOf(5000));
    expect(titles(timeline)).toEqual(FIRST);
    expect(timeline.layout.outline.hidden).toHaveLength(6);
    expect(posted.filter(({ type }) => type === 'arrange')).toEqual([]);
  });

  test("of a system trace has the app's threads first, however busy the others are", async () => {
    const busy = Array.from({ length: 3000 }, (_, at) =>
      atrace(1000 * MS + 20 * at, 1000 * MS + 20 * at + 9, SYSTEM_UI + (at % 15), 'work'),
    );
    const { timeline } = await openTimeline(
      await importBytes(Buffer.concat([viewApp(3), pftrace(bundle(1, busy))])),
    );
    expect(titles(timeline).slice(2, 6)).toEqual([
      'Threads',
      'com.example.game',
      'com.example.game',
      'RenderThread',
    ]);
  });

  test.each([
    ['GPU 1', ['GPU 0', 'GPU 1']],
    ['GPU 0', ['rank 0: GPU 0', 'rank 1: GPU 0']],
  ])('names the process of a GPU track only if it must: GPU 0 and %s', async (second, wanted) => {
    const builder = new TraceBuilder();
    for (const [rank, name] of ['GPU 0', second].entries()) {
      const process = { id: `${rank}`, name: `rank ${rank}` };
      const track = builder.addTrack({ name: `${process.name}: ${name}`, kind: 'gpu', process });
      track.begin(builder.site({ name: 'work', kind: 'gpu', color: 0 }), 0);
      track.end(100);
    }
    expect(titles((await openTimeline(builder.finish())).timeline)).toEqual(['GPU', ...wanted]);
  });

  test('of a small capture hides and merges nothing', async () => {
    const { timeline } = await openTimeline('renderer');
    expect(timeline.layout.rowsBetween(0, Infinity)).toHaveLength(timeline.overview.tracks.length);
    expect(lane(timeline, 'worker 1').type).toBe('zones');
  });

  test('has no empty lane for what ran only at start-up, but has one for a GPU whose clock is off', async () => {
    const builder = new TraceBuilder();
    const add = (name, kind, from, count) => {
      const track = builder.addTrack({ name, kind });
      const site = builder.site({ name: kind === 'cpu' && count > 1 ? 'frame' : 'work', kind, color: 0 });
      for (let at = from; at < from + count * 1000; at += 1000) {
        track.begin(site, at);
        track.end(at + (at === from + 50_000 ? 990 : 900));
      }
    };
    add('graphics', 'gpu', 0, 100);
    add('first upload', 'gpu', 0, 1);
    add('an hour off', 'gpu', 3600e9, 1);
    add('main', 'cpu', 0, 100);
    add('start-up', 'cpu', 0, 1);
    const { timeline } = await openTimeline(builder.finish());
    expect(titles(timeline)).toEqual(['GPU', 'graphics', 'an hour off', 'Threads', 'main']);
  });

  test('of hundreds of GPU contexts still reaches the thread', async () => {
    const { timeline } = await openTimeline('fault-many-contexts');
    expect(lane(timeline, 'context #').members).toHaveLength(260);
    expect(timeline.layout.height).toBeLessThan(HEIGHT);
  });

  test.skipIf(!hasSharedData)(
    'of a real browser has its busy threads, and the time that they ran',
    async () => {
      const { timeline } = await openTimeline(
        await openCapture(sharedData('traces/perfetto/chrome-2021.pftrace')),
      );
      const visible = timeline.layout.lanesBetween(0, HEIGHT).map(({ title }) => title);
      expect(visible).toEqual(
        expect.arrayContaining(['CrBrowserMain', 'CrGpuMain', 'VizCompositorThread', 'CrRendererMain']),
      );
      expect(spanOf(timeline.state.view)).toBeLessThan(4e9);
    },
  );
});

describe('a zone is reached', () => {
  async function find(timeline, text) {
    timeline.selector.stepToMatch(text, 1);
    await settle();
    expect(timeline.state.selection.label).toBe(text);
    expect(timeline.scroller.isSelectionVisible).toBe(true);
  }

  test('on a hidden track, which goes again with the selection', async () => {
    const { timeline, stored } = await openTimeline(runOf(5000));
    timeline.arranger.toggle(lane(timeline, 'tool').key);
    await find(timeline, 'idle c detail');
    expect((await openTimeline(runOf(5000), stored())).timeline.scroller.isSelectionVisible).toBe(true);
    timeline.selector.clear();
    await settle();
    expect(titles(timeline)).toEqual(FIRST);
  });

  test('in a merged pool: by the pointer in its top row, and in a lane of its own below that', async () => {
    const { timeline, trackNamed, queries } = await openTimeline(runOf(5000));
    const track = trackNamed('worker 3');
    const x = timeline.scale.toX(middleOf(queries.zone({ track, zone: 20 })));
    const y = rowTop(timeline.layout.laneOf(track), 0) + 1;
    expect(timeline.zoneAt({ x, y, clientX: 0, clientY: 0 })).toMatchObject({ track, zone: 20 });
    await find(timeline, 'worker 3 work');
    expect(titles(timeline)).toEqual(FIRST);
    timeline.selector.step('child');
    await settle();
    expect(timeline.scroller.isSelectionVisible).toBe(true);
    expect(titles(timeline).slice(6, 8)).toEqual(['worker #', 'worker 3']);
  });

  test('on a hidden track that made a frame slow', async () => {
    const { timeline } = await openTimeline('stalls-lock');
    timeline.arranger.hide(lane(timeline, 'Threads'));
    timeline.slowFrames.step(1);
    await settle();
    expect(timeline.state.marked.map(({ track }) => !!timeline.layout.laneOf(track))).toEqual([true, true]);
  });
});

test('a pinned track stays on the screen, over what scrolls beneath it', async () => {
  const { timeline, trackNamed } = await openTimeline(runOf(5000));
  timeline.arranger.togglePin(lane(timeline, 'render'));
  timeline.scroller.resize(1000, 120);
  timeline.scroller.scrollTo(150);
  expect(timeline.layout.rowsBetween(155, 155)).toEqual([
    { track: trackNamed('render'), firstRow: 0, rowCount: 1 },
  ]);
  timeline.selector.show({ track: trackNamed('queue'), zone: 0 });
  await settle();
  const top = rowTop(lane(timeline, 'queue'), 0) - timeline.state.scrollTop;
  expect(top).toBeGreaterThanOrEqual(lane(timeline, 'render').height);
});

test('the next run has the arrangement, with other ids and in another order, until it is reset', async () => {
  const { timeline, posted } = await openTimeline(runOf(5000));
  const { arranger } = timeline;
  arranger.togglePin(lane(timeline, 'audio'));
  arranger.hide(lane(timeline, 'main'));
  arranger.move(lane(timeline, 'render'), 1);
  arranger.move(lane(timeline, 'tool'), -1);
  timeline.arranger.toggle(lane(timeline, 'tool').key);
  const arranged = ['GPU', 'queue', 'Threads', 'tool', 'game', 'worker #', 'render'];
  expect(titles(timeline)).toEqual(['thread 5007 (audio)', ...arranged]);
  expect(posted.findLast(({ type }) => type === 'arrange').arrangement).toEqual(
    timeline.host.state.arrangement,
  );

  const next = await nextRun(timeline, runOf(81_000, { reversed: true }));
  expect(titles(next)).toEqual(['thread 81007 (audio)', ...arranged]);
  next.arranger.reset();
  expect(titles(next)).toEqual(FIRST.map((title) => title.replace('5007', '81007')));
  expect(next.host.state.arrangement).toEqual(UNARRANGED);
});

test('the ranks of a job keep their names, whichever has a few zones more', () => {
  const names = (firstPid, ...counts) => {
    const tracks = counts.map((zoneCount, rank) => {
      const id = `${firstPid + rank}`;
      return { kind: 'cpu', name: 'python', process: { id, name: `python ${id}` }, zoneCount };
    });
    return namesOf({ tracks, channels: [] }).tracks.map(({ name }) => name);
  };
  expect(names(7, 2001, 2002)).toEqual(names(4711, 2002, 2001));
  expect(new Set(names(7, 2001, 2002)).size).toBe(2);
});

test('a pool is merged and split in its place', async () => {
  const { timeline } = await openTimeline('renderer');
  const before = titles(timeline);
  timeline.arranger.toggleMerge(lane(timeline, 'worker 1'));
  expect(titles(timeline).slice(4, 7)).toEqual(['Main thread', 'worker #', 'uploader']);
  timeline.arranger.toggleMerge(lane(timeline, 'worker #'));
  expect(titles(timeline)).toEqual(before);
});

test('an arrangement is found by the name of the program, or else by the names of its tracks', () => {
  const values = new Map();
  const store = new Arrangements({
    get: (key, fallback) => values.get(key) ?? fallback,
    update: async (key, value) => void values.set(key, value),
  });
  const program = (name, ...tracks) =>
    programOf({ program: name, tracks: tracks.map((name) => ({ kind: 'cpu', name })) });
  const pinning = (name) => ({ ...UNARRANGED, pinned: [name] });
  store.keep(program('game', 'main'), pinning('named'));
  store.keep(program(undefined, 'main', 'audio', 'Thread 4711', 'job 1'), pinning('unnamed'));

  expect(store.of(program('game', 'other'))).toEqual(pinning('named'));
  expect(store.of(program('editor', 'main'))).toEqual(UNARRANGED);
  const again = program(undefined, 'main', 'audio', 'Thread 9', 'job 1', 'job 2', 'loader');
  expect(store.of(again)).toEqual(pinning('unnamed'));
  expect(store.of(program(undefined, 'main', 'physics'))).toEqual(UNARRANGED);
  store.keep(again, UNARRANGED);
  expect(values.get('arrangements.v1')).toHaveLength(1);
});
