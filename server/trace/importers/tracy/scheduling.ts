import { NONE, StopReason } from '../../model/trace';
import { timeOrNaN, U32, U64 } from './fields';
import type { Reading } from './reading';
import { SINCE } from './version';

export const CPU_LISTS = 256;
const FIBER_SWITCH = 99;

/** By the state in which the thread was left. Below 100 are Windows' thread states, from there Linux's. */
const STOP_REASONS = new Map<number, number>([
  [1, StopReason.preempted], // ready
  [3, StopReason.preempted], // standby
  [5, StopReason.waiting],
  [7, StopReason.preempted], // deferred ready
  [101, StopReason.uninterruptible],
  [103, StopReason.preempted],
  [104, StopReason.waiting],
]);

export function readScheduling(reading: Reading): void {
  const { payload } = reading;
  payload.place = 'its context switches';
  payload.each(() => readThreadRuns(reading));
  payload.skip(U64); // total of slices
  for (let cpu = 0; cpu < CPU_LISTS; cpu++) readCpuSlices(reading, cpu);
  payload.skipList(2 * U64); // each thread's process
  payload.skipList(2 * U64 + 2 * U32); // each thread's totals
}

function readThreadRuns({ payload, version, builder, threads }: Reading): void {
  const thread = threads.byId(payload.key());
  let time = 0;
  payload.each(() => {
    const wakeup = (time += payload.i64());
    const start = timeOrNaN((time += payload.i64()));
    const end = timeOrNaN((time += payload.i64()));
    const cpu = payload.u8();
    const stopReason = toStopReason(payload.i8(), payload.i8());
    payload.skip(U64); // the thread that ran a fiber
    const wakeupCpu = version >= SINCE.wakeupCpu ? payload.u8() : NONE;
    builder.threadRuns.push({
      thread,
      wakeup,
      // The two times are equal where no wake-up was seen.
      wakeupCpu: wakeup === start ? NONE : wakeupCpu,
      start,
      end,
      cpu,
      stopReason,
    });
  });
}

export function toStopReason(reason: number, state: number): number {
  return reason === FIBER_SWITCH ? StopReason.fiberSwitch : (STOP_REASONS.get(state) ?? StopReason.unknown);
}

function readCpuSlices({ payload, builder, threads }: Reading, cpu: number): void {
  let time = 0;
  payload.each(() => {
    const start = (time += payload.i64());
    const end = timeOrNaN((time += payload.i64()));
    builder.cpuSlices.push({ cpu, start, end, thread: threads.bySystemIndex(payload.u16()) });
  });
}
