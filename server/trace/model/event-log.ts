/**
 * For formats that are a list of events in any order. They are logged as they come, and become zones once
 * all are known: only then are tracks named, begins paired with ends, and the earliest time made zero.
 */

import type { Nanoseconds, ZoneKind, ZoneRole, ZoneSite } from '../../protocol/capture';
import { bindFlows, FLOW_POINTS, FlowRole } from './flows';
import { LoggedTrack } from './logged-track';
import { LostTimes } from './lost-times';
import { nestInto, nestingOrder } from './nest';
import { pairEvents } from './pair-events';
import { inOrderOf, type TableBuilder } from './table';
import { FRAMES, type FrameSet, NONE, type Plot, PLOT_POINTS, Severity, type TrackHeading } from './trace';
import type { TraceBuilder } from './trace-builder';

/** A zone's site, less the kind that its track will give it. */
export type Label = Omit<ZoneSite, 'kind' | 'color'> & { color?: number };

export type { LoggedTrack };

interface LoggedFrames extends Pick<FrameSet, 'name' | 'firstNumber' | 'missedDeadlines' | 'vsyncNs'> {
  frames: TableBuilder<typeof FRAMES>;
  /** The thread that does their work, where the file tells. */
  track?: LoggedTrack;
  /** The threads that then draw them. */
  later?: LoggedTrack[];
}

const MOMENTS = { time: Float64Array, text: Uint32Array, track: Int32Array, severity: Uint8Array };

export class EventLog {
  private readonly tracks: LoggedTrack[] = [];
  private readonly labels: Label[] = [];
  private readonly labelIds = new Map<string, number>();
  private readonly flowIds = new Map<string, number>();
  private readonly flags = new Map<number, number>();
  private readonly flowPoints: TableBuilder<typeof FLOW_POINTS>;
  private readonly moments: TableBuilder<typeof MOMENTS>;
  private readonly counters: { plot: Omit<Plot, 'points'>; points: TableBuilder<typeof PLOT_POINTS> }[] = [];
  private readonly frameSets: LoggedFrames[] = [];

  /** @param joinDetails Gives the detail of a zone whose begin and end may each have one. */
  constructor(
    private readonly builder: TraceBuilder,
    readonly joinDetails = (begin: number, end: number): number => joinTexts(builder, begin, end),
  ) {
    this.flowPoints = builder.table(FLOW_POINTS);
    this.moments = builder.table(MOMENTS);
  }

  /** A track that gets no zone is left out of the trace. */
  addTrack(heading: TrackHeading, process?: string): LoggedTrack {
    const track = new LoggedTrack(this.tracks.length, heading, process, this.builder);
    this.tracks.push(track);
    return track;
  }

  /** Equal labels get one id. A hot loop does well to remember the ids of its own. */
  label(label: Label): number {
    const { name, role, file, line } = label;
    const key = file === undefined && role === undefined ? name : [name, role, file, line].join('\0');
    let id = this.labelIds.get(key);
    if (id === undefined) {
      this.builder.budget.check('nameLength', name.length);
      this.builder.budget.chargeObject(key);
      this.labelIds.set(key, (id = this.labels.push(label) - 1));
    }
    return id;
  }

  nameOf(label: number): string {
    return this.labels[label]!.name;
  }

  /** The label that differs from this one only in its role. */
  withRole(label: number, role: ZoneRole): number {
    return this.label({ ...this.labels[label]!, role });
  }

  /** Moves some events to a new track, with the flows that arrive as they start. */
  split(from: LoggedTrack, heading: TrackHeading, isMoved: (row: number) => boolean): LoggedTrack {
    const to = this.addTrack(heading, from.process);
    from.moveEvents(to, isMoved);
    const starts = new Set(to.events.finish().start);
    for (const start of from.events.finish().start) starts.delete(start);
    const { track, time, role, length } = this.flowPoints.finish();
    for (let point = 0; point < length; point++)
      if (track[point] === from.index && role[point] !== FlowRole.start && starts.has(time[point]!))
        track[point] = to.index;
    return to;
  }

