import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { AS_RECORDED } from '../../server/protocol/findings';
import { TraceBuilder } from '../../server/trace/model/trace-builder';
import { findingKeys, findingOpenIn, OPEN_FINDING } from '../../webview/saved-state/open-finding';
import { trackKey } from '../../webview/timeline/lane-names';
import { groupKey } from '../../webview/timeline/layout';
import { overlaps, spanOf } from '../../webview/timeline/time-range';
import { findZone, openFixture } from '../trace/traces';
import { openTimeline, settle } from './open-timeline';

const storedV1 = (name) =>
  JSON.parse(readFileSync(new URL(`../fixtures/panel-state/${name}.v1.json`, import.meta.url), 'utf8'));
const collapsedTracks = ({ layout }) =>
  layout.lanes.filter((lane) => lane.type === 'zones' && lane.collapsed).map(({ title }) => title);
const chosenRow = ({ timeline, trace }) => trace.sites[timeline.state.chosenSite]?.name;

/** A run of threads, each with its zones' names. Every zone has a child, so that its track can collapse. */
function runOf(threads, startNs = 0) {
  const builder = new TraceBuilder();
  const site = (name) => builder.site({ name, kind: 'cpu', color: 0 });
  for (const [name, zones] of threads) {
    const track = builder.addTrack({ name, kind: 'cpu' });
    zones.forEach((zone, index) => {
      const at = startNs + 1000 * index;
      track.begin(site(zone), at);
      track.begin(site('child'), at + 100);
      track.end(at + 200);
      track.end(at + 900);
    });
  }
  return builder.finish();
}

describe('a tab that was hidden', () => {
  test('has its view, selection, frame set and collapsed tracks again', async () => {
    const { timeline, stored } = await openTimeline('renderer');
    timeline.arranger.toggle(trackKey(0));
    timeline.selector.show({ track: 1, zone: 3 });
    await timeline.showFrameSet(2);
    await settle();
    const { state } = (await openTimeline('renderer', stored())).timeline;
    expect(state).toMatchObject({ selection: { track: 1, zone: 3 }, collapsed: [trackKey(0)], frameSet: 2 });
    expect(state.view.startNs).toBeCloseTo(timeline.state.view.startNs);
  });

  test("has a slow frame's marks again, unless others have taken their place", async () => {
    const { timeline, stored } = await openTimeline('stalls-lock');
    const marksAgain = async () => (await openTimeline('stalls-lock', stored())).timeline.state.marked;
    timeline.slowFrames.step(1);
    await settle();
    expect(timeline.state.marked).toHaveLength(2);
    expect(await marksAgain()).toEqual(timeline.state.marked);
    timeline.selector.mark([], 'finding');
    expect(await marksAgain()).toEqual([]);
  });

  test("has a finding's marks again, and a run with other findings has none", async () => {
    const { timeline, stored } = await openTimeline('fault-open-gpu-zone');
    const { findings } = timeline.overview;
    timeline.host.save({ [OPEN_FINDING]: { key: findingKeys(findings)[0], example: 0, repaired: false } });
    timeline.selector.mark(findings[0].zones, 'finding');
    const marksIn = async (name) => (await openTimeline(name, stored())).timeline.state.marked;
    expect(findings[0].zones).not.toEqual([]);
    expect(await marksIn('fault-open-gpu-zone')).toMatchObject(findings[0].zones);
    expect(await marksIn('fault-overlap')).toEqual([]);
  });
});

describe('a new run', () => {
  const passes = ['shadows', 'lighting', 'shadows', 'lighting'];
  async function leaveFirstRun() {
    const { timeline, trace, stored } = await openTimeline(
      runOf([
        ['main', passes],
        ['audio', ['mix']],
      ]),
    );
    timeline.arranger.toggle(trackKey(1));
    timeline.selector.zoomTo({ track: 0, zone: 6 });
    await settle();
    const chosenSite = trace.sites.findIndex(({ name }) => name === 'mix');
    timeline.update({ searchText: 'light', paneHeight: 333, chosenSite, measured: { startNs: 5, endNs: 9 } });
    await settle();
    return { left: timeline, stored: stored() };
  }

  test('keeps all that the user chose, though each index now means something else', async () => {
    const { left, stored } = await leaveFirstRun();
    const threads = [
      ['audio', ['decode', 'mix']],
      ['loader', ['read']],
      ['main', ['sky', ...passes, 'post', 'ui', 'present']],
    ];
    const opened = await openTimeline(runOf(threads, 70_000), stored);
    const { state, scale } = opened.timeline;
    expect(state).toMatchObject({ searchText: 'light', paneHeight: 333, measured: undefined });
    expect(state.selection).toMatchObject({ label: 'lighting', track: 2, zone: 8 });
    expect(collapsedTracks(opened.timeline)).toEqual(['audio']);
    expect(chosenRow(opened)).toBe('mix');
    expect(spanOf(state.view)).toBeCloseTo(spanOf(left.state.view));
    expect(overlaps(state.view, state.selection)).toBe(true);
    expect(scale.toX(state.selection.startNs)).toBeGreaterThan(0);
  });

  test('puts nothing in the place of what it lacks, even at the same times', async () => {
    const { stored } = await leaveFirstRun();
    const threads = [
      ['main', ['a', 'b', 'a', 'b']],
      ['loader', ['read']],
    ];
    const { state } = (await openTimeline(runOf(threads), stored)).timeline;
    expect(state).toMatchObject({
      selection: undefined,
      chosenSite: undefined,
      collapsed: [],
      paneHeight: 333,
    });
  });

  test('scrolls to the selected zone if more tracks have pushed it off the screen', async () => {
    const { stored } = await leaveFirstRun();
    const busier = Array.from({ length: 30 }, (_, at) => [`main ${'i'.repeat(at + 1)}`, [...'abcde']]);
    const { timeline } = await openTimeline(runOf([...busier, ['main', passes]]), stored);
    expect(timeline.state.scrollTop).toBeGreaterThan(400);
    expect(timeline.scroller.isSelectionVisible).toBe(true);
  });

  test('by another release of the profiler keeps the zone, the frame set and the headings', async () => {
    const { timeline, trace, stored } = await openTimeline('renderer');
    timeline.selector.zoomTo(findZone(trace, 'lighting', 'gpu'));
    timeline.arranger.toggle(groupKey('cpu'));
    await timeline.showFrameSet(2);
    await settle();
    const next = (await openTimeline(await openFixture('renderer-0.11.1'), stored())).timeline;
    expect(next.state).toMatchObject({ selection: { label: 'lighting' }, collapsed: [groupKey('cpu')] });
    expect(next.frameSet.name).toBe(timeline.frameSet.name);
  });
});

