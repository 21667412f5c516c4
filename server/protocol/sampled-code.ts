/** What a sampling profiler saw a thread do in a zone's self time. */

import type { Nanoseconds, ZoneRef } from './capture';
import type { ZoneOrigin } from './source-link';

/** The innermost of the program's own functions in some call stacks. In a stack without one, the innermost of all. */
export interface SampledFunction {
  function: string;
  /** The function of a library or of the system that it had called, if it was not running itself. */
  callee?: string;
  file?: string;
  /** The one with most samples. */
  line?: number;
  /** Its share of all the samples, from 0 to 1. */
  share: number;
  /** For `sampledOrigin`. */
  place: number;
}

export interface SampledCode {
  sampleCount: number;
  /** The time that the samples stand for. A thread is sampled only while it runs. */
  sampledNs: Nanoseconds;
  /** The most sampled first. Of many, only the first. */
  functions: SampledFunction[];
}

export interface SampledCodeQueries {
  /** Null for a zone that has no samples in any section. */
  sampledCode(section: ZoneRef): { section: SampledCode; all: SampledCode } | null;
  sampledOrigin(place: number): ZoneOrigin;
}

export const sampledName = ({ function: name, callee }: SampledFunction): string =>
  callee === undefined ? name : `${name} → ${callee}`;
