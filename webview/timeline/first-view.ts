import { greatest, max, min } from 'd3';
import type { CaptureOverview } from '../../server/protocol/capture';
import type { QueryClient } from '../../server/protocol/query-client';
import { extentOf, type Frame } from './frames';
import type { RowSpan } from './layout';
import { pad, spanOf, type TimeRange } from './time-range';

/** So few frames are shown all together. */
const FEW_FRAMES = 8;
/** The first frames are slow for reasons of their own, such as shaders that compile. */
const WARM_UP_SHARE = 0.1;
/** How much is shown on either side, as a share of the slowest frame or of everything. */
const CONTEXT = 0.35;
const MARGIN = 0.04;
const SEARCH_BUCKETS = 512;

/** The slowest frame after the warm-up, with some of its neighbours on either side. */
export function viewOfFrames(frames: Frame[]): TimeRange {
  if (frames.length <= FEW_FRAMES) return pad(extentOf(frames), MARGIN);
  const slowest = greatest(frames.slice(Math.ceil(frames.length * WARM_UP_SHARE)), spanOf)!;
  return pad(slowest, CONTEXT);
}

/** For a capture without frames: the time in which `tracks` have zones. */
export async function viewOfZones(
  queries: Pick<QueryClient, 'ask'>,
  overview: CaptureOverview,
  tracks: RowSpan[],
): Promise<TimeRange> {
  const { startNs, endNs } = overview;
  const bucketNs = Math.max(Math.ceil(spanOf(overview) / SEARCH_BUCKETS), 1);
  const { rows } = await queries.ask('viewport', { startNs, endNs, bucketNs, tracks });
  const used = {
    startNs: min(rows, (row) => row.start[0]) ?? startNs,
    endNs: max(rows, (row) => row.end.at(-1)) ?? endNs,
  };
  return pad(used, MARGIN);
}
