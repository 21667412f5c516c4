/**
 * For formats that are a list of events in any order. They are logged as they come, and become zones once
 * all are known: only then are tracks named, begins paired with ends, and the earliest time made zero.
 */

import type { Nanoseconds, ZoneSite } from '../../protocol/capture';
import { bindFlows, FLOW_POINTS, type FlowRole } from './flows';
import { nestInto, nestingOrder } from './nest';
import { EVENTS, pairEvents, Phase } from './pair-events';
import { inOrderOf, type TableBuilder } from './table';
import { FRAMES, NONE, type Plot, PLOT_POINTS, Severity, type TrackHeading } from './trace';
import type { TraceBuilder } from './trace-builder';

/** A zone's site, less the kind that its track will give it. */
export type Label = Omit<ZoneSite, 'kind' | 'color'> & { color?: number };

/** Times may be negative, but must be within 104 days of zero: subtract an early timestamp of the file first. */
export class LoggedTrack {
  readonly events: TableBuilder<typeof EVENTS>;

  /**
   * @param heading May be changed until the log is finished.
   * @param process A zone can begin and end on different tracks of one process. Undefined where it cannot.
   */
  constructor(
    readonly index: number,
    readonly heading: TrackHeading,
    readonly process: string | undefined,
    builder: TraceBuilder,
  ) {
    this.events = builder.table(EVENTS);
  }

  /** A whole zone. NaN as its end leaves it open. */
  zone(label: number, start: Nanoseconds, end: Nanoseconds, detail = 0): void {
    this.add(Phase.zone, label, start, end, detail);
  }

  begin(label: number, time: Nanoseconds, detail = 0): void {
    this.add(Phase.begin, label, time, NaN, detail);
  }

  /** Without a label, it closes the innermost zone. */
  end(time: Nanoseconds, label = NONE): void {
    this.add(Phase.end, label, time, NaN, 0);
  }

  private add(phase: number, label: number, start: Nanoseconds, end: Nanoseconds, detail: number): void {
    const row = this.events.addRow();
    const { columns } = this.events;
    columns.phase[row] = phase;
    columns.label[row] = label;
    columns.start[row] = start;
    columns.end[row] = end;
    if (detail !== 0) columns.detail[row] = detail;
  }
}

const MOMENTS = { time: Float64Array, text: Uint32Array, track: Int32Array, severity: Uint8Array };

export class EventLog {
  private readonly tracks: LoggedTrack[] = [];
  private readonly labels: Label[] = [];
  private readonly labelIds = new Map<string, number>();
  private readonly flowIds = new Map<string, number>();
  private readonly flowPoints: TableBuilder<typeof FLOW_POINTS>;
  private readonly moments: TableBuilder<typeof MOMENTS>;
  private readonly counters: { plot: Omit<Plot, 'points'>; points: TableBuilder<typeof PLOT_POINTS> }[] = [];
  private readonly frameSets: { name: string; firstNumber: number; frames: TableBuilder<typeof FRAMES> }[] =
    [];

  constructor(private readonly builder: TraceBuilder) {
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
    const key = label.file === undefined ? label.name : [label.name, label.file, label.line].join('\0');
    let id = this.labelIds.get(key);
    if (id === undefined) {
      this.builder.budget.check('nameLength', label.name.length);
      this.builder.budget.chargeObject(key);
      this.labelIds.set(key, (id = this.labels.push(label) - 1));
    }
    return id;
  }

  /** An instant, which becomes a message. */
  instant(time: Nanoseconds, text: string, track?: LoggedTrack, severity: number = Severity.info): void {
    this.moments.push({ time, text: this.builder.addString(text), track: track?.index ?? NONE, severity });
  }

  /** Its points may come in any order, and `plot` may be changed until the log is finished. */
  addCounter(plot: Omit<Plot, 'points'>): TableBuilder<typeof PLOT_POINTS> {
    this.builder.budget.chargeObject(plot.name);
    const points = this.builder.table(PLOT_POINTS);
    this.counters.push({ plot, points });
    return points;
  }

  /** Its frames must come in order of time. */
  addFrameSet(name: string, firstNumber: number): TableBuilder<typeof FRAMES> {
    const frames = this.builder.table(FRAMES);
    this.frameSets.push({ name, firstNumber, frames });
    return frames;
  }

  /** Of the points with one id, each tells the zone at the next where its work came from. */
  flow(id: string, track: LoggedTrack, time: Nanoseconds, role: FlowRole): void {
    if (!this.flowIds.has(id)) {
      this.builder.budget.chargeObject(id);
      this.flowIds.set(id, this.flowIds.size);
    }
    this.flowPoints.push({ flow: this.flowIds.get(id)!, track: track.index, time, role });
  }

  finish(): void {
    const { builder, tracks, labels } = this;
    const origin = this.earliest();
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
    );
    const orders = events.map(nestingOrder);
    const causes = bindFlows(this.flowPoints.finish(), events, orders);

    for (const { heading, index } of tracks) {
      if (orders[index]!.length === 0) continue;
      const sites = new Map<number, number>();
      const siteOf = (label: number): number => {
        if (!sites.has(label))
          sites.set(label, builder.site({ color: 0, ...labels[label]!, kind: heading.kind }));
        return sites.get(label)!;
      };
      const endThreads = new Map(
        crossings
          .filter(({ track }) => track === index)
          .map(({ row, endTrack }) => [row, threads[endTrack]!]),
      );
      const submits = new Map(
        [...(causes.get(index) ?? [])].map(([row, { track, time }]) => [
          row,
          { thread: threads[track]!, time },
        ]),
      );
      nestInto(builder.addTrack(heading), events[index]!, orders[index]!, {
        origin,
        siteOf,
        endThreads,
        submits,
      });
    }
    for (const { track, time, label } of strays)
      builder.strayEnds.push({
        time: time - origin,
        thread: threads[track]!,
        name: label === NONE ? 0 : builder.addString(labels[label]!.name),
      });
    this.finishTimes(origin, threads);
  }

  private earliest(): Nanoseconds {
    const columns = [
      ...this.tracks.map(({ events }) => events.finish().start),
      ...this.counters.map(({ points }) => points.finish().time),
      ...this.frameSets.map(({ frames }) => frames.finish().start),
      this.moments.finish().time,
    ];
    let earliest = Infinity;
    for (const times of columns) for (const time of times) if (time < earliest) earliest = time;
    return earliest === Infinity ? 0 : earliest;
  }

  private finishTimes(origin: Nanoseconds, threads: number[]): void {
    const { builder } = this;
    const moments = this.moments.finish();
    for (const row of inOrderOf(moments.time))
      builder.messages.push({
        time: moments.time[row]! - origin,
        text: moments.text[row]!,
        thread: threads[moments.track[row]!] ?? NONE,
        severity: moments.severity[row]!,
        color: 0,
        fromProfiler: 0,
      });
    for (const { plot, points } of this.counters) {
      const { time, value, length } = points.finish();
      const order = inOrderOf(time);
      const sorted = {
        time: Float64Array.from(order, (row) => time[row]! - origin),
        value: Float64Array.from(order, (row) => value[row]!),
      };
      if (length > 0) builder.plots.push({ ...plot, points: { ...sorted, length } });
    }
    for (const { frames, ...set } of this.frameSets) {
      const table = frames.finish();
      const [start, end] = [table.start.map((time) => time - origin), table.end.map((time) => time - origin)];
      if (table.length > 0) builder.frameSets.push({ ...set, frames: { ...table, start, end } });
    }
  }
}
