import { greatest, max, min } from 'd3';
import type { TimeRange, TrackInfo } from '../../server/protocol/capture';
import { extentOf, type Frame } from './frames';
import { overlaps, pad, spanOf } from './time-range';

/** A capture with no more frames than this opens with all of them in view. */
const FEW_FRAMES = 8;
/** The first frames are slow for reasons of their own, such as shaders that compile. */
const WARM_UP_SHARE = 0.1;
/** How much is shown on either side, as a share of the slowest frame or of everything. */
const CONTEXT = 0.35;
const MARGIN = 0.04;

/** The slowest frame after the warm-up, between its neighbours. Without frames, the time that has zones, if any. */
export function firstView(frames: Frame[], tracks: TrackInfo[]): TimeRange | undefined {
  if (frames.length > FEW_FRAMES) {
    return pad(greatest(frames.slice(Math.ceil(frames.length * WARM_UP_SHARE)), spanOf)!, CONTEXT);
  }
  if (frames.length > 0) return pad(extentOf(frames), MARGIN);
  // A track whose clock is far off, or an operation from long before, would leave all others as one sliver.
  const busiest = greatest(tracks, (track) => track.zoneCount);
  const used = tracks.filter(
    (track) =>
      track.zoneCount > 0 &&
      (track.kind !== 'async' || busiest!.kind === 'async') &&
      overlaps(track, pad(busiest!, 1)),
  );
  const startNs = min(used, (track) => track.startNs);
  if (startNs === undefined) return undefined;
  return pad({ startNs, endNs: max(used, (track) => track.endNs) ?? startNs }, MARGIN);
}
