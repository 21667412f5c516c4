import type { Nanoseconds } from '../../../protocol/capture';
import { Activity } from '../../../protocol/channels';
import { firstIndex } from '../../model/search';
import { NONE, StopReason, type Trace } from '../../model/trace';
import { type Channel, lazily } from './channel';
import { SpanList } from './span-list';

const WHILE_STOPPED: Partial<Record<number, Activity>> = {
  [StopReason.waiting]: Activity.waiting,
  [StopReason.preempted]: Activity.preempted,
  [StopReason.uninterruptible]: Activity.uninterruptible,
  [StopReason.fiberSwitch]: Activity.switchedOut,
};

/** Rows `[from, to)` of `Trace.threadRuns`. */
interface Runs {
  from: number;
  to: number;
}

/**
 * A channel for each thread that has zones, in the order of their tracks. The other threads mostly belong to the
 * profiler or the driver.
 */
export function schedulingChannels(trace: Trace): Channel[] {
  const usable = usableRuns(trace);
  const withZones = trace.tracks.filter(({ kind, zones }) => kind === 'cpu' && zones.length > 0);
  return [...new Set(withZones.map(({ thread }) => thread ?? NONE))].flatMap((thread): Channel[] => {
    if (!usable.has(thread)) return [];
    const spans = lazily(() => spansOf(trace, thread, usable));
    return [
      {
        info: { kind: 'scheduling', name: trace.threads[thread]!.name },
        sample: (window) => ({ type: 'spans', rows: [spans().sample(window, trace.threads)] }),
      },
    ];
  });
}

/** In some virtual machines the kernel's clock is not the profiler's, and no run falls within the capture. */
function usableRuns({ threadRuns, startNs, endNs }: Trace): Map<number, Runs> {
  const { thread, start, end, length } = threadRuns;
  const byThread = new Map<number, Runs>();
  for (let from = 0, to = 0; from < length; from = to) {
    let usable = false;
    for (; to < length && thread[to] === thread[from]; to++)
      usable ||= Math.min(end[to]!, endNs) > Math.max(start[to]!, startNs);
    if (usable) byThread.set(thread[from]!, { from, to });
  }
  return byThread;
}

function spansOf(trace: Trace, thread: number, runsByThread: Map<number, Runs>): SpanList {
  const { from, to } = runsByThread.get(thread)!;
  const { wakeup, wakeupCpu, start, end, stopReason } = trace.threadRuns;
  const spans = new SpanList(thread);
  for (let run = from; run < to; run++) {
    if (run > from) {
      const activity = WHILE_STOPPED[stopReason[run - 1]!] ?? Activity.stopped;
      const waker = threadOn(trace, wakeupCpu[run]!, wakeup[run]!);
      // Another program's thread is mostly just the one that a timer interrupted.
      const isOurs = waker !== thread && runsByThread.has(waker);
      spans.add(activity, end[run - 1]!, wakeup[run]!, isOurs ? waker : NONE);
    }
    spans.add(Activity.ready, wakeup[run]!, start[run]!);
    const stillRuns = run === to - 1 && Number.isNaN(end[run]);
    spans.add(Activity.running, start[run]!, stillRuns ? trace.endNs : end[run]!);
  }
  return spans;
}

function threadOn({ cpuSlices }: Trace, processor: number, timeNs: Nanoseconds): number {
  const { cpu, start, end, thread, length } = cpuSlices;
  const isLater = (slice: number): boolean =>
    cpu[slice] === processor ? start[slice]! > timeNs : cpu[slice]! > processor;
  const slice = firstIndex(0, length, isLater) - 1;
  return cpu[slice] === processor && !(end[slice]! < timeNs) ? thread[slice]! : NONE;
}
