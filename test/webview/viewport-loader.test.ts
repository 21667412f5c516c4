import { expect, test } from 'vitest';
import type { TrackInfo, ViewportRequest } from '../../server/protocol/capture';
import { type Query, QueryClient } from '../../server/protocol/queries';
import { Layout } from '../../webview/timeline/layout';
import { contains, TimeScale } from '../../webview/timeline/time-range';
import { ViewportLoader } from '../../webview/timeline/viewport-loader';
import { settle } from './open-timeline';

const deepTrack: TrackInfo = {
  name: 'deep',
  kind: 'cpu',
  rowCount: 5000,
  zoneCount: 5000,
  startNs: 0,
  endNs: 1e10,
};
const layout = new Layout({ tracks: Array(300).fill(deepTrack), channels: [] }, []);

function createLoader() {
  const sent: Query[] = [];
  const queries = new QueryClient((query) => sent.push(query));
  const loader = new ViewportLoader(queries, () => {});
  return {
    queries,
    requests: () => sent.map((query) => query.params as ViewportRequest),
    show(startNs: number, { spanNs = 1e6, scrollTop = 0 } = {}) {
      const scale = new TimeScale({ startNs, endNs: startNs + spanNs }, 1000);
      return loader.show({ scale, layout, scrollTop, height: 600 });
    },
    async answer() {
      queries.receive({ type: 'answer', id: sent.at(-1)!.id, result: { rows: [] } });
      await settle();
    },
  };
}

test('asks for more than is visible, on a power-of-two grid', () => {
  const { show, requests } = createLoader();
  show(5e6);
  const [request] = requests();
  expect(request.bucketNs).toBe(2048);
  expect(request.startNs % 2048).toBe(0);
  expect(contains(request, { startNs: 4.7e6, endNs: 6.3e6 })).toBe(true);
});

test('a short pan or scroll needs nothing new, and a zoom does', async () => {
  const { show, answer, requests } = createLoader();
  show(5e6);
  await answer();
  show(5.15e6, { scrollTop: 60 });
  expect(requests()).toHaveLength(1);
  show(5.3e6, { spanNs: 4e5 });
  expect(requests().map((request) => request.bucketNs)).toEqual([2048, 512]);
});

test('has one request out at a time, and skips to the newest view', async () => {
  const { show, answer, requests } = createLoader();
  for (const startNs of [1e7, 2e7, 3e7, 4e7]) show(startNs);
  expect(requests()).toHaveLength(1);
  await answer();
  await answer();
  expect(requests()).toHaveLength(2);
  expect(contains(requests()[1], { startNs: 4e7, endNs: 4.1e7 })).toBe(true);
});

test('of a million and a half rows, asks only for those near the screen', () => {
  const { show, requests } = createLoader();
  show(0, { scrollTop: layout.laneOf(200)!.top });
  expect(requests()[0].tracks).toEqual([
    { track: 199, firstRow: 4989, rowCount: 11 },
    { track: 200, firstRow: 0, rowCount: 41 },
  ]);
});

test('a refused request is reported once, and the next view is still asked for', async () => {
  const { show, queries, requests } = createLoader();
  const shown = show(0);
  queries.refuseAll('No.');
  await expect(shown).rejects.toThrow('No.');
  await show(0);
  expect(requests()).toHaveLength(1);
  show(9e9);
  expect(requests()).toHaveLength(2);
});
