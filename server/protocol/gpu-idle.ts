/** The times at which no GPU zone runs, and what the CPU did in them. */

import type { Nanoseconds, TimeRange, ZoneRef, ZoneSite } from './capture';

export interface GapZone extends Pick<ZoneSite, 'name' | 'file' | 'line'> {
  section?: ZoneRef;
}

export interface IdleGap extends TimeRange {
  /** The GPU work that ends it. */
  next: GapZone;
  /** When that was launched or recorded, if the capture says. */
  launchedNs?: Nanoseconds;
  /** The zone in which the CPU spent most of it, and how much. */
  cpu?: GapZone & { thread: string; totalNs: Nanoseconds };
}

/** Between one device's first work and its last. */
export interface GpuIdle {
  /** Empty where the capture does not tell devices apart. */
  device: string;
  spanNs: Nanoseconds;
  idleNs: Nanoseconds;
  gapCount: number;
  /** The longest, longest first. */
  gaps: IdleGap[];
}

export interface IdleQueries {
  /** Without a range, in the whole capture. */
  gpuIdle(request: { range?: TimeRange }): GpuIdle[];
}
