/** Reports zones whose times are negative, or far outside the rest of the capture. */

import { ZoneFlag, type Nanoseconds } from '../../protocol/capture';
import { revise } from '../model/revise';
import type { Trace, Track } from '../model/trace';
import type { Check } from './check';
import { gpuTracks, SECOND, usualDurations } from './measures';
import { faultOf, listed, sections } from './wording';

/** A timestamp counter takes longer than this to wrap, even one of 30 bits. */
const SHORTEST_WRAP_NS = SECOND;
const DAY_NS = 86_400 * SECOND;
const TIMES_USUAL = 100;

export const impossibleDuration: Check = {
  id: 'impossible-duration',

  run(trace, { blame }) {
    flagOverlong(trace);
    const impossible = blame.faultyZones();
    for (const track of trace.tracks.keys()) {
      for (const zone of blame.unexplained(track, ZoneFlag.impossible)) impossible.add(track, zone);
    }
    return faultOf(impossible, {
      severity: 'warning',
      message:
        `${sections(impossible)} on ${listed(impossible.trackNames)} cannot be right: a timestamp or a duration ` +
        'is negative, or far outside the rest of the capture.',
      cause:
        'A timestamp counter wrapped or was reset, a query was read before it was written or after it was used again, ' +
        'or the profiler wrote zero or the largest integer for a time that it did not get.',
      effect: 'They are marked, drawn near where they were recorded, and left out of the statistics.',
      advice:
        "Mask timestamps to the counter's valid bits and carry the overflow, and read a query only once it is available.",
    });
  },
};

/**
 * One real kernel can outlast the rest of the capture, so a zone is flagged only if it is also far over its usual
 * time.
 */
function flagOverlong(trace: Trace): void {
  const candidates = gpuTracks(trace).filter(([, track]) => track.endNs - track.startNs > SHORTEST_WRAP_NS);
  if (candidates.length === 0) return;
  const limitNs = Math.max(SHORTEST_WRAP_NS, lengthWithoutGpuEnds(trace));
  const overlong = candidates.map(([, track]) => ({ track, zones: overlongZones(trace, track, limitNs) }));
  if (overlong.every(({ zones }) => zones.length === 0)) return;
  revise(trace, () => {
    for (const { track, zones } of overlong)
      for (const zone of zones) track.zones.flags[zone] = ZoneFlag.impossible;
  });
}

function overlongZones(trace: Trace, track: Track, limitNs: Nanoseconds): number[] {
  const { start, end, site, flags, length } = track.zones;
  const usual = usualDurations(trace, track);
  const zones: number[] = [];
  for (let zone = 0; zone < length; zone++) {
    const durationNs = end[zone]! - start[zone]!;
    if (durationNs <= limitNs || flags[zone] !== 0) continue;
    if (durationNs > DAY_NS || durationNs > TIMES_USUAL * usual(site[zone]!)!.medianNs) zones.push(zone);
  }
  return zones;
}

/**
 * The capture's length without the GPU's end times, which are being judged. Open zones are left out too, since they
 * are drawn up to those ends.
 */
function lengthWithoutGpuEnds({ tracks, startNs }: Trace): Nanoseconds {
  let lastNs = startNs;
  for (const track of tracks) {
    const { start, end, flags, length } = track.zones;
    if (track.kind !== 'gpu' && track.suspects.length === 0) lastNs = Math.max(lastNs, track.endNs);
    else {
      const times = track.kind === 'gpu' ? start : end;
      for (let zone = 0; zone < length; zone++)
        if (flags[zone] === 0) lastNs = Math.max(lastNs, times[zone]!);
    }
  }
  return lastNs - startNs;
}