  /** Gives a `ZoneFlag` to the zone that has this detail, whatever its times. */
  flag(detail: number, flag: number): void {
    this.flags.set(detail, flag);
  }

  /** An instant, which becomes a message. */
  instant(time: Nanoseconds, text: string, track?: LoggedTrack, severity: number = Severity.info): void {
    const row = this.moments.addRow();
    const { columns } = this.moments;
    columns.time[row] = time;
    columns.text[row] = this.builder.addString(text);
    columns.track[row] = track?.index ?? NONE;
    columns.severity[row] = severity;
  }

  /** Its points may come in any order, and `plot` may be changed until the log is finished. */
  addCounter(plot: Omit<Plot, 'points'>): TableBuilder<typeof PLOT_POINTS> {
    this.builder.budget.chargeObject(plot.name);
    const points = this.builder.table(PLOT_POINTS);
    this.counters.push({ plot, points });
    return points;
  }

  /** Returns the table for its frames, which go in order of start. */
  addFrameSet(set: Omit<LoggedFrames, 'frames'>): TableBuilder<typeof FRAMES> {
    const frames = this.builder.table(FRAMES);
    this.frameSets.push({ ...set, frames });
    return frames;
  }

  /**
   * Of the points with one id, each tells the zone at the next where its work came from.
   * @param id Any text. Or, for all flows of the log, numbers that count up from 0.
   */
  flow(id: string | number, track: LoggedTrack, time: Nanoseconds, role: FlowRole): void {
    const point = this.flowPoints.addRow();
    const { columns } = this.flowPoints;
    columns.flow[point] = typeof id === 'number' ? id : this.flowNumber(id);
    columns.track[point] = track.index;
    columns.time[point] = time;
    columns.role[point] = role;
  }

  /**
   * Returns the logged time that has become zero.
   * @param clockZero The logged time that the file writes as 0, which may stand for no time.
   */
  finish(clockZero = NaN): Nanoseconds {
    const { builder, tracks, labels } = this;
    this.setAsideLostTimes(clockZero);
    const { earliest: origin, latest } = this.extent();
    builder.recordedUntilNs = Math.max(builder.recordedUntilNs, latest - origin);
    const threads = tracks.map(({ heading, index }) =>
      heading.kind === 'async'
        ? NONE
        : (heading.thread ??= builder.addThread({ id: heading.detail ?? String(index), name: heading.name })),
    );
    const events = tracks.map((track) => track.events.finish());
    const { strays, crossings } = pairEvents(
      events,
      tracks.map(({ process }) => process),
      labels,
      this.joinDetails,
    );
    const orders = events.map((each) => nestingOrder(each, labels));
    const flowPoints = this.flowPoints.finish();
    const causes = bindFlows(flowPoints, events, orders);
    const sitesOf = (kind: ZoneKind): Sites => new Sites(kind, labels, builder);
    const sites = { gpu: sitesOf('gpu'), cpu: sitesOf('cpu'), async: sitesOf('async') };

    for (const { heading, index, process, launches, isFlat } of tracks) {
      if (orders[index]!.length === 0) continue;
      if (process !== undefined) heading.process ??= { id: process, name: `Process ${process}` };
      const endThreads = new Map(
        [...(crossings.get(index) ?? [])].map(([row, endTrack]) => [row, threads[endTrack]!]),
      );
      nestInto(builder.addTrack(heading), events[index]!, orders[index]!, {
        origin,
        sites: sites[heading.kind],
        endThreads,
        causes: causes[index],
        launches: launches?.finish(),
        isFlat,
        flowPoints,
        threads,
        flags: this.flags,
      });
    }
    for (const { track, time, label } of strays)
      builder.strayEnds.push({
        time: time - origin,
        thread: threads[track]!,
        name: label === NONE ? 0 : builder.addString(labels[label]!.name),
      });
    this.finishTimes(origin, threads);
    return origin;
  }

  private flowNumber(id: string): number {
    if (!this.flowIds.has(id)) {
      this.builder.budget.chargeObject(id);
      this.flowIds.set(id, this.flowIds.size);
    }
    return this.flowIds.get(id)!;
  }

