import type { Mark } from '../flow/marks';
import type { RoutineFacts } from '../flow/routine-facts';
import type { Severity } from '../protocol/severity';
import type { Routine, Span } from '../source/zone-program';

export interface Place {
  routine: Routine;
  span: Span;
}

export interface Finding {
  /** Where the user must act. */
  at: Place;
  severity: Severity;
  message: string;
  related: { at: Place; message: string }[];
}

/** What is known of the source of one language. */
export interface Facts {
  /** The routines whose faults can be trusted. */
  routines: RoutineFacts[];
  /** Those, and the ones that are damaged or too intricate. */
  all: RoutineFacts[];
  /** Begins and ends that nothing in the workspace balances. */
  orphans: Mark[];
}

export interface Rule {
  id: string;
  /** The fault, in one sentence. */
  description: string;
  check(facts: Facts): Finding[];
}
