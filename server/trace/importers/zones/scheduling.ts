/** When threads and fibers ran. */

import type { Nanoseconds } from '../../../protocol/capture';
import { NONE, StopReason } from '../../model/trace';
import { toStopReason } from '../tracy/scheduling';
import { forAll, type Part } from './handlers';
import type { Reading } from './reading';
import { sortRows } from './rows';
import type { ThreadState } from './threads';

const FIBER_GROUPS_SINCE = 69;
const WAKEUP_CPU_SINCE = 74;
const SAMPLE_THREAD_FIRST_SINCE = 82;
const THREAD_BYTES = 4;

export function scheduling({ builder, events, clock, threads }: Reading): Part {
  const { threadRuns, cpuSlices } = builder;
  /** By thread, the row of the run that has not ended. */
  const running = new Map<ThreadState, number>();
  const woken = new Map<ThreadState, { wakeup: Nanoseconds; wakeupCpu: number }>();
  /** By processor, likewise. */
  const slices: (number | undefined)[] = [];
  /** The scheduler also tells of other programs' threads. */
  const ownThreads = new Set<number>();

  function start(state: ThreadState, time: Nanoseconds, cpu: number, stopReason: number): void {
    const wakeup = woken.get(state) ?? { wakeup: time, wakeupCpu: NONE };
    woken.delete(state);
    running.set(
      state,
      threadRuns.push({ thread: state.index, ...wakeup, start: time, end: NaN, cpu, stopReason }),
    );
  }

  function stop(state: ThreadState | undefined, time: Nanoseconds, stopReason: number): void {
    const row = state && running.get(state);
    if (row === undefined) return;
    running.delete(state!);
    threadRuns.columns.end[row] = time;
    threadRuns.columns.stopReason[row] = stopReason;
  }

  const sample = (what: string) => (): void => {
    const offset = events.protocol >= SAMPLE_THREAD_FIRST_SINCE ? THREAD_BYTES : 0;
    clock.nextPacked(clock.scheduler, offset, events.fieldBytes - THREAD_BYTES);
    builder.skip(what);
  };

  return {
    handlers: {
      FiberEnter() {
        const [time, host] = [clock.next(clock.thread, 0), threads.byId(events.u32(16))];
        stop(host.fiber, time, StopReason.fiberSwitch);
        host.fiber = threads.fiberNamed(events.address(8));
        if (events.protocol >= FIBER_GROUPS_SINCE) host.fiber.groupHint ||= events.i32(20);
        ownThreads.add(host.fiber.index);
        start(host.fiber, time, 0, StopReason.fiberSwitch);
      },
      FiberLeave() {
        const host = threads.byId(events.u32(8));
        stop(host.fiber, clock.next(clock.thread, 0), StopReason.fiberSwitch);
        host.fiber = undefined;
      },
      ContextSwitch() {
        const time = clock.next(clock.scheduler, 0);
        const [from, to, cpu] = [events.u32(8), events.u32(12), events.u8(16)];
        if (from !== 0) stop(threads.byId(from), time, toStopReason(events.u8(17), events.u8(18)));
        if (slices[cpu] !== undefined) cpuSlices.columns.end[slices[cpu]] = time;
        slices[cpu] = undefined;
        if (to === 0) return;
        start(threads.byId(to), time, cpu, StopReason.unknown);
        slices[cpu] = cpuSlices.push({ cpu, start: time, end: NaN, thread: threads.byId(to).index });
      },
      ThreadWakeup() {
        const wakeup = clock.next(clock.scheduler, 0);
        const wakeupCpu = events.protocol >= WAKEUP_CPU_SINCE ? events.u8(12) : NONE;
        const state = threads.byId(events.u32(8));
        // Before that protocol, a wake-up of a running thread means nothing. Since, it can precede the switch.
        if (wakeupCpu !== NONE || !running.has(state)) woken.set(state, { wakeup, wakeupCpu });
      },
      ...forAll(['CallstackSample', 'CallstackSample32', 'CallstackSample16'], sample('call stack samples')),
      ...forAll(
        ['CallstackSampleContextSwitch', 'CallstackSampleContextSwitch32', 'CallstackSampleContextSwitch16'],
        sample('samples at context switches'),
      ),
    },

    finish() {
      for (const { index, track } of threads.all) if (track) ownThreads.add(index);
      threadRuns.drop((row) => !ownThreads.has(threadRuns.columns.thread[row]!));
      sortRows(threadRuns, 'thread');
      sortRows(cpuSlices, 'cpu');
    },
  };
}
