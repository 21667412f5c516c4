import type { ZoneRef } from '../../protocol/capture';
import type { Finding, FindingExample } from '../../protocol/findings';
import type { Trace } from '../model/trace';
import type { Blame } from './blame';

export const MOST_EXAMPLES = 5;

export interface Check {
  /** Scripts and stored repairs rely on it. */
  id: string;
  /** May flag zones that prove untrustworthy, and applies its repair if that is on. */
  run(trace: Trace, context: CheckContext): Fault[];
}

export interface CheckContext {
  /** Whether the user has turned on this check's repair. */
  isRepairOn: boolean;
  blame: Blame;
}

/** A finding, before its zones are looked up. */
export interface Fault extends Omit<Finding, 'check' | 'examples' | 'repair'> {
  zones: ZoneRef[];
  /** For a fault that lies in no zone. */
  examples?: FindingExample[];
  /** The label of the repair that is offered. */
  repair?: string;
}
