/** The measurements behind a comparison or a budget, for groups of sites that count as one zone. */

import type { Nanoseconds } from '../../../protocol/capture';
import { FrameFinder, leadingFrameSet } from '../../frames/frame-sets';
import { frameTimeOf } from '../../frames/membership';
import { NONE, type Trace, type Track, ZERO_NS } from '../../model/trace';

/** A sum for each frame that has anything. */
class FrameSums {
  private readonly byFrame = new Map<number, Nanoseconds>();
  /** Sections mostly come frame by frame, so the latest frame's are added up apart, which is quicker. */
  private frame = NONE;
  private frameNs = ZERO_NS;

  add(frame: number, durationNs: Nanoseconds): void {
    if (frame !== this.frame) this.moveTo(frame);
    this.frameNs += durationNs;
  }

  perFrame(): Nanoseconds[] {
    this.moveTo(NONE);
    return [...this.byFrame.values()];
  }

  private moveTo(frame: number): void {
    if (this.frame !== NONE) this.byFrame.set(this.frame, this.frameNs);
    this.frame = frame;
    this.frameNs = this.byFrame.get(frame) ?? 0;
  }
}

export class Samples {
  /** The duration of each trustworthy section. */
  readonly sections: Nanoseconds[] = [];
  /** In the frames of the leading set. A section inside another adds nothing. */
  readonly time = new FrameSums();
  /** Like `time` but without waits, if they were given. */
  readonly work = new FrameSums();
  /** The last track on which the zone runs. */
  track = NONE;
  excluded = 0;
  /** While a track is read: the outermost of its sections that are open, or NONE. */
  outermost = NONE;
}

/** How much of one section of a track is work. */
export type WorkOf = (zone: number) => Nanoseconds;

/** Gives each site's sections to the samples that `bySite` has for it, if any. Sites may share their samples. */
export function collectSamples(
  trace: Trace,
  bySite: (Samples | undefined)[],
  workOn?: (track: number) => WorkOf,
): void {
  const frameSet = leadingFrameSet(trace);
  const finder = frameSet && new FrameFinder(frameSet.frames);
  trace.tracks.forEach((track, index) => collectTrack(track, index, bySite, finder, workOn?.(index)));
}

function collectTrack(
  track: Track,
  index: number,
  bySite: (Samples | undefined)[],
  finder?: FrameFinder,
  workOf?: WorkOf,
): void {
  const { start, end, site, parent, flags, length } = track.zones;
  let innermost = NONE;
  function leaveUpTo(ancestor: number): void {
    for (; innermost > ancestor; innermost = parent[innermost]!) {
      const samples = bySite[site[innermost]!];
      if (samples?.outermost === innermost) samples.outermost = NONE;
    }
  }

  for (let zone = 0; zone < length; zone++) {
    leaveUpTo(parent[zone]!);
    innermost = zone;
    const samples = bySite[site[zone]!];
    if (!samples) continue;
    if (flags[zone] !== 0) {
      samples.excluded++;
      continue;
    }
    const durationNs = end[zone]! - start[zone]!;
    samples.sections.push(durationNs);
    if (samples.outermost !== NONE) continue;
    samples.outermost = zone;
    samples.track = index;
    const frame = finder?.at(frameTimeOf(track, zone)) ?? NONE;
    if (frame === NONE) continue;
    samples.time.add(frame, durationNs);
    if (workOf) samples.work.add(frame, workOf(zone));
  }
  leaveUpTo(NONE);
}