  private setAsideLostTimes(clockZero: Nanoseconds): void {
    const lost = new LostTimes(this.timeColumns(), clockZero);
    for (const track of this.tracks) lost.mark(track);
    for (const table of [this.moments, ...this.counters.map(({ points }) => points)]) {
      const { time } = table.columns;
      this.builder.skip(
        'events without a time',
        table.drop((row) => lost.has(time[row]!)),
      );
    }
    const { time, role, length } = this.flowPoints.finish();
    for (let point = 0; point < length; point++) if (lost.has(time[point]!)) role[point] = FlowRole.none;
    for (const { frames } of this.frameSets) {
      const { start, end } = frames.columns;
      frames.drop((row) => lost.has(start[row]!) || lost.has(end[row]!));
    }
  }

  private timeColumns(): Float64Array[] {
    return [
      ...this.tracks.map(({ events }) => events.finish().start),
      ...this.counters.map(({ points }) => points.finish().time),
      ...this.frameSets.map(({ frames }) => frames.finish().start),
      this.moments.finish().time,
    ];
  }

  private extent(): { earliest: Nanoseconds; latest: Nanoseconds } {
    let earliest = Infinity;
    let latest = -Infinity;
    for (const times of this.timeColumns())
      for (let row = 0; row < times.length; row++) {
        if (times[row]! < earliest) earliest = times[row]!;
        if (times[row]! > latest) latest = times[row]!;
      }
    return earliest <= latest ? { earliest, latest } : { earliest: 0, latest: 0 };
  }

  private finishTimes(origin: Nanoseconds, threads: number[]): void {
    const { builder } = this;
    const moments = this.moments.finish();
    const { messages } = builder;
    for (const moment of inOrderOf(moments.time)) {
      const row = messages.addRow();
      messages.columns.time[row] = moments.time[moment]! - origin;
      messages.columns.text[row] = moments.text[moment]!;
      messages.columns.thread[row] = threads[moments.track[moment]!] ?? NONE;
      messages.columns.severity[row] = moments.severity[moment]!;
    }
    for (const { plot, points } of this.counters) {
      const { time, value, length } = points.finish();
      const order = inOrderOf(time);
      const sorted = {
        time: time.map((_, at) => time[order[at]!]! - origin),
        value: value.map((_, at) => value[order[at]!]!),
      };
      if (length > 0) builder.plots.push({ ...plot, points: { ...sorted, length } });
    }
    for (const { frames, track, later = [], ...set } of this.frameSets) {
      const table = frames.finish();
      const [start, end] = [table.start.map((time) => time - origin), table.end.map((time) => time - origin)];
      const thread = track && { thread: threads[track.index] };
      const drawers = later.length > 0 && { laterThreads: later.map(({ index }) => threads[index]!) };
      if (table.length > 0)
        builder.frameSets.push({ ...set, ...thread, ...drawers, frames: { ...table, start, end } });
    }
  }
}

/** Gives a label its site, on any track of one kind. */
class Sites {
  private readonly known: Int32Array;

  constructor(
    private readonly kind: ZoneKind,
    private readonly labels: Label[],
    private readonly builder: TraceBuilder,
  ) {
    this.known = new Int32Array(labels.length).fill(NONE);
  }

  of(label: number): number {
    const { known, kind } = this;
    if (known[label] === NONE) known[label] = this.builder.site({ color: 0, ...this.labels[label]!, kind });
    return known[label]!;
  }
}

function joinTexts(builder: TraceBuilder, first: number, second: number): number {
  if (first === 0 || second === 0) return first || second;
  const { details, strings } = builder;
  const { name, text, color } = details.columns;
  const texts = [first, second].map((detail) => strings[text[detail]!]!);
  const lines = new Set(texts.flatMap((each) => each.split('\n')).filter(Boolean));
  const joined = [...lines].join('\n');
  if (joined === texts[0]) return first;
  return details.push({ name: name[first]!, text: builder.addString(joined), color: color[first]! });
}
