import type { ZoneRef } from '../../protocol/capture';
import type { Trace } from '../model/trace';

/** A finding lists at most this many zones, since the timeline could not usefully mark more. */
const MOST_KEPT = 500;

/** Remembers which zones a finding has already reported, so that one fault gives one finding. */
export class Blame {
  private readonly blamed: (Uint8Array | undefined)[] = [];

  constructor(private readonly trace: Trace) {}

  has(track: number, zone: number): boolean {
    return this.blamed[track]?.[zone] === 1;
  }

  add(track: number, zone: number): void {
    (this.blamed[track] ??= new Uint8Array(this.trace.tracks[track]!.zones.length))[zone] = 1;
  }

  /** The zones of a track that have this `ZoneFlag`, and that no finding has reported yet. */
  unexplained(track: number, flag: number): Uint32Array {
    const { suspects, zones } = this.trace.tracks[track]!;
    return suspects.zone.filter((zone) => zones.flags[zone] === flag && !this.has(track, zone));
  } /** Starts an empty set of zones for one finding. */
  faultyZones(): FaultyZones {
    return new FaultyZones(this.trace, this);
  }
}

/** The zones of one finding. A zone that an earlier finding has reported is left out. */
export class FaultyZones {
  count = 0;
  readonly zones: ZoneRef[] = [];

  constructor(
    private readonly trace: Trace,
    private readonly blame: Blame,
  ) {}

  add(track: number, zone: number): void {
    if (this.blame.has(track, zone)) return;
    this.blame.add(track, zone);
    if (this.count++ < MOST_KEPT) this.zones.push({ track, zone });
  }

  get zoneNames(): string[] {
    const { sites, tracks } = this.trace;
    return this.zones.map(({ track, zone }) => sites[tracks[track]!.zones.site[zone]!]!.name);
  }

  get trackNames(): string[] {
    return this.zones.map(({ track }) => this.trace.tracks[track]!.name);
  }
}
