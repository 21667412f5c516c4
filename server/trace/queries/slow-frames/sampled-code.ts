/** Which functions ran in a zone's self time, by the call stacks that were sampled in it. */

import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { memoised } from '../../../collections';
import type { TimeRange, ZoneRef } from '../../../protocol/capture';
import type { SampledCode, SampledCodeQueries, SampledFunction } from '../../../protocol/sampled-code';
import type { ZoneOrigin } from '../../../protocol/source-link';
import { siteOf, spanOf } from '../../frames/spans';
import { firstIndex } from '../../model/search';
import { NONE, type Sampling, type Trace, type Track } from '../../model/trace';

const MOST_FUNCTIONS = 50;

/** By place, how many samples it has. */
type Tally = Map<number, number>;

export class SampledCodeAnswers implements SampledCodeQueries {
  constructor(private readonly trace: Trace) {}

  sampledCode(section: ZoneRef): ReturnType<SampledCodeQueries['sampledCode']> {
    const { trace } = this;
    const { sampling, tracks } = trace;
    if (!sampling || tracks[section.track]?.zones.site[section.zone] === undefined) return null;
    const site = siteOf(trace, section);
    const own: Tally = new Map();
    const all: Tally = new Map();
    count(own, sampling, tracks[section.track]!, (zone) => zone === section.zone, spanOf(trace, section));
    for (const track of tracks) count(all, sampling, track, isSectionOf(site, track));
    return own.size + all.size === 0
      ? null
      : { section: describe(own, sampling), all: describe(all, sampling) };
  }

  sampledOrigin(place: number): ZoneOrigin {
    const { sampling, sources } = this.trace;
    const found = sampling?.places[place];
    if (!found) throw new RangeError(`No function was sampled at place ${place}.`);
    const { function: name, file, line } = found;
    const source = file === undefined ? undefined : sources.get(file);
    const embeddedSource = source && legacyHookDecode(source);
    return { name, kind: 'cpu', function: name, file, line, isStatement: true, embeddedSource };
  }
}

/** For all sections of this one's zone, on its thread, in a span. */
export function sampledCodeIn(trace: Trace, section: ZoneRef, span: TimeRange): SampledCode | undefined {
  const { sampling } = trace;
  if (!sampling) return undefined;
  const [track, tally] = [trace.tracks[section.track]!, new Map<number, number>()];
  count(tally, sampling, track, isSectionOf(siteOf(trace, section), track), span);
  return describe(tally, sampling);
}

const isSectionOf =
  (site: number, { zones }: Track) =>
  (zone: number): boolean =>
    zones.site[zone] === site && zones.flags[zone] === 0;

function count(
  tally: Tally,
  { threads }: Sampling,
  track: Track,
  isWanted: (zone: number) => boolean,
  { startNs, endNs }: TimeRange = track,
): void {
  const samples = track.kind === 'cpu' ? threads.get(track.thread ?? NONE) : undefined;
  if (!samples) return;
  const { time, place, length } = samples;
  const zones = innermostZones(track, time);
  const first = firstIndex(0, length, (sample) => time[sample]! >= startNs);
  for (let sample = first; sample < length && time[sample]! < endNs; sample++)
    if (zones[sample] !== NONE && isWanted(zones[sample]!))
      tally.set(place[sample]!, (tally.get(place[sample]!) ?? 0) + 1);
}

const known = new WeakMap<Track, Int32Array>();

/** For each sample, the zone in whose self time it lies, or NONE. */
function innermostZones(track: Track, times: Float64Array): Int32Array {
  if (known.has(track)) return known.get(track)!;
  const { start, end, parent, length } = track.zones;
  const zones = new Int32Array(times.length);
  for (let sample = 0, next = 0, zone = NONE; sample < times.length; sample++) {
    while (next < length && start[next]! <= times[sample]!) zone = next++;
    while (zone !== NONE && end[zone]! <= times[sample]!) zone = parent[zone]!;
    zones[sample] = zone;
  }
  known.set(track, zones);
  return zones;
}

/** The lines of one function are one row, for each function that they call. */
function describe(tally: Tally, { places, periodNs }: Sampling): SampledCode {
  const rows = new Map<string, { place: number; count: number }>();
  let sampleCount = 0;
  for (const [place, count] of [...tally].sort((a, b) => b[1] - a[1] || a[0] - b[0])) {
    const { function: name, file, callee } = places[place]!;
    const key = JSON.stringify([name, file, callee]);
    memoised(rows, key, () => ({ place, count: 0 })).count += count;
    sampleCount += count;
  }
  const functions = [...rows.values()]
    .sort((a, b) => b.count - a.count)
    .slice(0, MOST_FUNCTIONS)
    .map(({ place, count }): SampledFunction => ({ ...places[place]!, share: count / sampleCount, place }));
  return { sampleCount, sampledNs: sampleCount * periodNs, functions };
}
