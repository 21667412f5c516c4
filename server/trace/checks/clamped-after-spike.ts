/**
 * After a long GPU frame, a lagging calibration places the next frames before its end. A viewer whose times
 * may not go backwards moves each such time up to that end: whole frames shrink to nothing, and the one behind
 * them loses its beginning.
 */

import { ZoneFlag, type Nanoseconds } from '../../protocol/capture';
import { revise } from '../model/revise';
import { firstIndex } from '../model/search';
import { NONE, type Trace, type Track } from '../model/trace';
import type { Blame } from './blame';
import { MOST_EXAMPLES, type Check, type Fault } from './check';
import { gpuTracks, subtreeEnd, usualDurations } from './measures';
import { counted, duration, faultOf, listed } from './wording';

/** A spike lasts at least this many times its zone's usual duration. */
const SPIKE_RATIO = 1.5;
/** A zone shorter than this can become empty by rounding alone. */
const LEAST_REAL_NS = 20_000;
/** If more than this share of frames follow the one before without a gap, the GPU is simply busy. */
const RARE_SHARE = 0.2;
const SHORTENED_RATIO = 0.95;

/**
 * The rows `[from, until)` that start exactly where the top-level zone `ahead` ends, and so may have been clamped to
 * it.
 */
interface GaplessRun {
  ahead: number;
  from: number;
  until: number;
}

export const clampedAfterSpike: Check = {
  id: 'clamped-after-spike',
  run: (trace, { blame }) => [...clampedFrames(trace, blame), ...shiftedFrames(trace, blame)],
};

function clampedFrames(trace: Trace, blame: Blame): Fault[] {
  const found = gpuTracks(trace).map(([index, track]) => ({
    index,
    track,
    // An export of ours says which zones were found to be clamped.
    zones: [...blame.unexplained(index, ZoneFlag.clamped), ...clampedZones(trace, track)],
  }));
  const clamped = blame.faultyZones();
  for (const { index, zones } of found) for (const zone of zones) clamped.add(index, zone);
  if (clamped.count === 0) return [];

  let [emptied, shortened] = [0, 0];
  revise(trace, () => {
    for (const { track, zones } of found) {
      const { start, end, site, parent, flags } = track.zones;
      const frameSites = new Set(site.filter((_, zone) => parent[zone] === NONE));
      for (const zone of zones) {
        flags[zone] = ZoneFlag.clamped;
        if (!frameSites.has(site[zone]!)) continue;
        if (start[zone] === end[zone]) emptied++;
        else shortened++;
        discountFrames(trace, start[zone]!, end[zone]!);
      }
    }
  });
  const losses = [
    emptied > 0 && `${counted(emptied, 'frame')} shrank to nothing`,
    shortened > 0 && `${counted(shortened, 'frame')} lost ${shortened === 1 ? 'its' : 'their'} beginning`,
  ];
  return faultOf(clamped, {
    severity: 'warning',
    message: `After a long frame on ${listed(clamped.trackNames)}, ${losses.filter(Boolean).join(' and ')}.`,
    cause:
      'The fault is not in your code. The calibration of the GPU clock lagged after the spike, and the tool that wrote ' +
      'this file moved every earlier time up to the end of the long frame, as Unreal Insights does up to 5.5.',
    effect:
      'These frames would make totals and minimums too low, so they are marked and left out of the statistics. ' +
      'Their true durations are not in this file.',
    advice: 'Open the original capture instead of its export: that keeps the durations.',
  });
}

