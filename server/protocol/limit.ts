import type { Nanoseconds, ZoneRef } from './capture';

/** `serial`: each processor waits for the other. `paced`: both wait for the display or a limiter. */
export type LimitVerdict = 'gpu' | 'cpu' | 'serial' | 'paced' | 'unknown';

/** What a thread waits for. The display stands for a frame limiter too. */
export type Awaited = 'gpu' | 'display' | 'thread' | 'lock' | 'unknown';

/** What a capture lacks for a verdict. */
export type Missing =
  | 'frames'
  | 'exact-times'
  | 'gpu-zones'
  | 'gpu-times'
  | 'gpu-clock'
  | 'cpu-zones'
  | 'awaited-work'
  | 'wait-zone';

/** A place where a thread waits. */
export interface WaitSite {
  /** Null outside any zone. */
  zone: string | null;
  file?: string;
  line?: number;
  section?: ZoneRef;
  on: Awaited;
  waitNs: Nanoseconds;
}

/** What limits the median frame of a capture, or of some of its frames. All times are medians. */
export interface Limit {
  verdict: LimitVerdict;
  /** From the start of one frame to that of the next. Paced ones that are long and short by turns give their mean. */
  frameNs: Nanoseconds;
  /** The frame's own thread, waits left out. Null if it has no zones. */
  cpuBusyNs: Nanoseconds | null;
  /** A union over queues. Null without GPU zones. */
  gpuBusyNs: Nanoseconds | null;
  /** Present where the GPU's queues work on different frames at once, so that it has more room than `gpuBusyNs` shows. */
  busiestQueueNs?: Nanoseconds;
  /** Where the frame's thread hands each frame to another, as on Android and in Chromium. */
  renderThreadBusyNs?: Nanoseconds;
  /** The wait that shows the verdict: in a serial frame, the one that forces it. */
  wait?: WaitSite;
  /** Another thread, whose work the frame's own waits for. */
  thread?: string;
  /** For a paced frame, how much more work would fit. */
  headroomNs?: Nanoseconds;
  /** Why the verdict is unknown. */
  missing?: Missing;
}

export interface ExplainedLimit extends Limit {
  /** The verdict with its figures, for people. */
  explanation: string;
}
