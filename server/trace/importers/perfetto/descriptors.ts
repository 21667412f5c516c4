/** What the file says of its tracks, threads and processes. It may say so late, twice, or not at all. */

import type { Budget } from '../../model/limits';
import type { TrackHeading } from '../../model/trace';
import type { Message } from './message';
import { Counter, Process, ProcessTree, Thread, TrackDescriptor, TreeProcess, TreeThread } from './schema';

export interface ThreadId {
  pid: number;
  tid: number;
}

export interface Descriptor {
  name?: string;
  parent?: bigint;
  pid?: number;
  thread?: ThreadId;
  counter?: { isBuiltin: boolean; isBytes: boolean; multiplier: number; isIncremental: boolean };
}

const BYTES_UNIT = 3;
/** Also ends a chain of parents that runs in a circle. */
const MOST_ANCESTORS = 32;
const SAYS_GPU = /(?<![a-z])gpu(?![a-z])/i;
/** A thread such as "GPU upload" only talks to the GPU. */
const GPU_THREAD = /^gpu[\s_#-]*\d*$/i;
const UNNAMED_APP = /^(?:|zygote\d*|usap\d*|<pre-initialized>)$/;

export const threadKey = ({ pid, tid }: ThreadId): string => `${pid}/${tid}`;

export class Descriptors {
  /** In a system trace, the process that it was recorded for. */
  appPid?: number;
  private readonly tracks = new Map<bigint | undefined, Descriptor>();
  private readonly threadNames = new Map<string, string>();
  private readonly processNames = new Map<number | undefined, string>();
  /** The system's names for all its threads and processes, for those that do not name themselves. */
  private readonly systemNames = new Map<number | string, string>();
  /** The kernel's, by thread id. It keeps 15 characters. */
  private readonly taskNames = new Map<number, string>();
  /** The processes of a system trace that have slices or frames. */
  private readonly systemPids = new Set<number>();
  /** All that Chromium calls GPU is the CPU time of its GPU process. */
  private isChromium = false;

  constructor(private readonly budget: Budget) {}

  /** The app's name, or the program's if the file has just one. */
  get program(): string | undefined {
    if (this.appPid !== undefined) return this.processName(this.appPid);
    return this.processNames.size === 1 ? [...this.processNames.values()][0] : undefined;
  }

  get(uuid: bigint): Descriptor | undefined {
    return this.tracks.get(uuid);
  }

  readTrack(message: Message): void {
    const uuid = message.unsigned(TrackDescriptor.uuid) ?? 0n;
    const track = this.tracks.get(uuid) ?? {};
    const name =
      message.string(TrackDescriptor.name) ??
      message.string(TrackDescriptor.staticName) ??
      message.string(TrackDescriptor.atraceName);
    if (!this.tracks.has(uuid) || name !== track.name) this.budget.chargeObject(name ?? '');
    this.tracks.set(uuid, track);
    track.name = name || track.name;
    track.parent = message.unsigned(TrackDescriptor.parent) ?? track.parent;
    this.isChromium ||= message.bytes(TrackDescriptor.chromeProcess) !== undefined;

    const process = message.message(TrackDescriptor.process);
    if (process) track.pid = this.readProcess(process);
    const thread = message.message(TrackDescriptor.thread);
    if (thread) track.pid = (track.thread = this.readThread(thread, name)).pid;
    const counter = message.message(TrackDescriptor.counter);
    if (counter)
      track.counter = {
        isBuiltin: Boolean(counter.int(Counter.builtinType)),
        isBytes: counter.int(Counter.unit) === BYTES_UNIT,
        multiplier: counter.int(Counter.multiplier) || 1,
        isIncremental: Boolean(counter.int(Counter.isIncremental)),
      };
  }

  readProcess(process: Message): number {
    const pid = process.int(Process.pid) ?? 0;
    this.nameProcess(pid, process.string(Process.name) || process.strings(Process.commandLine)[0]);
    return pid;
  }

  readThread(thread: Message, trackName?: string): ThreadId {
    const id = { pid: thread.int(Thread.pid) ?? 0, tid: thread.int(Thread.tid) ?? 0 };
    this.nameThread(id, thread.string(Thread.name) || trackName);
    return id;
  }

  readProcessTree(tree: Message): void {
    for (const process of tree.messages(ProcessTree.processes))
      this.remember(
        this.systemNames,
        process.int(TreeProcess.pid) ?? 0,
        process.strings(TreeProcess.commandLine)[0],
      );
    for (const thread of tree.messages(ProcessTree.threads)) {
      const id = { pid: thread.int(TreeThread.pid) ?? 0, tid: thread.int(TreeThread.tid) ?? 0 };
      this.remember(this.systemNames, threadKey(id), thread.string(TreeThread.name));
    }
  }

  nameProcess(pid: number, name: string | undefined): void {
    this.remember(this.processNames, pid, name);
  }

  nameThread(id: ThreadId, name: string | undefined): void {
    this.remember(this.threadNames, threadKey(id), name);
  }

  nameTask(tid: number, name: string | undefined): void {
    this.remember(this.taskNames, tid, name);
  }

  /** Counts it among the file's processes. The guess names it if the system does not. */
  adoptProcess(pid: number, guess: string | undefined): void {
    this.systemPids.add(pid);
    // An app that starts during the trace may have been listed before it had its name.
    if (UNNAMED_APP.test(this.systemNames.get(pid) ?? '')) this.remember(this.systemNames, pid, guess);
  }

  processName(pid: number): string | undefined {
    return this.processNames.get(pid) ?? this.systemNames.get(pid) ?? this.taskNames.get(pid);
  }

  /** The app's tracks come first. */
  groupOf(pid: number | undefined): number | undefined {
    return pid !== undefined && pid === this.appPid ? -1 : pid;
  }

  pidOf(uuid: bigint): number | undefined {
    return this.lineage(uuid).find(({ pid }) => pid !== undefined)?.pid;
  }

  /** Tracks that a program makes for one operation each: those with no name, and all of Chromium's but threads. */
  isAsync(uuid: bigint): boolean {
    const track = this.tracks.get(uuid);
    // Chromium describes a thread before its first event, but other tracks after theirs.
    if (!track) return this.isChromium && uuid !== 0n;
    if (track.thread || this.saysGpu(uuid)) return false;
    return this.isChromium || (track.name === undefined && track.pid === undefined);
  }

  /** Undefined in a file of one process, where it would say nothing. */
  processLabel(pid: number | undefined): string | undefined {
    if (pid === undefined || Math.max(this.processNames.size, this.systemPids.size) < 2) return undefined;
    return `${this.processName(pid) ?? 'Process'} ${pid}`;
  }

  processOf(pid: number | undefined): TrackHeading['process'] {
    if (pid === undefined) return undefined;
    const name = this.processName(pid) ?? (this.systemPids.has(pid) ? `Process ${pid}` : undefined);
    return name === undefined
      ? undefined
      : { id: String(pid), name, isApp: pid === this.appPid || undefined };
  }

  threadHeading(id: ThreadId): TrackHeading {
    const key = threadKey(id);
    const name = this.threadNames.get(key) ?? this.systemName(id) ?? `Thread ${id.tid}`;
    const process = this.processLabel(id.pid);
    return {
      name,
      kind: !this.isChromium && GPU_THREAD.test(name) ? 'gpu' : 'cpu',
      detail: process ? `${id.tid}, ${process}` : String(id.tid),
      process: this.processOf(id.pid),
      group: this.groupOf(id.pid),
    };
  }

  trackHeading(uuid: bigint): TrackHeading {
    const track = this.tracks.get(uuid);
    if (track?.thread) return this.threadHeading(track.thread);
    const pid = this.pidOf(uuid);
    const name = this.lineage(uuid).find((each) => each.name)?.name ?? this.processNames.get(pid);
    return {
      name: name?.trim() ?? (uuid === 0n ? 'Default track' : `Track ${uuid}`),
      kind: this.saysGpu(uuid) ? 'gpu' : this.isAsync(uuid) ? 'async' : 'cpu',
      detail: this.processLabel(pid),
      process: this.processOf(pid),
      group: this.groupOf(pid),
    };
  }

  /** A main thread has the name of its process, of which the kernel keeps only a part. */
  private systemName(id: ThreadId): string | undefined {
    const isMain = id.tid === id.pid && this.systemPids.has(id.pid);
    const ofProcess = isMain ? this.processName(id.pid) : undefined;
    return ofProcess ?? this.systemNames.get(threadKey(id)) ?? this.taskNames.get(id.tid);
  }

  private saysGpu(uuid: bigint): boolean {
    if (this.isChromium) return false;
    return this.lineage(uuid).some(({ name = '', pid }) => pid === undefined && SAYS_GPU.test(name));
  }

  /** The track, then its ancestors. */
  private lineage(uuid: bigint): Descriptor[] {
    const tracks: Descriptor[] = [];
    let track = this.tracks.get(uuid);
    for (; track && tracks.length <= MOST_ANCESTORS; track = this.tracks.get(track.parent))
      tracks.push(track);
    return tracks;
  }

  private remember<Key>(names: Map<Key, string>, key: Key, name: string | undefined): void {
    if (!name || names.get(key) === name) return;
    this.budget.chargeObject(name);
    names.set(key, name);
  }
}
