/** When threads ran, why they stopped and who woke them. */

import type { Nanoseconds, TimeRange } from '../../../../protocol/capture';
import { sortByKey } from '../../../model/sort';
import { inOrderOf, type TableBuilder } from '../../../model/table';
import { NONE, StopReason, THREAD_RUNS } from '../../../model/trace';
import type { TraceBuilder } from '../../../model/trace-builder';

/** In place of a `StopReason`. Only the first of the two is written on the waker's processor. */
const Wakeup = { waking: 100, woken: 101 } as const;
/** A switch has the thread that comes, and the reason of the one that goes. */
const EVENTS = { time: Float64Array, cpu: Int16Array, tid: Int32Array, reason: Uint8Array };

const TaskState = { sleeping: 1, uninterruptible: 2, stoppedOrDead: 0x3c, parkedOrIdle: 0xc0 };

/** What the higher bits mean differs from kernel to kernel, but a thread with only those could have gone on. */
function stopReasonOf(state: number): number {
  if (state & TaskState.uninterruptible) return StopReason.uninterruptible;
  if (state & (TaskState.sleeping | TaskState.parkedOrIdle)) return StopReason.waiting;
  return state & TaskState.stoppedOrDead ? StopReason.unknown : StopReason.preempted;
}

export class Scheduler {
  private readonly events: TableBuilder<typeof EVENTS>;

  constructor(private readonly builder: TraceBuilder) {
    this.events = builder.table(EVENTS);
  }

  addSwitch(time: Nanoseconds, cpu: number, previousState: number, nextTid: number): void {
    this.add(time, cpu, nextTid, stopReasonOf(previousState));
  }

  addWakeup(time: Nanoseconds, cpu: number, tid: number, isOnWakersCpu: boolean): void {
    this.add(time, cpu, tid, isOnWakersCpu ? Wakeup.waking : Wakeup.woken);
  }

  /** @param threads The trace's thread for each id that is wanted. */
  finish(threads: Map<number, number>, gaps: TimeRange[], origin: Nanoseconds): void {
    const { builder } = this;
    const runs = this.runsOf(threads, gaps, origin).finish();
    const inOrderBy = (column: Int32Array | Int16Array): Uint32Array =>
      sortByKey(inOrderOf(runs.start), Float64Array.from(column));
    const rowOf = (run: number): Record<keyof typeof THREAD_RUNS, number> => ({
      thread: runs.thread[run]!,
      wakeup: runs.wakeup[run]!,
      wakeupCpu: runs.wakeupCpu[run]!,
      start: runs.start[run]!,
      end: runs.end[run]!,
      cpu: runs.cpu[run]!,
      stopReason: runs.stopReason[run]!,
    });
    for (const run of inOrderBy(runs.thread)) builder.threadRuns.push(rowOf(run));
    for (const run of inOrderBy(runs.cpu)) {
      const { cpu, start, end, thread } = rowOf(run);
      builder.cpuSlices.push({ cpu, start, end, thread });
    }
  }

  private runsOf(
    threads: Map<number, number>,
    gaps: TimeRange[],
    origin: Nanoseconds,
  ): TableBuilder<typeof THREAD_RUNS> {
    const { time, cpu, tid, reason } = this.events.finish();
    const runs = this.builder.table(THREAD_RUNS);
    /** The runs that are under way, by processor and by thread. */
    const [onCpu, running] = [new Map<number, number>(), new Map<number, number>()];
    /** By thread, the event that has woken it. */
    const woken = new Map<number, number>();
    const stop = (processor: number, endNs: Nanoseconds, stopReason: number): void => {
      const run = onCpu.get(processor);
      if (run === undefined) return;
      runs.columns.end[run] = Math.max(endNs - origin, runs.columns.start[run]!);
      runs.columns.stopReason[run] = stopReason;
      running.delete(runs.columns.thread[run]!);
      onCpu.delete(processor);
    };
    let gap = 0;
    for (const event of inOrderOf(time)) {
      const now = time[event]!;
      for (; now > (gaps[gap + 1]?.startNs ?? Infinity); gap++) {
        for (const processor of onCpu.keys()) stop(processor, gaps[gap + 1]!.startNs, StopReason.unknown);
        woken.clear();
      }
      if (now < gaps[gap]!.endNs || now < origin) continue;
      const thread = threads.get(tid[event]!);
      if (reason[event]! >= Wakeup.waking) {
        if (thread !== undefined && !woken.has(thread) && !running.has(thread)) woken.set(thread, event);
        continue;
      }
      stop(cpu[event]!, now, reason[event]!);
      if (thread === undefined) continue;
      // The clocks of two processors can put a thread on one before it has left the other.
      if (running.has(thread)) stop(runs.columns.cpu[running.get(thread)!]!, now, StopReason.preempted);
      const wakeup = woken.get(thread) ?? event;
      const run = runs.push({
        thread,
        wakeup: time[wakeup]! - origin,
        wakeupCpu: reason[wakeup] === Wakeup.waking ? cpu[wakeup]! : NONE,
        start: now - origin,
        end: NaN,
        cpu: cpu[event]!,
        stopReason: StopReason.unknown,
      });
      woken.delete(thread);
      running.set(thread, run);
      onCpu.set(cpu[event]!, run);
    }
    return runs;
  }

  private add(time: Nanoseconds, cpu: number, tid: number, reason: number): void {
    const row = this.events.addRow();
    const { columns } = this.events;
    columns.time[row] = time;
    columns.cpu[row] = cpu;
    columns.tid[row] = tid;
    columns.reason[row] = reason;
  }
}
