import type { TimeRange, ZoneRef } from '../../../protocol/capture';
import type { ZoneProfile } from '../../../protocol/statistics';
import type { FrameSet } from '../../model/trace';
import { histogramOf } from './histogram';
import { countOf, isInRange, type TrackSections } from './sections';
import { seriesByFrame, seriesBySection } from './zone-series';

/** The charts of the sections that the zone's row of the table counts. Their size does not grow with the capture. */
export function zoneCharts(
  all: TrackSections[],
  range: TimeRange,
  frameSet?: FrameSet,
): ZoneProfile['charts'] {
  const counted = all.map((onTrack) => trustworthyIn(range, onTrack)).filter(({ zones }) => zones.length > 0);
  if (counted.length === 0) return undefined;
  const histogram = histogramOf(durationsOf(counted), (index) => sectionAt(counted, index));
  const series = (frameSet && seriesByFrame(all, range, frameSet)) ?? seriesBySection(counted);
  return { longest: histogram.bins.at(-1)!.longest, histogram, series };
}

function trustworthyIn(range: TimeRange, sections: TrackSections): TrackSections {
  const { start, end, flags } = sections.track.zones;
  const zones = sections.zones.filter(
    (zone) => flags[zone] === 0 && isInRange(start[zone]!, end[zone]!, range),
  );
  return { ...sections, zones };
}

/** Track after track. */
function durationsOf(sections: TrackSections[]): Float64Array {
  const durations = new Float64Array(countOf(sections));
  let index = 0;
  for (const { track, zones } of sections) {
    const { start, end } = track.zones;
    for (const zone of zones) durations[index++] = end[zone]! - start[zone]!;
  }
  return durations;
}

function sectionAt(sections: TrackSections[], index: number): ZoneRef {
  let track = 0;
  while (index >= sections[track]!.zones.length) index -= sections[track++]!.zones.length;
  return { track: sections[track]!.trackId, zone: sections[track]!.zones[index]! };
}
