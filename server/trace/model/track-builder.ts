import { ZoneFlag, type Nanoseconds } from '../../protocol/capture';
import type { Budget } from './limits';
import { placeSuspects } from './place-suspects';
import { TableBuilder } from './table';
import { NONE, SUBMITS, SUSPECTS, ZERO_NS, ZONES, type Track, type TrackHeading, type Zones } from './trace';

/** Shared by all tracks of a trace. */
export interface Tally {
  zones: number;
}

/** Takes one track's zones as nested begins and ends, and flags those whose times cannot be true. */
export class TrackBuilder {
  /** Of the zones that can be believed. */
  latestNs: Nanoseconds = -Infinity;
  private earliestNs: Nanoseconds = Infinity;
  private hasSuspects = false;
  private isWellNested = true;
  /** Of the latest begin or end. */
  private nowNs = ZERO_NS;
  private readonly zones: TableBuilder<typeof ZONES>;
  private submits?: TableBuilder<typeof SUBMITS>;
  private readonly endThreads = new Map<number, number>();
  private innermost = NONE;
  private depth = 0;
  private deepest = 0;
  private expectedZones = 0;

  constructor(
    readonly heading: TrackHeading,
    private readonly budget: Budget,
    private readonly tally: Tally,
  ) {
    this.zones = new TableBuilder(ZONES, budget);
  }

  /** A hint, which may be wrong, but not more than the file can hold. */
  expect(zoneCount: number): void {
    this.expectedZones = zoneCount;
    this.zones.expect(zoneCount);
  }

  begin(site: number, start: Nanoseconds, detail = 0): void {
    if (++this.tally.zones > this.budget.limits.zones) this.budget.check('zones', this.tally.zones);
    if (++this.depth > this.deepest) this.budget.check('depth', ++this.deepest);
    const zone = this.zones.addRow();
    const columns = this.zones.columns;
    columns.start[zone] = start;
    columns.site[zone] = site;
    columns.parent[zone] = this.innermost;
    // Pages that are never written take no memory.
    if (detail !== 0) columns.detail[zone] = detail;
    this.innermost = zone;
    this.moveTo(start);
  }

  /** Gives the innermost zone a row of details. */
  setDetail(detail: number): void {
    this.zones.columns.detail[this.innermost] = detail;
  }

  /** The columns themselves, for a format that learns its sites only after its zones. */
  zonesSoFar(): Zones {
    return this.zones.finish();
  }

  /** Says when the CPU recorded the zone just begun. Call it for every zone of a track, or for none. */
  beginSubmit(time: Nanoseconds, thread: number): void {
    if (!this.submits) {
      this.submits = new TableBuilder(SUBMITS, this.budget);
      this.submits.expect(this.expectedZones);
    }
    const zone = this.submits.addRow();
    const columns = this.submits.columns;
    columns.start[zone] = time;
    columns.end[zone] = NaN;
    columns.thread[zone] = thread;
  }

  /** Says that the zone just begun ends on another thread. */
  noteEndThread(thread: number): void {
    this.endThreads.set(this.innermost, thread);
  }

  /** Call before `end`. */
  endSubmit(time: Nanoseconds): void {
    this.submits!.columns.end[this.innermost] = time;
  }

  /** Ends the innermost zone. NaN, here or as its start, is a timestamp that never arrived. */
  end(end: Nanoseconds): void {
    const start = this.zones.columns.start[this.innermost]!;
    if (start >= 0 && end >= start) {
      if (start < this.earliestNs) this.earliestNs = start;
      if (end > this.latestNs) this.latestNs = end;
      this.moveTo(end);
      this.close(end);
    } else {
      this.closeSuspect(end, start < 0 || end < 0 || end < start ? ZoneFlag.impossible : ZoneFlag.unresolved);
    }
  }

  /** Ends the innermost zone, which the file itself says cannot be trusted. */
  endFlagged(end: Nanoseconds, flag: number): void {
    const start = this.zones.columns.start[this.innermost]!;
    // A clamped zone is drawn at these times, so they must be in order.
    if (flag === ZoneFlag.clamped) this.closeSuspect(end >= start ? end : start, flag);
    else this.closeSuspect(flag === ZoneFlag.impossible ? end : NaN, flag);
  }

  /** Leaves the innermost zone, which the program never ended. */
  leaveOpen(): void {
    this.closeSuspect(NaN, ZoneFlag.open);
  }

  finish(captureEndNs: Nanoseconds): Track {
    while (this.innermost !== NONE) this.leaveOpen();
    const zones = this.zones.finish();
    const submits = this.submits?.finish();
    const suspects = this.hasSuspects
      ? placeSuspects(zones, submits, captureEndNs, this.budget)
      : new TableBuilder(SUSPECTS, this.budget).finish();
    const startNs = suspects.zone.reduce(
      (first, zone) => Math.min(first, zones.start[zone]!),
      this.earliestNs,
    );
    const endNs = suspects.zone.reduce((last, zone) => Math.max(last, zones.end[zone]!), this.latestNs);
    const { isWellNested, endThreads } = this;
    // Tracks of one shape share the code that is compiled for them.
    const { name, kind, detail, thread, process, isRecordingSpan, group, isInOrderStream } = this.heading;
    return {
      name,
      kind,
      detail,
      thread,
      process,
      isRecordingSpan,
      group,
      isInOrderStream,
      startNs,
      endNs,
      zones,
      isWellNested,
      submits,
      suspects,
      endThreads,
    };
  }

  private moveTo(time: Nanoseconds): void {
    if (!(time >= this.nowNs)) this.isWellNested = false;
    this.nowNs = time;
  }

  private closeSuspect(end: Nanoseconds, flags: number): void {
    this.zones.columns.flags[this.innermost] = flags;
    this.hasSuspects = true;
    if (flags !== ZoneFlag.open) this.isWellNested = false;
    this.close(end);
  }

  private close(end: Nanoseconds): void {
    const columns = this.zones.columns;
    columns.end[this.innermost] = end;
    this.innermost = columns.parent[this.innermost]!;
    this.depth--;
  }
}
