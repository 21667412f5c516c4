/** One zone's time along the capture. Where several values share a bar it is the greatest, so no spike is lost. */

import type { TimeRange } from '../../../protocol/capture';
import type { SeriesBar, ZoneSeries } from '../../../protocol/statistics';
import { FrameFinder } from '../../frames/frame-sets';
import { frameTimeOf } from '../../frames/membership';
import { NONE, type FrameSet } from '../../model/trace';
import { ALL_TIME, isInRange, type TrackSections } from './sections';

export const MOST_BARS = 120;

/** Over the frames to which its sections in the range belong, each taken whole. Undefined without any. */
export function seriesByFrame(
  sections: TrackSections[],
  range: TimeRange,
  set: FrameSet,
): ZoneSeries | undefined {
  const { isMet, counts, totals, longestTrack, longestZone } = sumByFrame(sections, range, set);
  if (!isMet.includes(1)) return undefined;
  // All frames of a whole capture, so that the charts of its zones can be compared.
  const { partial } = set.frames;
  const first = range === ALL_TIME ? partial.indexOf(0) : isMet.indexOf(1);
  const last = range === ALL_TIME ? partial.lastIndexOf(0) : isMet.lastIndexOf(1);
  const frameCount = last - first + 1;
  const framesPerBar = Math.ceil(frameCount / MOST_BARS);

  const bars = new Map<number, SeriesBar>();
  for (let frame = first; frame <= last; frame++) {
    const slot = Math.floor((frame - first) / framesPerBar);
    const ns = totals[frame]!;
    if (!isMet[frame] || ns <= (bars.get(slot)?.ns ?? -1)) continue;
    const zone = { track: longestTrack[frame]!, zone: longestZone[frame]! };
    bars.set(slot, { slot, ns, sections: counts[frame]!, zone, at: set.firstNumber + frame });
  }
  return {
    by: 'frame',
    first: set.firstNumber + first,
    last: set.firstNumber + last,
    slots: Math.ceil(frameCount / framesPerBar),
    bars: [...bars.values()],
  };
}

/** From the first one's start to the last one's. It needs at least one. */
export function seriesBySection(sections: TrackSections[]): ZoneSeries {
  let first = Infinity;
  let last = -Infinity;
  for (const { track, zones } of sections) {
    for (const zone of zones) {
      first = Math.min(first, track.zones.start[zone]!);
      last = Math.max(last, track.zones.start[zone]!);
    }
  }
  const slotsPerNs = (MOST_BARS - 1) / (last - first || 1);

  const bars = new Map<number, SeriesBar>();
  for (const { track, trackId, zones } of sections) {
    for (const zone of zones) {
      const at = track.zones.start[zone]!;
      const ns = track.zones.end[zone]! - at;
      const slot = Math.round((at - first) * slotsPerNs);
      if (ns <= (bars.get(slot)?.ns ?? -1)) continue;
      bars.set(slot, { slot, ns, sections: 1, zone: { track: trackId, zone }, at });
    }
  }
  const inOrder = [...bars.values()].sort((a, b) => a.slot - b.slot);
  return { by: 'section', first, last, slots: MOST_BARS, bars: inOrder };
}

/** Columns by frame. */
interface FrameSums {
  /** 1 where one of the frame's sections is in the range. */
  isMet: Uint8Array;
  counts: Uint32Array;
  totals: Float64Array;
  longestTrack: Uint32Array;
  longestZone: Uint32Array;
}

function sumByFrame(sections: TrackSections[], range: TimeRange, { frames }: FrameSet): FrameSums {
  const finder = new FrameFinder(frames);
  const isMet = new Uint8Array(frames.length);
  const counts = new Uint32Array(frames.length);
  const totals = new Float64Array(frames.length);
  const longestNs = new Float64Array(frames.length).fill(-1);
  const longestTrack = new Uint32Array(frames.length);
  const longestZone = new Uint32Array(frames.length);
  for (const { track, trackId, zones } of sections) {
    const { start, end, flags } = track.zones;
    for (const zone of zones) {
      const frame = flags[zone] === 0 ? finder.at(frameTimeOf(track, zone)) : NONE;
      if (frame === NONE) continue;
      const durationNs = end[zone]! - start[zone]!;
      if (isInRange(start[zone]!, end[zone]!, range)) isMet[frame] = 1;
      counts[frame]!++;
      totals[frame]! += durationNs;
      if (durationNs <= longestNs[frame]!) continue;
      longestNs[frame] = durationNs;
      longestTrack[frame] = trackId;
      longestZone[frame] = zone;
    }
  }
  return { isMet, counts, totals, longestTrack, longestZone };
}
