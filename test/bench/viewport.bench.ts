import { serialize } from 'node:v8';
import type { TimeRange, ViewportRequest } from '../../server/protocol/capture';
import { openCapture } from '../../server/trace/importers/open-capture';
import type { Trace } from '../../server/trace/model/trace';
import { withinFrames } from '../../server/trace/queries/comparison/frame-range';
import { TimelineAnswers } from '../../server/trace/queries/timeline/timeline-answers';
import { Layout } from '../../webview/timeline/layout';
import { around, spanOf, TimeScale } from '../../webview/timeline/time-range';
import { requestFor } from '../../webview/timeline/viewport-loader';
import { hasSharedData, sharedData } from '../shared-data';
import { type Benchmark, type Contest, measure } from './benchmark';

/** Of the zones' canvas in a window of 1920 × 1080. */
const SCREEN = { width: 1660, height: 700 };
const MOST_REPLY_BYTES = 200_000;
const ZOOM_STEP = 2 ** (1 / 4);
const SHORTEST_SPAN_NS = 10_000;
const PLACES = 5;

function viewerOf(trace: Trace) {
  const queries = new TimelineAnswers(trace);
  Array.from(queries.prepare());
  const overview = queries.overview();
  const layout = new Layout(overview, []);

  /** What the page asks for when it shows this span of time, at several places in a range. */
  const requestsAt = (spanNs: number, within: TimeRange) =>
    Array.from({ length: PLACES }, (_, place) => {
      const middleNs = within.startNs + spanNs / 2 + ((spanOf(within) - spanNs) * (place + 1)) / (PLACES + 1);
      const scale = new TimeScale(around(middleNs, spanNs), SCREEN.width);
      return requestFor({ scale, layout, scrollTop: 0, height: SCREEN.height });
    });

  const replyBytes: number[] = [];
  /** Up to replies that are ready to send. */
  function answer(requests: ViewportRequest[]) {
    const start = performance.now();
    for (const request of requests) replyBytes.push(serialize(queries.packedViewport(request)).length);
    return { ms: (performance.now() - start) / requests.length };
  }
  return { whole: overview, requestsAt, answer, replyBytes };
}

type Viewer = ReturnType<typeof viewerOf>;

/** Both show the same windows. Where the smaller is too short, its span is halved until it fits, which leaves as many buckets. */
function contestAt(spanNs: number, large: Viewer, small: Viewer): Contest {
  const halvings = Math.max(0, Math.ceil(Math.log2(spanNs / spanOf(small.whole))));
  const ofSmall = small.requestsAt(spanNs / 2 ** halvings, small.whole);
  const ofLarge = large.requestsAt(spanNs, halvings > 0 ? large.whole : small.whole);
  return { product: () => large.answer(ofLarge), peer: () => small.answer(ofSmall) };
}

/** Finds the zoom at which the large capture does worst, to be measured again. */
const againstMillion = (
  name: string,
  peer: string,
  million: (large: Trace) => Trace | Promise<Trace>,
): Benchmark => ({
  name,
  peer,
  must: { time: 2 },
  goal: { time: 1.2 },
  rounds: 21,

  async prepare() {
    if (!hasSharedData) return { missing: 'it needs the large captures of GPU_ZONES_DATA' };
    const trace = await openCapture(sharedData('traces/tracy/large-10m-0.14.0.tracy'));
    const [large, small] = [trace, await million(trace)].map(viewerOf);
    let worst = { spanNs: 0, ratio: 0 };
    for (let spanNs = spanOf(large.whole); spanNs > SHORTEST_SPAN_NS; spanNs /= ZOOM_STEP) {
      const { product, peer } = await measure(contestAt(spanNs, large, small), 5);
      if (product.ms / peer.ms > worst.ratio) worst = { spanNs, ratio: product.ms / peer.ms };
    }
    const bytes = Math.max(...large.replyBytes);
    const zoom = `1/${(spanOf(large.whole) / worst.spanNs).toFixed(1)}`;
    const remark = `the worst zoom shows ${zoom} of the capture. The largest reply is ${Math.round(bytes / 1000)} KB, and must be under ${MOST_REPLY_BYTES / 1000}.`;
    return {
      ...contestAt(worst.spanNs, large, small),
      finish: async () => ({ remark, met: bytes < MOST_REPLY_BYTES }),
    };
  },
});

export const benchmarks = [
  againstMillion('viewport', 'the same on large-1m', () =>
    openCapture(sharedData('traces/tracy/large-1m-0.14.0.tracy')),
  ),

  // Here the same windows hold the same zones, and lie far from the capture's start.
  againstMillion('viewport-own-tenth', 'the same on a tenth from its middle', (trace) => {
    const tenth = Math.floor(trace.frameSets[0].frames.length / 10);
    return withinFrames(trace, { first: 5 * tenth, last: 6 * tenth });
  }),
];
