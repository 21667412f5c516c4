import type { TrackProcess } from '../../../protocol/capture';
import type { EventLog, LoggedTrack } from '../../model/event-log';
import type { TraceBuilder } from '../../model/trace-builder';
import type { ChromeEvent } from './event';
import { findGpuTracks } from './gpu-tracks';
import { membersOf } from './json-cursor';
import { CATEGORIES, type Process, type Thread } from './process';
import { DEVICE_LABEL, RECORDING_SPAN } from './producers';
import { type Word, WordMap } from './words';

/** Metadata may come last, so the tracks get their names and kinds only at the end. */
export class Threads {
  private readonly processes = new Map<Word, Process>();
  private readonly lastByTid = new WordMap<Thread>();

  constructor(
    private readonly event: ChromeEvent,
    private readonly log: EventLog,
    private readonly builder: TraceBuilder,
  ) {}

  process(pid = this.event.pid): Process {
    let process = this.processes.get(pid);
    if (!process) {
      process = { pid, id: this.event.textOf(pid), name: '', label: '', sortIndex: 0, threads: new Map() };
      this.builder.budget.chargeObject(process.id);
      this.processes.set(pid, process);
    }
    return process;
  }

  /** Of all processes. */
  named(name: string): LoggedTrack[] {
    return [...this.processes.values()].flatMap(({ threads }) =>
      [...threads.values()].flatMap((thread) => (thread.name === name ? thread.track : [])),
    );
  }

  /** The thread of the current event. */
  thread(): Thread {
    const { pid, tid } = this.event;
    const last = this.lastByTid.get(tid);
    return last?.process.pid === pid ? last : this.lastByTid.set(tid, this.lookUpThread());
  }

  private lookUpThread(): Thread {
    const { event } = this;
    const process = this.process();
    let thread = process.threads.get(event.tid);
    if (!thread) {
      const id = event.textOf(event.tid);
      const track = this.log.addTrack({ name: id, kind: 'cpu' }, process.id);
      thread = { id, name: '', sortIndex: 0, process, track, categories: this.builder.table(CATEGORIES) };
      process.threads.set(event.tid, thread);
    }
    return thread;
  }

  /** The track for the current event, which the caller must then add to it. */
  trackForZone(): LoggedTrack {
    const { categories, track } = this.thread();
    const row = categories.addRow();
    categories.columns.category[row] = this.event.category;
    return track;
  }

  takeMetadata(): void {
    const { event } = this;
    const members = membersOf(event.arguments);
    const text = (key: string): string => members.get(key)?.trim() ?? '';
    const kind = event.textOf(event.name);
    if (kind === 'process_name') this.process().name = text('name');
    else if (kind === 'process_labels') this.process().label = text('labels');
    else if (kind === 'process_sort_index') this.process().sortIndex = Number(text('sort_index')) || 0;
    else if (kind === 'thread_name') this.thread().name = text('name');
    else if (kind === 'thread_sort_index') this.thread().sortIndex = Number(text('sort_index')) || 0;
  }

  finish(): void {
    const bySortIndex = (a: Process | Thread, b: Process | Thread): number => a.sortIndex - b.sortIndex;
    const processes = [...this.processes.values()].sort(bySortIndex);
    const threads = processes.flatMap((process) => [...process.threads.values()].sort(bySortIndex));
    const busy = new Set(
      threads.filter(({ categories }) => categories.length > 0).map(({ process }) => process),
    );

    threads.forEach((thread, group) => {
      const name = trackName(thread, busy.size > 1);
      const process = trackProcess(thread.process);
      const isRecordingSpan = RECORDING_SPAN.test(thread.name || thread.id) || undefined;
      Object.assign(thread.track.heading, {
        name,
        detail: thread.id || undefined,
        process,
        isRecordingSpan,
        group,
      });
    });
    findGpuTracks(processes, this.log, (word) => this.event.textOf(word));
    this.builder.program = programOf([...busy]);
  }
}

const isNumeric = (id: string): boolean => id === '' || !Number.isNaN(Number(id));

/** PyTorch gives every process the program's name, and tells them apart by their labels. */
export function processName({ id, name, label }: Process): string {
  if (label === 'CPU' || DEVICE_LABEL.test(label)) return label;
  return name || label || (isNumeric(id) ? `Process ${id}`.trim() : id);
}

export const trackProcess = (process: Process): TrackProcess => ({
  id: process.id,
  name: processName(process),
});

function trackName({ id, name, process }: Thread, isOneOfSeveralProcesses: boolean): string {
  const own = name || (isNumeric(id) ? '' : id);
  if (!own && process.name && process.threads.size === 1) return processName(process);
  const thread = own || `Thread ${id}`.trim();
  return isOneOfSeveralProcesses ? `${processName(process)}: ${thread}` : thread;
}

function programOf(processes: Process[]): string | undefined {
  const names = new Set(processes.map(({ name }) => name).filter(Boolean));
  return names.size === 1 ? [...names][0] : undefined;
}
