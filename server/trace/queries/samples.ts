/** The measurements behind a comparison or a budget, for groups of sites that count as one zone. */

import type { Nanoseconds } from '../../protocol/capture';
import { NONE, type Trace, type Track } from '../model/trace';
import { FrameFinder, frameTimeOf, leadingFrameSet } from './frames';

export class Samples {
  /** The duration of each trustworthy section. */
  readonly sections: Nanoseconds[] = [];
  /** By row of the leading frame set, for the frames that have the zone. A section inside another adds nothing. */
  readonly frames = new Map<number, Nanoseconds>();
  excluded = 0;
}

/** Gives each site's sections to the samples that `bySite` has for it, if any. Sites may share their samples. */
export function collectSamples(trace: Trace, bySite: (Samples | undefined)[]): void {
  const frameSet = leadingFrameSet(trace);
  const finder = frameSet && new FrameFinder(frameSet.frames);
  for (const track of trace.tracks) collectTrack(track, bySite, finder);
}

function collectTrack(track: Track, bySite: (Samples | undefined)[], finder?: FrameFinder): void {
  const { start, end, site, parent, flags, length } = track.zones;
  const path: number[] = [];
  /** The outermost section on the path, of each zone that has one. */
  const outermost = new Map<Samples | undefined, number>();

  for (let zone = 0; zone < length; zone++) {
    while (path.length > 0 && path.at(-1) !== parent[zone]) {
      const left = path.pop()!;
      if (outermost.get(bySite[site[left]!]) === left) outermost.set(bySite[site[left]!], NONE);
    }
    path.push(zone);

    const samples = bySite[site[zone]!];
    if (!samples) continue;
    if (flags[zone] !== 0) {
      samples.excluded++;
      continue;
    }
    const durationNs = end[zone]! - start[zone]!;
    samples.sections.push(durationNs);
    if ((outermost.get(samples) ?? NONE) !== NONE) continue;
    outermost.set(samples, zone);
    const frame = finder?.at(frameTimeOf(track, zone)) ?? NONE;
    if (frame !== NONE) samples.frames.set(frame, (samples.frames.get(frame) ?? 0) + durationNs);
  }
}
