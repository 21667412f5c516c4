/** The clock and the threads, which every channel refers to. */

import type { Nanoseconds } from '../../../protocol/capture';
import type { Thread } from '../../model/trace';
import type { TraceBuilder } from '../../model/trace-builder';
import { Damage } from './cursor';
import type { Handlers } from './event';

const NS_PER_SECOND = 1_000_000_000n;
const NS_PER_MICROSECOND = 1000n;

/** Gives times from the start of the trace, as Insights shows them. */
export class Clock {
  private readonly nsPerCycle: number;

  constructor(
    readonly startCycle: bigint,
    private readonly frequency: bigint,
  ) {
    if (frequency <= 0n) throw new Damage('its clock has no frequency');
    this.nsPerCycle = Number(NS_PER_SECOND) / Number(frequency);
  }

  ofCycle(cycle: bigint): Nanoseconds {
    return this.ofElapsed(Number(cycle - this.startCycle));
  }

  ofElapsed(cycles: number): Nanoseconds {
    return Math.round(cycles * this.nsPerCycle);
  }

  ofMicroseconds(microseconds: bigint): Nanoseconds {
    return Number(microseconds * NS_PER_MICROSECOND - (this.startCycle * NS_PER_SECOND) / this.frequency);
  }
}

export interface TracedThread {
  thread: Thread;
  /** Into `Trace.threads`. */
  index: number;
}

export class Session {
  private knownClock?: Clock;
  private readonly threads = new Map<number, TracedThread>();

  constructor(readonly builder: TraceBuilder) {}

  readonly handlers: Handlers = {
    '$Trace.NewTrace': (event) => {
      this.knownClock = new Clock(event.bigint('StartCycle'), event.bigint('CycleFrequency'));
    },
    '$Trace.ThreadInfo': (event) => {
      const name = event.text('Name');
      this.builder.budget.check('nameLength', name.length);
      const { thread } = this.thread(event.has('ThreadId') ? event.number('ThreadId') : event.thread);
      thread.name = name || thread.name;
    },
    // Its command line can hold personal data, and is left alone.
    'Diagnostics.Session2': (event) => {
      this.builder.program = event.text('ProjectName') || event.text('AppName') || undefined;
    },
  };

  get clock(): Clock {
    if (!this.knownClock) throw new Damage('it has times, but no $Trace.NewTrace event to give their unit');
    return this.knownClock;
  }

  /** A thread may get its name after its first events. */
  thread(id: number): TracedThread {
    let traced = this.threads.get(id);
    if (!traced) {
      const thread = { id: String(id), name: `Thread ${id}` };
      this.threads.set(id, (traced = { thread, index: this.builder.addThread(thread) }));
    }
    return traced;
  }

  noteTime(time: Nanoseconds): void {
    if (time > this.builder.recordedUntilNs) this.builder.recordedUntilNs = time;
  }
}
