/** What all tables of an export refer to: its strings, processes and threads. */

import { memoised } from '../../../collections';
import type { Nanoseconds } from '../../../protocol/capture';
import { CaptureError } from '../../model/capture-error';
import { NONE } from '../../model/trace';
import type { TraceBuilder } from '../../model/trace-builder';
import { type Process, Timeline } from '../compute/timeline';
import { type Cell, type Database, ID_BITS, type Scan } from './database';

/** Rows of these values of `ENUM_NSYS_EVENT_CLASS` only say that the tracing of an API began or ended, or repeat a call for its backtrace. */
// prettier-ignore
const NOT_CALLS = new Set([
  7, 8, 9, 10, 11, 31, 32, 33, 34, 35, 36, 39, 40, 43, 44, 45, 46, 55, 56, 67, 68, 69, 72, 73, 84, 85, 87, 88, 90, 91,
]);

export class Reading {
  readonly timeline: Timeline;
  private readonly strings = new Map<number, string>();
  private readonly processes = new Map<number, Process>();
  private hasTimeBase = false;

  constructor(
    readonly database: Database,
    readonly builder: TraceBuilder,
  ) {
    this.timeline = new Timeline(builder);
    this.readStrings();
    this.readProcessNames();
    this.readThreadNames();
  }

  string(id: number): string {
    return this.strings.get(id) ?? '';
  }

  /** @param key What `Scan.process` gives. */
  process(key: number): Process {
    return (
      this.processes.get(key) ??
      memoised(this.processes, key, () => this.timeline.addProcess(key % 2 ** ID_BITS))
    );
  }

  /** A table of things that begin and end. */
  events(table: string): Events {
    const { database } = this;
    if (!this.hasTimeBase) this.findTimeBase(table);
    const rows = database.scan(table);
    if (database.tables.has(table) && !rows.has('start', 'end'))
      throw new CaptureError(
        `table ${table} of this Nsight Systems export lacks the column "start" or "end"`,
      );
    const [start, end, eventClass] = [rows.time('start'), rows.time('end'), rows.number('eventClass')];
    const isClassed = rows.has('eventClass') && table !== 'KHR_DEBUG_EVENTS';
    const forEach: Events['forEach'] = (visit) => {
      rows.forEach(() => {
        if (isClassed && NOT_CALLS.has(eventClass())) return;
        const time = start();
        if (Number.isNaN(time)) this.builder.skip('events without a time');
        else visit(time, end());
      });
    };
    return { rows, forEach };
  }

  /** Remembers what `make` gives for each value of a cell, such as the label for a string's id. */
  lookUp<Value>(cell: Cell, make: (value: number) => Value): Cell<Value> {
    const known = new Map<number, Value>();
    return () => {
      const key = cell();
      return known.get(key) ?? memoised(known, key, () => make(key));
    };
  }

  /** `nsys export --ts-normalize` makes times count from 1970. */
  private findTimeBase(table: string): void {
    const rows = this.database.scan(table);
    const start = rows.number('start');
    rows.forEach(() => {
      this.hasTimeBase = true;
      if (start() > Number.MAX_SAFE_INTEGER && start() < 2 ** 63) this.database.timeBase = BigInt(start());
    }, 1);
  }

  private readStrings(): void {
    const rows = this.database.scan('StringIds');
    const [id, value] = [rows.number('id'), rows.text('value')];
    rows.forEach(() => {
      const text = value();
      this.builder.budget.chargeObject(text);
      this.strings.set(id(), text);
    });
  }

  private readProcessNames(): void {
    const rows = this.database.scan('PROCESSES');
    const [process, name] = [rows.process('globalPid'), rows.text('name')];
    rows.forEach(() => (this.process(process()).name = name().split(/[\\/]/).at(-1)!));
  }

  /** A thread has a name from each source that gave it one, such as its process, the system and NVTX. */
  private readThreadNames(): void {
    const rows = this.database.scan('ThreadNames');
    const [process, thread] = [rows.process('globalTid'), rows.thread('globalTid')];
    const [name, priority] = [rows.number('nameId'), rows.number('priority')];
    const priorities = new Map<string, number>();
    rows.forEach(() => {
      const key = `${process()} ${thread()}`;
      if (priority() < (priorities.get(key) ?? -Infinity) || !this.string(name())) return;
      this.builder.budget.chargeObject(key);
      priorities.set(key, priority());
      this.process(process()).threadNames.set(thread(), this.string(name()));
    });
  }
}

export interface Events {
  /** For asking for further columns. */
  rows: Scan;
  /** The end is NaN for one that has none. */
  forEach(visit: (start: Nanoseconds, end: Nanoseconds) => void): void;
}

/** The colour of an ARGB value, which may be absent. */
export const colorOf = (argb: number): number => (argb === NONE ? 0 : argb & 0xffffff);
