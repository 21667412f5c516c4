/** What a capture check is. To add one, write it in a file of its own, and list it in index.ts. */

import type { ZoneRef } from '../../protocol/capture';
import type { Finding, FindingExample } from '../../protocol/findings';
import type { Trace } from '../model/trace';
import type { Blame } from './blame';

export const MOST_EXAMPLES = 5;

export interface Check {
  /** Users' scripts and saved repairs name the check by it, so it must never change. */
  id: string;
  /**
   * Returns what is wrong in the trace. It may also flag zones whose times prove false, and it applies its repair if
   * the user has turned that on. Both kinds of change go through `revise`.
   */
  run(trace: Trace, context: CheckContext): Fault[];
}

export interface CheckContext {
  /** Whether the user has turned on this check's repair. */
  isRepairOn: boolean; /** Collects the zones of each finding, and knows those that an earlier check has reported. */
  blame: Blame;
}

/** A finding as a check returns it. `faultOf` makes one from a set of zones, and `examine` adds the examples. */
export interface Fault extends Omit<Finding, 'check' | 'examples' | 'repair'> {
  zones: ZoneRef[];
  /** Only for a fault that lies in no zone. Otherwise the first of `zones` are the examples. */
  examples?: FindingExample[];
  /** The label of the repair that is offered. */
  repair?: string;
}