test('the same run under another interpretation keeps its times and its selection', async () => {
  const { timeline, trace, stored } = await openTimeline('stalls-lock');
  timeline.selector.zoomTo(findZone(trace, 'create_texture', 'cpu'));
  timeline.selector.measure();
  await settle();
  const interpretation = { ...AS_RECORDED, gpuTracks: ['^audio$'], frameZone: 'redraw' };
  const { state } = (await openTimeline('stalls-lock', stored(), interpretation)).timeline;
  const { measured, selection } = timeline.state;
  expect(state).toMatchObject({
    measured,
    selection: { label: 'create_texture', startNs: selection.startNs },
  });
});

describe('state of version 1', () => {
  /** As the panel wrote it for renderer-0.14.0.tracy before it kept interpretations. Never change it. */
  const FIRST_RELEASE = {
    version: 1,
    capture: '267478022,1236542974,6,1312,3',
    view: { startNs: 441881149.8, endNs: 469683514.2 },
    scrollTop: 0,
    collapsed: ['track:0'],
    frameSet: 2,
    measured: { startNs: 441882150, endNs: 442781150 },
    paneHeight: 210,
    selection: { track: 1, zone: 3 },
  };

  test('opens whole without the fields that came later', async () => {
    const { view, measured, paneHeight, collapsed, frameSet, selection } = FIRST_RELEASE;
    const { state } = (await openTimeline('renderer', FIRST_RELEASE)).timeline;
    expect(state).toMatchObject({ measured, paneHeight, collapsed, frameSet, selection, searchText: '' });
    expect(state.view.startNs).toBeCloseTo(view.startNs);
    expect(state.view.endNs).toBeCloseTo(view.endNs);
  });

  test('opens whole, and again from what it was migrated to', async () => {
    const old = storedV1('stalls-lock');
    const { view, measured, paneHeight, collapsed, selection, searchText } = old;
    const first = await openTimeline('stalls-lock', old);
    for (const opened of [first, await openTimeline('stalls-lock', first.stored())]) {
      const { state, slowFrames } = opened.timeline;
      expect(state).toMatchObject({ view, measured, paneHeight, collapsed, selection, searchText });
      expect(chosenRow(opened)).toBe('create_bind_group');
      expect(slowFrames.state).toMatchObject({ shown: { number: 106 }, chosenTarget: { value: 90 } });
      expect(state.marked).toHaveLength(2);
      expect(opened.stored()).toMatchObject({
        'tab.v1': 'Statistics',
        'totalsFilter.v1': 'create',
        'totalsOrder.v1': { column: 'Count', descending: true },
      });
    }
  });

  test('keeps what the tabs of the pane saved for themselves', async () => {
    const ofTabs = {
      'totalsKind.v1': 'gpu',
      'messageFilter.v1': { text: 'validation', minSeverity: 3 },
      'wasComparing.v1': true,
      'comparisonSwappedWith.v1': '/captures/base.tracy',
      'comparisonFilter.v1': 'light',
      'comparisonOrder.v1': { column: 'verdict', descending: false },
    };
    const { stored } = await openTimeline('renderer', { ...FIRST_RELEASE, ...ofTabs });
    expect(stored()).toMatchObject({ ...ofTabs, 'timeline.v2': expect.anything() });
  });

  test('keeps its open finding', async () => {
    const { host, overview } = (await openTimeline('fault-clock-offset', storedV1('fault-clock-offset')))
      .timeline;
    const second = overview.findings.filter(({ check }) => check === 'clock-skew')[1];
    expect(second).toBeDefined();
    expect(findingOpenIn(host, overview.findings)).toBe(second);
  });

  test('gives another run all but its indices and times', async () => {
    const { state } = (await openTimeline('renderer', storedV1('stalls-lock'))).timeline;
    expect(state).toMatchObject({ searchText: 'create', paneHeight: 314, collapsed: [], marked: [] });
    expect([state.selection, state.chosenSite, state.measured]).toEqual([undefined, undefined, undefined]);
  });

  test.each([
    [{ repairs: ['clock-skew'] }, { collapsed: ['track:0'], frameSet: 2 }],
    [{ frameZone: 'lighting' }, { collapsed: ['track:0'], frameSet: 0 }],
    [{ gpuTracks: ['.*'] }, { collapsed: [], frameSet: 0 }],
  ])('under %j keeps its times, and no index that may have changed', async (change, expected) => {
    const { state } = (await openTimeline('renderer', FIRST_RELEASE, { ...AS_RECORDED, ...change })).timeline;
    expect(state).toMatchObject({ measured: FIRST_RELEASE.measured, selection: undefined, ...expected });
  });
});
