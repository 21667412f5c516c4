/** The tracks that events land on. They get their headings last, when all descriptors are known. */

import { memoised } from '../../../collections';
import type { ZoneKind } from '../../../protocol/capture';
import type { EventLog, LoggedTrack } from '../../model/event-log';
import type { TrackHeading } from '../../model/trace';
import { type Descriptors, type ThreadId, threadKey } from './descriptors';

export interface Queue {
  machine: number;
  gpu: number;
  /** Interned, or an index in the older form. */
  id: bigint | number;
  name?: string;
}

const keyOf = (thread: ThreadId): string => `thread ${threadKey(thread)}`;

export class Tracks {
  private readonly byKey = new Map<bigint | string, LoggedTrack>();
  private readonly headings = new Map<LoggedTrack, () => TrackHeading>();
  private readonly operations = new Map<bigint, boolean>();
  /** How many queues of a GPU have each name. */
  private readonly namesakes = new Map<string, number>();
  private readonly knownKinds = new Map<LoggedTrack, ZoneKind>();
  private readonly threads = new Map<LoggedTrack, ThreadId>();

  constructor(
    private readonly log: EventLog,
    private readonly descriptors: Descriptors,
  ) {}

  get hasQueues(): boolean {
    return this.namesakes.size > 0;
  }

  /** Settled at a track's first event, so that a late descriptor cannot part an end from its begin. */
  isOperation(uuid: bigint): boolean {
    return memoised(this.operations, uuid, () => this.descriptors.isAsync(uuid));
  }

  ofUuid(uuid: bigint): LoggedTrack {
    const { descriptors } = this;
    const known = this.byKey.get(uuid);
    if (known) return known;
    const thread = descriptors.get(uuid)?.thread;
    const track = thread
      ? this.ofThread(thread)
      : this.find(uuid, () => descriptors.trackHeading(uuid), descriptors.pidOf(uuid));
    this.byKey.set(uuid, track);
    return track;
  }

  ofThread(thread: ThreadId): LoggedTrack {
    const track = this.find(keyOf(thread), () => this.descriptors.threadHeading(thread), thread.pid);
    this.threads.set(track, thread);
    return track;
  }

  knownThread(thread: ThreadId): LoggedTrack | undefined {
    return this.byKey.get(keyOf(thread));
  }

  /** Once they have their headings. */
  threadsNamed(name: string): LoggedTrack[] {
    return [...this.threads.keys()].filter(({ heading }) => heading.name === name);
  }

  /** Once the log is finished: the trace's threads that have events, of one process or of all. */
  threadsByTid(pid: number | undefined): Map<number, number> {
    const threads = new Map<number, number>();
    for (const [{ heading, events }, id] of this.threads)
      if (heading.thread !== undefined && events.length > 0 && id.pid === (pid ?? id.pid) && id.tid !== 0)
        threads.set(id.tid, heading.thread);
    return threads;
  }

  /** A process's operations of one name share a track, as there can be thousands. */
  ofOperations(pid: number | undefined, name: string): LoggedTrack {
    return this.find(`async ${pid} ${name}`, () => ({
      name,
      kind: 'async',
      detail: this.descriptors.processLabel(pid),
      process: this.descriptors.processOf(pid),
      group: this.descriptors.groupOf(pid),
    }));
  }

  /** Ids hold only in one sequence, so the name is a part of what tells queues apart. */
  ofQueue({ machine, gpu, id, name }: Queue): LoggedTrack {
    const named = `${machine} ${gpu} ${name}`;
    const key = `queue ${typeof id} ${id} ${named}`;
    if (!this.byKey.has(key)) this.namesakes.set(named, (this.namesakes.get(named) ?? 0) + 1);
    return this.find(key, () => {
      const details = [
        machine !== 0 && `machine ${machine}`,
        gpu !== 0 && `GPU ${gpu}`,
        name !== undefined && this.namesakes.get(named)! > 1 && `queue ${id}`,
      ];
      const detail = details.filter(Boolean).join(', ') || undefined;
      return { name: name ?? `Queue ${id}`, kind: 'gpu', detail, group: gpu };
    });
  }

  markAs(kind: ZoneKind, track: LoggedTrack): void {
    this.knownKinds.set(track, kind);
  }

  finish(): void {
    for (const [track, heading] of this.headings) Object.assign(track.heading, heading());
    for (const [track, kind] of this.knownKinds) track.heading.kind = kind;
  }

  private find(key: bigint | string, heading: () => TrackHeading, pid?: number): LoggedTrack {
    let track = this.byKey.get(key);
    if (!track) {
      this.byKey.set(key, (track = this.log.addTrack(heading(), pid?.toString())));
      this.headings.set(track, heading);
    }
    return track;
  }
}
