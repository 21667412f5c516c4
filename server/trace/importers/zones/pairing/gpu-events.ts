import type { Nanoseconds } from '../../../../protocol/capture';
import type { Table } from '../../../model/table';
import { NONE } from '../../../model/trace';

/** The begins and ends of one GPU context, each thread's in the order of recording. An end names no zone. */
export const GPU_EVENTS = {
  /** NONE for an end. */
  site: Int32Array,
  /** NONE for an end that does not say, as those of Tracy's serial C API. */
  thread: Int32Array,
  cpu: Float64Array,
  /** NaN for a timestamp that never arrived. */
  gpu: Float64Array,
  query: Uint32Array,
};
export type GpuEvents = Table<typeof GPU_EVENTS>;

/** What the CPU's zones say of an end that names no thread. */
export interface CpuEvidence {
  /** Whether the thread of this begin is known not to have recorded the end. */
  isForeign(begin: number, end: number): boolean;
  /** When the CPU zone ends in which this begin was recorded. NaN without one. */
  jobEndOf(begin: number): Nanoseconds;
}

/** How sure it is that a begin has been given its own end. */
export const Uncertainty = {
  none: 0,
  /** The pair is believed only if it lasts about as long as the other sections of its site. */
  unlessUsual: 1,
  always: 2,
} as const;

/** A pairing of one context's events. Its columns have a row for each event. */
export class Pairs {
  /** The end of a begin, or the begin of an end, or NONE. */
  readonly partner: Int32Array;
  /** For a begin, the begin of the zone around it. */
  readonly parent: Int32Array;
  /** For a begin, one of `Uncertainty`. */
  readonly uncertainty: Uint8Array;

  constructor(readonly gpuEvents: GpuEvents) {
    this.partner = new Int32Array(gpuEvents.length).fill(NONE);
    this.parent = new Int32Array(gpuEvents.length).fill(NONE);
    this.uncertainty = new Uint8Array(gpuEvents.length);
  }

  join(begin: number, end: number): void {
    this.partner[begin] = end;
    this.partner[end] = begin;
  }

  markUncertain(begin: number, uncertainty: number): void {
    this.uncertainty[begin] = Math.max(this.uncertainty[begin]!, uncertainty);
  }

  /** NaN without an end, or without a timestamp. */
  durationOf(begin: number): Nanoseconds {
    const { gpu } = this.gpuEvents;
    const end = this.partner[begin]!;
    return end === NONE ? NaN : gpu[end]! - gpu[begin]!;
  }
}

export function rowsWhere({ length }: GpuEvents, test: (row: number) => boolean): Uint32Array {
  const rows = new Uint32Array(length);
  let count = 0;
  for (let row = 0; row < length; row++) if (test(row)) rows[count++] = row;
  return rows.subarray(0, count);
}

export const beginsOf = (gpuEvents: GpuEvents): Uint32Array =>
  rowsWhere(gpuEvents, (row) => gpuEvents.site[row] !== NONE);

/** Whether ends name no thread, though several begin zones. */
export function isStackShared(gpuEvents: GpuEvents): boolean {
  const { site, thread } = gpuEvents;
  const first = thread[site.findIndex((each) => each !== NONE)];
  return thread.includes(NONE) && site.some((each, row) => each !== NONE && thread[row] !== first);
}
