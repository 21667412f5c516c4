import type { Nanoseconds } from '../../protocol/capture';
import { EVENTS, Phase } from './pair-events';
import type { TableBuilder } from './table';
import { NONE, type TrackHeading } from './trace';
import type { TraceBuilder } from './trace-builder';

/** The call that launched a zone. `caller` is one more than the index of its track, and 0 where there is none. */
export const LAUNCHES = { caller: Uint32Array, start: Float64Array, end: Float64Array };

/** Times may be negative, but must be within 104 days of zero: subtract an early timestamp of the file first. */
export class LoggedTrack {
  events: TableBuilder<typeof EVENTS>;
  /** Row for row with `events`, up to the last that has a launch. */
  launches?: TableBuilder<typeof LAUNCHES>;
  /** Whether a zone that lies within another only runs beside it, as kernels do. */
  isFlat = false;

  /**
   * @param heading May be changed until the log is finished.
   * @param process A zone can begin and end on different tracks of one process. Undefined where it cannot.
   */
  constructor(
    readonly index: number,
    readonly heading: TrackHeading,
    readonly process: string | undefined,
    private readonly builder: TraceBuilder,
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

  /** Without a label, it closes the innermost zone. The text of its detail is added to the zone's. */
  end(time: Nanoseconds, label = NONE, detail = 0): void {
    this.add(Phase.end, label, time, NaN, detail);
  }

  /** A zone that nests only among the zones of its group. Number the groups in the order of their starts. */
  zoneInGroup(nestingGroup: number, label: number, start: Nanoseconds, end: Nanoseconds, detail = 0): void {
    this.zone(label, start, end, detail);
    this.events.columns.nestingGroup[this.events.length - 1] = nestingGroup;
  }

  /** Says which call launched the zone just logged, for a format that needs no flow to tell. */
  launchedBy(callerIndex: number, start: Nanoseconds, end: Nanoseconds): void {
    const launches = (this.launches ??= this.builder.table(LAUNCHES));
    while (launches.length < this.events.length) launches.addRow();
    const row = launches.length - 1;
    launches.columns.caller[row] = callerIndex + 1;
    launches.columns.start[row] = start;
    launches.columns.end[row] = end;
  }

  moveEvents(to: LoggedTrack, isMoved: (row: number) => boolean): void {
    const { phase, label, start, end, detail, length } = this.events.finish();
    this.events = this.builder.table(EVENTS);
    for (let row = 0; row < length; row++)
      (isMoved(row) ? to : this).add(phase[row]!, label[row]!, start[row]!, end[row]!, detail[row]!);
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
