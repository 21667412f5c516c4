/** The times that several checks compare a zone with. */

import { memoised } from '../../collections';
import type { Nanoseconds } from '../../protocol/capture';
import { frameStatistics, leadingFrameSet } from '../frames/frame-sets';
import { percentiles } from '../model/percentile';
import { firstIndex } from '../model/search';
import type { Trace, Track } from '../model/trace';
import { sectionsBySite } from '../queries/statistics/sections';

export const MILLISECOND = 1e6;
export const SECOND = 1e9;

/** The GPU tracks, each with its index in the trace. */
export const gpuTracks = ({ tracks }: Trace): [number, Track][] =>
  [...tracks.entries()].filter(([, { kind }]) => kind === 'gpu');

export function typicalFrameNs(trace: Trace): Nanoseconds | undefined {
  const set = leadingFrameSet(trace);
  return set && frameStatistics(set)?.medianNs;
}

/** Counts the frames that have begun by a time. Undefined if the capture has no frames. */
export function frameCounter(trace: Trace): ((time: Nanoseconds) => number) | undefined {
  const start = leadingFrameSet(trace)?.frames.start;
  return start && ((time) => firstIndex(0, start.length, (frame) => start[frame]! > time));
}

export interface Usual {
  count: number;
  minNs: Nanoseconds;
  medianNs: Nanoseconds;
  maxNs: Nanoseconds;
}

/** How long the trustworthy sections of a site take on a track. It costs nothing until it is first asked. */
export function usualDurations(trace: Trace, track: Track): (site: number) => Usual | undefined {
  let sections: ReturnType<typeof sectionsBySite> | undefined;
  const known = new Map<number, Usual | undefined>();
  const { start, end, flags } = track.zones;

  function measure(site: number): Usual | undefined {
    sections ??= sectionsBySite({ ...trace, tracks: [track] });
    const trusted = sections[site]![0]?.zones.filter((zone) => flags[zone] === 0);
    if (!trusted?.length) return undefined;
    const durations = new Float64Array(trusted).map((zone) => end[zone]! - start[zone]!);
    const [minNs, medianNs, maxNs] = percentiles(durations, [0, 50, 100]);
    return { count: trusted.length, minNs, medianNs, maxNs };
  }
  return (site) => memoised(known, site, () => measure(site));
}

/** The row after a zone's last descendant. */
export function subtreeEnd({ zones }: Track, zone: number): number {
  let row = zone + 1;
  while (row < zones.length && zones.parent[row]! >= zone) row++;
  return row;
}

/**
 * For a track whose zones are in order of start: finds the end of the trustworthy zones that a time lies
 * strictly within, or undefined if it lies in none.
 */
export function coverageOf({ zones }: Track): (time: Nanoseconds) => Nanoseconds | undefined {
  const { start, end, flags, length } = zones;
  const [starts, ends]: [number[], number[]] = [[], []];
  for (let zone = 0; zone < length; zone++) {
    if (flags[zone] !== 0 || end[zone]! <= (ends.at(-1) ?? -Infinity)) continue;
    starts.push(start[zone]!);
    ends.push(end[zone]!);
  }
  return (time) => {
    const until = ends[firstIndex(0, starts.length, (at) => starts[at]! >= time) - 1];
    return until !== undefined && until > time ? until : undefined;
  };
}
