import { memoised } from '../../../collections';
import type { Thread } from '../../model/trace';
import type { TraceBuilder } from '../../model/trace-builder';
import type { TrackBuilder } from '../../model/track-builder';
import type { Address } from '../../record/event-reader';
import { cpuTrackHeading, threadName } from '../tracy/threads';
import type { Names } from './names';

/** Tracy numbers fibers from here, beyond all threads. */
const FIRST_FIBER_ID = 2 ** 32;

/** A thread, or a fiber. */
export class ThreadState {
  groupHint = 0;
  /** The fiber that the thread is running. */
  fiber?: ThreadState;
  track?: TrackBuilder;
  /** For each open zone: the id with which the C API validates it or else 0, and its row of details. */
  readonly openIds: number[] = [];
  readonly openDetails: number[] = [];
  /** The id of the zone that the next event is about. */
  nextId = 0;

  constructor(
    readonly id: number,
    /** Into the trace's threads. */
    readonly index: number,
    readonly thread: Thread,
    /** For a fiber. */
    readonly nameAt?: Address,
  ) {}
}

export class Threads {
  /** By index. */
  readonly all: ThreadState[] = [];
  private readonly threads = new Map<number, ThreadState>();
  private readonly fibers = new Map<Address, ThreadState>();
  private context?: ThreadState;

  constructor(
    private readonly builder: TraceBuilder,
    private readonly names: Names,
  ) {}

  /** The thread whose events are being read. */
  get current(): ThreadState {
    return (this.context ??= this.byId(0));
  }

  /** Its fiber, if it is running one. */
  get running(): ThreadState {
    const { current } = this;
    return current.fiber ?? current;
  }

  switchTo(id: number): void {
    this.context = this.byId(id);
  }

  byId(id: number): ThreadState {
    return memoised(this.threads, id, () => this.add(id));
  }

  fiberNamed(nameAt: Address): ThreadState {
    const { fibers } = this;
    return memoised(fibers, nameAt, () => this.add(FIRST_FIBER_ID + fibers.size, nameAt));
  }

  /** Names the threads and their tracks. */
  finish(): void {
    for (const { id, index, thread, nameAt, track, groupHint } of this.all) {
      const isFiber = nameAt !== undefined;
      thread.name = threadName(id, this.names.find(isFiber ? 'FiberName' : 'ThreadName', nameAt ?? id));
      if (track) Object.assign(track.heading, cpuTrackHeading(thread, index, isFiber, groupHint));
    }
  }

  private add(id: number, nameAt?: Address): ThreadState {
    const thread = { id: String(id), name: '' };
    const state = new ThreadState(id, this.builder.addThread(thread), thread, nameAt);
    this.all.push(state);
    return state;
  }
}
