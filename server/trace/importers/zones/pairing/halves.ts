import type { Nanoseconds } from '../../../../protocol/capture';
import type { Table } from '../../../model/table';
import { NONE } from '../../../model/trace';

/** The begins and ends of one GPU context, each thread's in the order of recording. An end names no zone. */
export const HALVES = {
  /** NONE for an end. */
  site: Int32Array,
  /** NONE for an end that does not say, as those of Tracy's serial C API. */
  thread: Int32Array,
  cpu: Float64Array,
  /** NaN for a timestamp that never arrived. */
  gpu: Float64Array,
  query: Uint32Array,
};
export type Halves = Table<typeof HALVES>;

/** What the CPU's zones say of an end that names no thread. */
export interface CpuEvidence {
  /** Whether the thread of this begin is known not to have recorded the end. */
  isForeign(begin: number, end: number): boolean;
  /** When the CPU zone ends in which this begin was recorded. NaN without one. */
  jobEndOf(begin: number): Nanoseconds;
}

export const Doubt = {
  none: 0,
  /** The pair is believed only if it lasts about as long as the other sections of its site. */
  unlessUsual: 1,
  always: 2,
} as const;

/** Row for row with the halves. */
export class Pairs {
  /** The other half, or NONE. */
  readonly partner: Int32Array;
  /** For a begin, the one under it on its stack. */
  readonly parent: Int32Array;
  /** For a begin. */
  readonly doubt: Uint8Array;

  constructor(readonly halves: Halves) {
    this.partner = new Int32Array(halves.length).fill(NONE);
    this.parent = new Int32Array(halves.length).fill(NONE);
    this.doubt = new Uint8Array(halves.length);
  }

  join(begin: number, end: number): void {
    this.partner[begin] = end;
    this.partner[end] = begin;
  }

  castDoubt(begin: number, doubt: number): void {
    this.doubt[begin] = Math.max(this.doubt[begin]!, doubt);
  }

  /** NaN without an end, or without a timestamp. */
  durationOf(begin: number): Nanoseconds {
    const { gpu } = this.halves;
    const end = this.partner[begin]!;
    return end === NONE ? NaN : gpu[end]! - gpu[begin]!;
  }
}

export function rowsWhere({ length }: Halves, test: (row: number) => boolean): Uint32Array {
  const rows = new Uint32Array(length);
  let count = 0;
  for (let row = 0; row < length; row++) if (test(row)) rows[count++] = row;
  return rows.subarray(0, count);
}

export const beginsOf = (halves: Halves): Uint32Array =>
  rowsWhere(halves, (row) => halves.site[row] !== NONE);

/** Whether ends name no thread, though several begin zones. */
export function isStackShared(halves: Halves): boolean {
  const { site, thread } = halves;
  const first = thread[site.findIndex((each) => each !== NONE)];
  return thread.includes(NONE) && site.some((each, row) => each !== NONE && thread[row] !== first);
}
