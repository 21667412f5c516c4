import type { Nanoseconds, ZoneKind, ZoneSite, ZoneTotal } from '../../protocol/capture';
import { Budget } from './limits';
import { TableBuilder, type Schema } from './table';
import { CPU_SLICES, DETAILS, MESSAGES, STRAY_ENDS, THREAD_RUNS } from './trace';
import type {
  FrameSet,
  Lock,
  MemoryPool,
  Notes,
  Plot,
  StringId,
  Thread,
  Trace,
  Track,
  TrackHeading,
} from './trace';
import { TrackBuilder, type Tally } from './track-builder';

const KIND_ORDER: ZoneKind[] = ['gpu', 'cpu', 'async'];

/**
 * What every importer fills. A format whose zones come nested and in order uses `addTrack`. One that is a list of
 * events in any order fills an `EventLog`, which does that for it.
 */
export class TraceBuilder {
  format = '';
  program?: string;
  /** When recording stopped, if the file says so. */
  recordedUntilNs: Nanoseconds = 0;

  totals?: ZoneTotal[];
  lazyText?: Trace['lazyText'];
  sampling?: Trace['sampling'];

  readonly notes: Notes = { skipped: new Map(), remarks: [], shiftedFrames: [] };
  readonly strayEnds: TableBuilder<typeof STRAY_ENDS>;
  readonly strings = [''];
  readonly details: TableBuilder<typeof DETAILS>;
  readonly messages: TableBuilder<typeof MESSAGES>;
  readonly threadRuns: TableBuilder<typeof THREAD_RUNS>;
  readonly cpuSlices: TableBuilder<typeof CPU_SLICES>;
  readonly frameSets: FrameSet[] = [];
  readonly plots: Plot[] = [];
  readonly locks: Lock[] = [];
  readonly memoryPools: MemoryPool[] = [];
  readonly sites: ZoneSite[] = [];
  readonly threads: Thread[] = [];
  readonly tracks: TrackBuilder[] = [];

  private readonly siteIds = new Map<string, number>();
  private readonly sources = new Map<string, Uint8Array>();
  private readonly tally: Tally = { zones: 0 };

  constructor(readonly budget = new Budget()) {
    this.details = this.table(DETAILS);
    this.details.addRow();
    this.strayEnds = this.table(STRAY_ENDS);
    this.messages = this.table(MESSAGES);
    this.threadRuns = this.table(THREAD_RUNS);
    this.cpuSlices = this.table(CPU_SLICES);
  }

  get zoneCount(): number {
    return this.tally.zones;
  }

  /** A new table that counts against this trace's memory. */
  table<S extends Schema>(schema: S): TableBuilder<S> {
    return new TableBuilder(schema, this.budget);
  }

  /** Counts content that the reader passes over. `what` is a plural noun, and no text from the file. */
  skip(what: string, count = 1): void {
    if (count > 0) this.notes.skipped.set(what, (this.notes.skipped.get(what) ?? 0) + count);
  }

  addString(text: string): StringId {
    this.budget.chargeObject(text);
    return this.strings.push(text) - 1;
  }

  /** The id of the site with this kind, role, name and location. The first to come gives the function and colour. */
  site(site: ZoneSite): number {
    const texts = [site.name, site.function ?? '', site.file ?? ''];
    for (const text of texts) this.budget.check('nameLength', text.length);
    const key = siteKey(site);
    let id = this.siteIds.get(key);
    if (id === undefined) {
      this.budget.chargeObject(key, ...texts);
      id = this.sites.push(site) - 1;
      this.siteIds.set(key, id);
    }
    return id;
  }

  addThread(thread: Thread): number {
    this.budget.check('nameLength', thread.name.length);
    this.budget.chargeObject(thread.id, thread.name);
    return this.threads.push(thread) - 1;
  }

  addTrack(heading: TrackHeading): TrackBuilder {
    this.budget.check('nameLength', heading.name.length);
    const track = new TrackBuilder(heading, this.budget, this.tally);
    this.tracks.push(track);
    return track;
  }

  addSource(path: string, content: Uint8Array): void {
    this.budget.chargeObject(path);
    this.budget.charge(content.length);
    this.sources.set(path, content);
  }

  /** Hands over some of the tracks so far, as they were added. For a reader that must arrange them anew. */
  takeTracks(isTaken: (heading: TrackHeading) => boolean): Track[] {
    const taken: Track[] = [];
    for (const track of this.tracks.splice(0))
      if (isTaken(track.heading)) taken.push(track.finish(this.recordedUntilNs));
      else this.tracks.push(track);
    for (const { zones } of taken) this.tally.zones -= zones.length;
    return taken;
  }

  /** Hands over all of them, and their sites. */
  takeZones(): Pick<Trace, 'tracks' | 'sites'> {
    const tracks = this.takeTracks(() => true);
    this.siteIds.clear();
    return { tracks, sites: this.sites.splice(0) };
  }

  finish(): Trace {
    const lastNs = this.tracks.reduce((last, track) => Math.max(last, track.latestNs), this.recordedUntilNs);
    const tracks = this.tracks.map((track) => track.finish(lastNs)).sort(byKindAndGroup);
    const { format, program, strings, sites, threads, frameSets, plots, locks, memoryPools, sources } = this;
    return {
      format,
      program,
      ...(extent(tracks, frameSets) ?? this.extentOfMoments() ?? { startNs: 0, endNs: lastNs }),
      strings,
      sites,
      details: this.details.finish(),
      lazyText: this.lazyText,
      tracks,
      threads,
      frameSets,
      messages: this.messages.finish(),
      plots,
      locks,
      memoryPools,
      threadRuns: this.threadRuns.finish(),
      cpuSlices: this.cpuSlices.finish(),
      sampling: this.sampling,
      sources,
      strayEnds: this.strayEnds.finish(),
      totals: this.totals,
      notes: this.notes,
    };
  }

  /** For a capture that has only counters and messages. */
  private extentOfMoments(): Pick<Trace, 'startNs' | 'endNs'> | undefined {
    let [startNs, endNs] = [Infinity, -Infinity];
    for (const { time } of [this.messages.finish(), ...this.plots.map(({ points }) => points)]) {
      startNs = Math.min(startNs, time[0] ?? Infinity);
      endNs = Math.max(endNs, time.at(-1) ?? -Infinity);
    }
    return startNs <= endNs ? { startNs, endNs } : undefined;
  }
}

export const siteKey = ({ kind, role, name, file, line }: ZoneSite): string =>
  JSON.stringify([kind, role, name, file, line]);

export function byKindAndGroup(a: Track, b: Track): number {
  return KIND_ORDER.indexOf(a.kind) - KIND_ORDER.indexOf(b.kind) || (a.group ?? 0) - (b.group ?? 0);
}

/** Leaves out start-up: before an on-demand connection it can be hours long. */
export function extent(tracks: Track[], frameSets: FrameSet[]): Pick<Trace, 'startNs' | 'endNs'> | undefined {
  let startNs = Infinity;
  let endNs = -Infinity;
  for (const track of tracks) {
    startNs = Math.min(startNs, track.startNs);
    endNs = Math.max(endNs, track.endNs);
  }
  for (const { frames } of frameSets) {
    if (!frames.partial.includes(0)) continue;
    startNs = Math.min(startNs, frames.start[frames.partial.indexOf(0)]!);
    endNs = Math.max(endNs, frames.end[frames.partial.lastIndexOf(0)]!);
  }
  return startNs <= endNs ? { startNs, endNs } : undefined;
}
