import { describe, expect, test, vi } from 'vitest';
import { frameAt } from '../../webview/timeline/frames';
import { trackKey } from '../../webview/timeline/lane-names';
import { groupKey, ROW_HEIGHT, rowTop } from '../../webview/timeline/layout';
import { contains, middleOf, spanOf, TimeScale } from '../../webview/timeline/time-range';
import type { Timeline } from '../../webview/timeline/timeline';
import { openTimeline, settle, WIDTH } from './open-timeline';

function zoneUnder(timeline: Timeline, x: number, track: number, row: number) {
  const y = rowTop(timeline.layout.laneOf(track)!, row) + ROW_HEIGHT / 2;
  return timeline.zoneAt({ x, y, clientX: 0, clientY: 0 });
}

describe('the first screen', () => {
  test('shows the slowest frame, and not the start-up', async () => {
    const { timeline, trackNamed } = await openTimeline('stalls-lock');
    const worst = timeline.state.stripFrames.find((frame) => frame.number === 106)!;
    expect(contains(timeline.state.view, worst)).toBe(true);
    expect(spanOf(timeline.state.view)).toBeLessThan(2 * spanOf(worst));
    expect(zoneUnder(timeline, WIDTH / 2, trackNamed('Main thread'), 2)?.label).toBe('create_bind_group');
  });

  test('stays with the frames when one GPU clock is an hour ahead, and knows where that track is', async () => {
    const { timeline, trackNamed } = await openTimeline('fault-clock-offset');
    const { view, stripFrames } = timeline.state;
    expect(stripFrames.map((frame) => frame.number)).toEqual([2, 3, 4, 5, 6]);
    expect(spanOf(view)).toBeLessThan(100e6);
    expect(timeline.overview.tracks[trackNamed('one hour ahead')].startNs / 1e9).toBeCloseTo(3600, 0);
  });

  test('begins at the first zone of a capture without frames', async () => {
    const { timeline, queries } = await openTimeline('fault-many-contexts');
    const x = timeline.scale.toX(queries.zone({ track: 0, zone: 0 }).startNs);
    expect(x).toBeGreaterThan(0);
    expect(x).toBeLessThan(WIDTH / 20);
  });

  test('has the GPU above the threads', async () => {
    const { timeline } = await openTimeline('renderer');
    const titles = timeline.layout.lanes.map((lane) => lane.title);
    expect(titles.slice(0, 5)).toEqual(['GPU', 'graphics queue', 'transfer queue', 'Threads', 'Main thread']);
  });
});

test('a spike in the strip is picked even where its bar is thinner than the pointer is exact', async () => {
  const { timeline } = await openTimeline('stalls-lock');
  const { stripFrames } = timeline.state;
  const worst = stripFrames.find((frame) => frame.number === 106)!;
  const [narrow, wide] = [100, 4000].map((width) => new TimeScale(timeline.overview, width));
  expect(frameAt(stripFrames, narrow, narrow.toX(worst.endNs) + 2)?.number).toBe(106);
  expect(frameAt(stripFrames, wide, wide.toX(worst.endNs) + 2)?.number).toBe(107);
});

describe('the selection', () => {
  test('Enter straight after an arrow key goes to the source of the new zone', async () => {
    const { timeline, posted, queries } = await openTimeline('renderer');
    timeline.selector.select({ track: 0, zone: 0 });
    timeline.selector.step('child');
    timeline.selector.goToSource();
    await settle();
    const jumps = posted.filter((message) => message.type === 'goToSource');
    expect(jumps.map(({ zone }) => queries.zone(zone).label)).toEqual(['shadows']);
  });

  test('arrow keys alone reach a first zone, and then every track', async () => {
    const { timeline } = await openTimeline('stalls-lock');
    const visited = new Set<number | undefined>();
    for (let presses = 0; presses < 10; presses++) {
      timeline.selector.step('child');
      await settle();
      visited.add(timeline.state.selection?.track);
    }
    expect([...visited]).toEqual(timeline.layout.rowsBetween(0, Infinity).map(({ track }) => track));
  });

  test('showing a hidden zone expands what hides it and pans to it', async () => {
    const { timeline } = await openTimeline('renderer');
    timeline.scroller.setCollapsed([groupKey('gpu'), trackKey(0), groupKey('cpu')]);
    timeline.selector.show({ track: 0, zone: 1 });
    await settle();
    expect(timeline.state.collapsed).toEqual([groupKey('cpu')]);
    expect(contains(timeline.state.view, timeline.state.selection!)).toBe(true);
  });

  test('F centres, F again fits, and Backspace retraces both', async () => {
    const { timeline, queries } = await openTimeline('renderer');
    const zone = queries.zone({ track: 0, zone: 100 });
    const before = timeline.state.view;
    timeline.camera.centreOrFit(zone);
    expect(middleOf(timeline.state.view)).toBeCloseTo(middleOf(zone));
    expect(spanOf(timeline.state.view)).toBeCloseTo(spanOf(before));
    timeline.camera.centreOrFit(zone);
    expect(spanOf(zone) / spanOf(timeline.state.view)).toBeCloseTo(0.8, 1);
    timeline.camera.goBack();
    timeline.camera.goBack();
    expect(timeline.state.view.startNs).toBeCloseTo(before.startNs);
  });
});

describe('a pane that grows', () => {
  async function selectLowZone() {
    const { timeline, trackNamed } = await openTimeline('stalls-lock');
    const zone = { track: trackNamed('asset loader 1'), zone: 0 };
    timeline.selector.show(zone);
    await settle();
    const top = rowTop(timeline.layout.laneOf(zone.track)!, 0);
    return { timeline, zone, offset: () => top - timeline.state.scrollTop };
  }

  test.each([150, 44])('leaves the selected zone in sight, in %i pixels', async (height) => {
    const { timeline, offset } = await selectLowZone();
    expect(offset()).toBeGreaterThan(height);
    timeline.scroller.resize(WIDTH, height);
    expect(offset()).toBeGreaterThanOrEqual(0);
    expect(offset()).toBeLessThanOrEqual(height - ROW_HEIGHT);
  });

  test('leaves a marked zone in sight', async () => {
    const { timeline, zone, offset } = await selectLowZone();
    timeline.selector.clear();
    timeline.selector.mark([zone], 'frame');
    await settle();
    timeline.scroller.resize(WIDTH, 100);
    expect(offset()).toBeLessThanOrEqual(100 - ROW_HEIGHT);
  });

  test('does not go back to a zone that the user has scrolled away from', async () => {
    const { timeline } = await selectLowZone();
    timeline.scroller.resize(WIDTH, 100);
    timeline.scroller.scrollTo(0);
    timeline.scroller.resize(WIDTH, 80);
    expect(timeline.state.scrollTop).toBe(0);
  });
});

test('a frame set that loads slowly does not replace one that was chosen later', async () => {
  const { timeline } = await openTimeline('renderer');
  const { queries } = timeline.host;
  const ask = queries.ask.bind(queries);
  vi.spyOn(queries, 'ask').mockImplementationOnce((name, params) => settle().then(() => ask(name, params)));
  await Promise.all([timeline.showFrameSet(0), timeline.showFrameSet(1)]);
  expect(timeline.state.frameSet).toBe(1);
});
