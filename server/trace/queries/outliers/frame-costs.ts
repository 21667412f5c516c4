import type { Nanoseconds, ZoneRef } from '../../../protocol/capture';
import { isGpuWork } from '../../model/gpu-work';
import { NONE, type FrameSet, type Trace } from '../../model/trace';
import { FrameFinder, frameTimes } from '../frames';
import { Groups } from '../groups';
import { selfTime } from '../self-time';
import { lengthOf, siteOf, spanAt, zonesDuring } from './spans';

/** One zone's self time in one frame, under whatever parents. */
export interface ZoneCost {
  selfNs: Nanoseconds;
  /** The section with the most self time, and that time. */
  section: ZoneRef;
  sectionSelfNs: Nanoseconds;
}

export interface FrameCost {
  /** By `FrameCosts.keyOf`. */
  zones: Map<number, ZoneCost>;
  /** What the frame's own thread spent outside any zone. */
  unzonedNs: Nanoseconds;
  gpuNs: Nanoseconds;
}

/** Enough for one slow frame's neighbours to serve the next. */
const MOST_KEPT_FRAMES = 64;

/** Where the time of a frame went, on its own thread and in the GPU work that it submitted. */
export class FrameCosts {
  private readonly keys: Uint32Array;
  /** Group n + 1 has the zones that frame n submitted. */
  private readonly gpuTracks: { track: number; byFrame: Groups }[];
  /** Room for a self time for each zone of the frame's thread. Unused pages take no memory. */
  private readonly selfTimes: Float64Array;
  private readonly kept = new Map<number, FrameCost>();

  constructor(
    private readonly trace: Trace,
    private readonly set: FrameSet,
    readonly ownTrack: number,
  ) {
    const finder = new FrameFinder(set.frames);
    this.keys = siteKeys(trace);
    this.selfTimes = new Float64Array(trace.tracks[ownTrack]?.zones.length ?? 0);
    this.gpuTracks = trace.tracks.flatMap((each, track) => {
      if (each.kind !== 'gpu') return [];
      const times = frameTimes(each);
      const groupOf = new Uint32Array(times.length).map((_, zone) => finder.at(times[zone]!) + 1);
      return [{ track, byFrame: Groups.of(groupOf, set.frames.length + 1) }];
    });
  }

  /** The same for all sections of one zone. */
  keyOf(section: ZoneRef): number {
    return this.keys[siteOf(this.trace, section)]!;
  }

  of(row: number): FrameCost {
    let cost = this.kept.get(row);
    if (cost) return cost;
    cost = { zones: new Map(), unzonedNs: 0, gpuNs: 0 };
    if (this.ownTrack !== NONE) this.addOwnThread(cost, row);
    this.addGpu(cost, row);
    if (this.kept.size === MOST_KEPT_FRAMES) this.kept.delete(this.kept.keys().next().value!);
    this.kept.set(row, cost);
    return cost;
  }

  /** The trustworthy zones that a frame submitted, for each GPU track. */
  gpuWorkOf(row: number): { track: number; zones: Uint32Array }[] {
    return this.gpuTracks.map(({ track, byFrame }) => {
      const { flags } = this.trace.tracks[track]!.zones;
      return { track, zones: byFrame.get(row + 1).filter((zone) => flags[zone] === 0) };
    });
  }

  /** A zone that reaches outside the frame counts for the part inside. */
  private addOwnThread(cost: FrameCost, row: number): void {
    const { selfTimes, ownTrack } = this;
    const { zones } = this.trace.tracks[ownTrack]!;
    const { start, end, parent, flags } = zones;
    const frame = spanAt(this.set.frames, row);
    const inFrame = zonesDuring(zones, frame);

    cost.unzonedNs = lengthOf(frame);
    for (const zone of inFrame) {
      const insideNs = Math.min(end[zone]!, frame.endNs) - Math.max(start[zone]!, frame.startNs);
      const above = parent[zone]!;
      selfTimes[zone] = insideNs;
      if (zone === inFrame[0] || above === NONE || flags[above] !== 0) cost.unzonedNs -= insideNs;
      else selfTimes[above]! -= insideNs;
    }
    for (const zone of inFrame) this.add(cost, { track: ownTrack, zone }, selfTimes[zone]!);
  }

  private addGpu(cost: FrameCost, row: number): void {
    for (const { track, zones } of this.gpuWorkOf(row)) {
      for (const zone of zones) {
        if (!isGpuWork(this.trace, this.trace.tracks[track]!, zone)) continue;
        const selfNs = selfTime(this.trace.tracks[track]!.zones, zone);
        cost.gpuNs += selfNs;
        this.add(cost, { track, zone }, selfNs);
      }
    }
  }

  private add({ zones }: FrameCost, section: ZoneRef, selfNs: Nanoseconds): void {
    const key = this.keyOf(section);
    const known = zones.get(key);
    if (!known) {
      zones.set(key, { selfNs, section, sectionSelfNs: selfNs });
      return;
    }
    known.selfNs += selfNs;
    if (selfNs <= known.sectionSelfNs) return;
    known.section = section;
    known.sectionSelfNs = selfNs;
  }
}

/** Each site is a zone of its own, except that names used once, as `frame 12` is, go by their words alone. */
function siteKeys({ sites, tracks }: Trace): Uint32Array {
  const counts = new Uint32Array(sites.length);
  for (const { zones } of tracks)
    for (let zone = 0; zone < zones.length; zone++) counts[zones.site[zone]!]!++;
  const firstSites = new Map<string, number>();
  return Uint32Array.from(sites, ({ kind, name, file, line }, site) => {
    if (counts[site] !== 1) return site;
    const pattern = JSON.stringify([kind, name.replace(/\d+/g, '0'), file, line]);
    if (!firstSites.has(pattern)) firstSites.set(pattern, site);
    return firstSites.get(pattern)!;
  });
}
