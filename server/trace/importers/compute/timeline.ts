/** What Nsight Systems and rocprofv3 both record: processes, whose threads call an API, and whose queues do the work. */

import { groupBy, memoised } from '../../../collections';
import type { Nanoseconds, ZoneKind } from '../../../protocol/capture';
import { EventLog, type LoggedTrack } from '../../model/event-log';
import type { TraceBuilder } from '../../model/trace-builder';
import { Correlations } from './correlations';
import { KernelNames } from './kernel-names';
import { Ranges } from './ranges';

/** A collator made at start-up would cost every command 5 MB and some time. */
const inNumericOrder = (a: string, b: string): number => a.localeCompare(b, 'en', { numeric: true });

export class Process {
  name = '';
  readonly threadNames = new Map<number, string>();
  readonly threads = new Map<number, LoggedTrack>();
  /** By name. */
  readonly queues = new Map<string, LoggedTrack>();
  private readonly correlations = new Map<string, Correlations>();
  private asyncRanges?: LoggedTrack;

  constructor(
    readonly id: number,
    private readonly log: EventLog,
    private readonly builder: TraceBuilder,
  ) {
    builder.budget.chargeObject();
  }

  /** The tracks that have zones, in the order in which they are shown. */
  get tracks(): LoggedTrack[] {
    const mainFirst = (id: number): number => (id === this.id ? -Infinity : id);
    return [
      ...[...this.queues].sort(([a], [b]) => inNumericOrder(a, b)).map(([, queue]) => queue),
      ...[...this.threads].sort(([a], [b]) => mainFirst(a) - mainFirst(b)).map(([, thread]) => thread),
      ...(this.asyncRanges ? [this.asyncRanges] : []),
    ].filter(({ events }) => events.length > 0);
  }

  get asyncTrack(): LoggedTrack {
    this.asyncRanges ??= this.addTrack('Ranges', 'async');
    this.asyncRanges.isFlat = true;
    return this.asyncRanges;
  }

  thread(id: number): LoggedTrack {
    return (
      this.threads.get(id) ??
      memoised(this.threads, id, () => this.addTrack(`Thread ${id}`, 'cpu', String(id)))
    );
  }

  /** @param device The GPU's model. */
  queue(name: string, device?: string): LoggedTrack {
    return memoised(this.queues, name, () => this.addTrack(name, 'gpu', device));
  }

  /** Each API counts its correlation ids by itself. */
  callsOf(api: string): Correlations {
    return (
      this.correlations.get(api) ?? memoised(this.correlations, api, () => new Correlations(this.builder))
    );
  }

  private addTrack(name: string, kind: ZoneKind, detail?: string): LoggedTrack {
    return this.log.addTrack({ name, kind, detail }, String(this.id));
  }
}

export class Timeline {
  readonly log: EventLog;
  readonly kernelNames: KernelNames;
  readonly ranges: Ranges;
  private readonly processes: Process[] = [];
  private readonly details = new Map<string, number>();

  constructor(readonly builder: TraceBuilder) {
    this.log = new EventLog(builder);
    this.kernelNames = new KernelNames(this.log);
    this.ranges = new Ranges(this.log, builder);
  }

  get queueCount(): number {
    return this.processes.reduce((sum, { queues }) => sum + queues.size, 0);
  }

  addProcess(id: number): Process {
    const process = new Process(id, this.log, this.builder);
    this.processes.push(process);
    return process;
  }

  /** For a text that many sections share, such as a kernel's launch sizes. */
  detail(text: string): number {
    const { builder } = this;
    return memoised(this.details, text, () =>
      builder.details.push({ name: 0, text: builder.addString(text), color: 0 }),
    );
  }

  /** Returns whether there was anything to show. */
  finish(clockZero: Nanoseconds): boolean {
    const { builder, processes } = this;
    const owners = new Map(
      processes.flatMap((process) => [...process.threads.values()].map((thread) => [thread, process])),
    );
    this.ranges.finish((thread) => owners.get(thread)!.asyncTrack);
    this.kernelNames.finish();

    const busy = processes.filter(({ tracks }) => tracks.length > 0).sort(workersFirst);
    const namesakesOf = groupBy(busy, ({ name }) => [name]);
    let group = 0;
    for (const { id, name, threads, threadNames, tracks } of busy) {
      const title = name && namesakesOf(name).length === 1 ? name : `${name || 'Process'} ${id}`;
      for (const [thread, { heading }] of threads) heading.name = threadNames.get(thread) || heading.name;
      for (const { heading } of tracks) {
        heading.group = group++;
        heading.process = { id: String(id), name: title };
        if (busy.length > 1) heading.name = `${title}: ${heading.name}`;
      }
    }
    builder.program = busy[0]?.name || undefined;
    this.log.finish(clockZero);
    return busy.length > 0 || builder.messages.length > 0;
  }
}

/** A launcher such as torchrun or mpirun has no GPU work, and stands behind the processes that have. */
const workersFirst = (a: Process, b: Process): number =>
  Math.sign(b.queues.size) - Math.sign(a.queues.size) || a.id - b.id;
