/** Async zones, which belong to an operation and not to a thread. Those of one operation nest in each other. */

import type { Nanoseconds } from '../../protocol/capture';
import type { EventLog, LoggedTrack } from './event-log';
import { inOrderOf, type Table, type TableBuilder } from './table';
import { NONE } from './trace';
import type { TraceBuilder } from './trace-builder';

/** What a begin or an end belongs to, in numbers of the importer's choice. */
export interface Owner {
  /** Counts up from 0. */
  operation: number;
  /** An id is often an address, which two processes may share. So a begin of the same process is preferred. */
  process: number;
  /** An end closes the innermost zone of this name, or of any if it is NONE. */
  name: number;
  /** Only for choosing the track. */
  category: number;
}

/** An end has no label. */
const ASYNC_EVENTS = {
  time: Float64Array,
  label: Int32Array,
  detail: Uint32Array,
  operation: Int32Array,
  process: Int32Array,
  name: Int32Array,
  category: Int32Array,
};
type AsyncEvents = Table<typeof ASYNC_EVENTS>;

/** An end belongs to one of the last few zones that its operation has open, or to none that is worth the search. */
const MAX_ZONES_BACK = 256;

export class AsyncLog {
  private readonly events: TableBuilder<typeof ASYNC_EVENTS>;

  constructor(
    private readonly log: EventLog,
    builder: TraceBuilder,
  ) {
    this.events = builder.table(ASYNC_EVENTS);
  }

  begin(owner: Owner, time: Nanoseconds, label: number, detail: number): void {
    const row = this.events.addRow();
    const { columns } = this.events;
    columns.time[row] = time;
    columns.label[row] = label;
    columns.detail[row] = detail;
    columns.operation[row] = owner.operation;
    columns.process[row] = owner.process;
    columns.name[row] = owner.name;
    columns.category[row] = owner.category;
  }

  end(owner: Owner, time: Nanoseconds, detail: number): void {
    this.begin(owner, time, NONE, detail);
  }

  /**
   * Logs the zones, and returns how many ends had no begin.
   * @param trackOf Where an outermost zone goes, with all that is in it. Many operations may share a track.
   */
  finish(trackOf: (outermost: Owner) => LoggedTrack): number {
    const events = this.events.finish();
    const { time, label, detail, operation, process, name, category } = events;
    const order = inOrderOf(time);
    const pairing = new Pairing(events);
    for (const row of order) pairing.take(row);

    const tracks: LoggedTrack[] = [];
    const nestingGroups = new Uint32Array(events.length);
    for (const row of order) {
      if (label[row] === NONE) continue;
      const [root, end] = [pairing.roots[row]!, pairing.ends[row]!];
      if (root === row) {
        const owner = {
          operation: operation[row]!,
          process: process[row]!,
          name: name[row]!,
          category: category[row]!,
        };
        nestingGroups[row] = tracks.push(trackOf(owner)) - 1;
      }
      const nestingGroup = nestingGroups[root]!;
      const text = end === NONE ? detail[row]! : this.log.joinDetails(detail[row]!, detail[end]!);
      tracks[nestingGroup]!.zoneInGroup(
        nestingGroup,
        label[row]!,
        time[row]!,
        end === NONE ? NaN : time[end]!,
        text,
      );
    }
    return pairing.strayCount;
  }
}

/** Pairs the begins and ends, which it must be given in order of time. */
class Pairing {
  /** For each begin: the row of its end, and of the outermost begin around it. */
  readonly ends: Int32Array;
  readonly roots: Int32Array;
  strayCount = 0;
  /** A stack of open begins for each operation: the row on top, and the row under each. */
  private readonly top: Int32Array;
  private readonly under: Int32Array;

  constructor(private readonly events: AsyncEvents) {
    const rows = (): Int32Array => new Int32Array(events.length).fill(NONE);
    [this.ends, this.roots, this.top, this.under] = [rows(), rows(), rows(), rows()];
  }

  take(row: number): void {
    if (this.events.label[row] === NONE) this.end(row);
    else this.begin(row);
  }

  private begin(row: number): void {
    const { ends, roots, top } = this;
    const { operation, process } = this.events;
    // What was left open in an operation that is over must not adopt the next to use its id.
    const parent = this.innermost(
      row,
      (open) => process[open] === process[row] && ends[roots[open]!] === NONE,
    );
    roots[row] = parent === NONE ? row : roots[parent]!;
    this.under[row] = top[operation[row]!]!;
    top[operation[row]!] = row;
  }

  private end(row: number): void {
    const { top, under } = this;
    const { operation, process, name } = this.events;
    const fits = (open: number): boolean => name[row] === NONE || name[open] === name[row];
    let begin = this.innermost(row, (open) => process[open] === process[row] && fits(open));
    if (begin === NONE) begin = this.innermost(row, fits);
    if (begin === NONE) {
      this.strayCount++;
      return;
    }
    this.ends[begin] = row;
    if (top[operation[row]!] === begin) top[operation[row]!] = under[begin]!;
    else under[this.innermost(row, (open) => under[open] === begin)] = under[begin]!;
  }

  /** The innermost wanted begin that is open in this row's operation, or NONE. */
  private innermost(row: number, isWanted: (open: number) => boolean): number {
    let open = this.top[this.events.operation[row]!]!;
    for (let back = 0; open !== NONE && back < MAX_ZONES_BACK; back++, open = this.under[open]!)
      if (isWanted(open)) return open;
    return NONE;
  }
}