function clampedZones(trace: Trace, track: Track): number[] {
  const { start, end, site, flags } = track.zones;
  const lengthOf = (zone: number): Nanoseconds => end[zone]! - start[zone]!;
  const { runs, rootCount } = gaplessRunsOf(track);
  const usual = usualDurations(trace, track);
  const usualNs = (zone: number): Nanoseconds => usual(site[zone]!)?.medianNs ?? 0;
  const takesTime = (zone: number): boolean => usual(site[zone]!)?.maxNs !== 0;
  const isGaplessRare = runs.length <= RARE_SHARE * rootCount;
  let zeroElsewhere: Set<number> | undefined;

  function isClamped({ ahead, from, until }: GaplessRun): boolean {
    const squeezed = rowsOf(from, until).filter((zone) => lengthOf(zone) === 0 && start[zone] === end[ahead]);
    const isNextFrame = site[from] === site[ahead] && until > from + 1;
    if (squeezed.length === 0 && !(isNextFrame && isGaplessRare)) return false;
    const isSpike = lengthOf(ahead) > SPIKE_RATIO * usualNs(ahead);
    if (squeezed.length === 0) return isSpike && lengthOf(from) < SHORTENED_RATIO * usualNs(from);

    // A pass that is at times skipped, or too quick to measure, is also empty where no frame ends.
    zeroElsewhere ??= sitesEmptyOutside(track, runs);
    const lost = squeezed.filter(
      (zone) => !zeroElsewhere!.has(site[zone]!) && (usual(site[zone]!)?.maxNs ?? 0) >= LEAST_REAL_NS,
    );
    const isOfAhead = (zone: number): boolean => site[zone] === site[ahead];
    if (lost.length > 1 && lost.some(isOfAhead)) return true;
    // One empty pass behind a long one is a pass that was skipped. The clamp reaches into the next frame.
    const reachesOn =
      lost.length > 1 || rowsOf(from, until).some((zone) => isOfAhead(zone) && start[zone] === end[ahead]);
    return isSpike && reachesOn && lost.some((zone) => usualNs(zone) >= LEAST_REAL_NS);
  }
  return runs
    .filter(isClamped)
    .flatMap(({ from, until }) => rowsOf(from, until))
    .filter((zone) => flags[zone] === 0 && takesTime(zone));
}

const rowsOf = (from: number, until: number): number[] =>
  Array.from({ length: until - from }, (_, at) => from + at);

/** Goes by time and not by nesting, since in a file without depths the empty frames are nested in the shortened one. */
function gaplessRunsOf(track: Track): { runs: GaplessRun[]; rootCount: number } {
  const { start, end, flags, length } = track.zones;
  const runs: GaplessRun[] = [];
  let rootCount = 0;
  let ahead = NONE;
  for (let root = 0, until; root < length; root = until, rootCount++) {
    until = subtreeEnd(track, root);
    if (ahead !== NONE && start[root] === end[ahead]) {
      if (runs.at(-1)?.ahead === ahead) runs.at(-1)!.until = until;
      else runs.push({ ahead, from: root, until });
    }
    if (flags[root] !== 0) ahead = NONE;
    else if (end[root]! > start[root]!) ahead = root;
  }
  return { runs, rootCount };
}

function sitesEmptyOutside({ zones }: Track, runs: GaplessRun[]): Set<number> {
  const { start, end, site, flags, length } = zones;
  const runStarts = new Set(runs.map(({ ahead }) => end[ahead]!));
  const sites = new Set<number>();
  for (let zone = 0; zone < length; zone++) {
    if (start[zone] === end[zone] && flags[zone] === 0 && !runStarts.has(start[zone]!))
      sites.add(site[zone]!);
  }
  return sites;
}

/** Where a clamped zone is itself a frame, that frame's time is false too, so it is marked as partial. */
function discountFrames({ frameSets }: Trace, startNs: Nanoseconds, endNs: Nanoseconds): void {
  for (const { frames } of frameSets) {
    const first = firstIndex(0, frames.length, (frame) => frames.start[frame]! >= startNs);
    for (let frame = first; frames.start[frame] === startNs; frame++) {
      if (frames.end[frame] === endNs) frames.partial[frame] = 1;
    }
  }
}

/** In an original capture, the importer has moved such frames without shortening them. */
function shiftedFrames(trace: Trace, blame: Blame): Fault[] {
  const frames = trace.notes.shiftedFrames;
  if (frames.length === 0) return [];
  const starts = new Set(frames.map(({ startNs }) => startNs));
  const shifted = blame.faultyZones();
  for (const [index, { zones }] of gpuTracks(trace)) {
    zones.parent.forEach((parent, zone) => {
      if (parent === NONE && starts.has(zones.start[zone]!)) shifted.add(index, zone);
    });
  }
  const mostNs = frames.reduce((most, { byNs }) => Math.max(most, byNs), 0);
  return [
    {
      severity: 'info',
      message:
        `The file places ${counted(frames.length, 'GPU frame')} before the end of the frame ahead. ` +
        `Each is shifted there, by at most ${duration(mostNs)}.`,
      cause:
        'The fault is not in your code. The calibration of the GPU clock lags after a long frame, or drifts.',
      effect:
        'Their durations are true and count in the statistics; only their starts are estimates. ' +
        'A viewer that clamps them shows them shortened or empty.',
      advice: 'Trust their durations, but not how they line up with the CPU.',
      count: frames.length,
      zones: shifted.zones,
      examples:
        shifted.count > 0 ? undefined : frames.slice(0, MOST_EXAMPLES).map(({ startNs }) => ({ startNs })),
    },
  ];
}
