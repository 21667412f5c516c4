import { expect, test } from 'vitest';
import { AS_RECORDED } from '../../server/protocol/findings';
import { readSaved } from '../../webview/saved-state';
import { openTimeline } from './open-timeline';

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
const { view, measured, paneHeight, collapsed, frameSet, selection } = FIRST_RELEASE;

test('the state of the first release opens whole', async () => {
  const { timeline } = await openTimeline('renderer', FIRST_RELEASE);
  expect(timeline.state).toMatchObject({ measured, paneHeight, collapsed, frameSet, selection });
  expect(timeline.state.view.startNs).toBeCloseTo(view.startNs);
  expect(timeline.state.view.endNs).toBeCloseTo(view.endNs);
  expect(timeline.layout.laneOf(0)?.collapsed).toBe(true);
});

test.each([
  [{ repairs: ['clock-skew'] }, { collapsed, frameSet }],
  [{ frameZone: 'tick' }, { collapsed, frameSet: undefined }],
  [{ gpuTracks: ['.*'] }, { collapsed: [], frameSet: undefined }],
])('under %j the view stays, and no index that may have changed', async (change, expected) => {
  const { overview } = (await openTimeline('renderer')).timeline;
  const moved = { ...overview, endNs: overview.endNs + 1 };
  expect(readSaved(FIRST_RELEASE, moved, { ...AS_RECORDED, ...change })).toMatchObject({
    view,
    paneHeight,
    selection: undefined,
    ...expected,
  });
});

test('under the same interpretation all stays, unless the file is another', async () => {
  const { overview } = (await openTimeline('renderer')).timeline;
  const saved = { ...FIRST_RELEASE, interpretation: { gpuTracks: ['^a$'], repairs: [] } };
  const interpretation = { repairs: [], frameZone: undefined, gpuTracks: ['^a$'] };
  expect(readSaved(saved, overview, interpretation)).toEqual(saved);
  expect(readSaved(saved, { ...overview, endNs: 1 }, interpretation)).toBeUndefined();
});
