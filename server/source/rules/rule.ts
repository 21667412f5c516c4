import type { Severity } from '../../protocol/diagnostics';
import type { Routine, Span } from '../index/zone-program';
import { EXPECTS_FAILURE } from '../markup/control';
import { type Exit, type Mark, type Pair, shareFamily } from '../solve/marks';
import type { Balance } from '../solve/balance';
import type { RoutineFacts } from '../solve/routine-facts';
import type { Leak, Stray, Verdict } from '../solve/verdict';

export interface Place {
  routine: Routine;
  span: Span;
}

/** What a quick fix needs to know of a finding. */
export type Fault =
  | { kind: 'skipped-end'; exit: Exit; leaks: Leak[] }
  | { kind: 'conditional-end'; leak: Leak }
  | { kind: 'stray-end'; stray: Stray }
  | { kind: 'never-begun'; end: Mark }
  | { kind: 'handed-over'; begin: Mark; end: Mark }
  | { kind: 'many-calls'; calls: Mark[] }
  | { kind: 'discarded-guard'; guard: Mark }
  | { kind: 'guard-outlives'; guard: Mark; finish: Place };

export interface Finding {
  fault?: Fault;
  /** Where the user must act. */
  at: Place;
  severity: Severity;
  message: string;
  related: { at: Place; message: string }[];
}

/** What is known of the source of one language. */
export interface Facts extends Balance {
  /** The routines that were fully analysed. */
  routines: RoutineFacts[];
  /** Every routine, including those with syntax errors and those past a limit. */
  all: RoutineFacts[];
  /** False when only a part of a project was read, so that nothing follows from what is absent. */
  isWhole: boolean;
  /** The text of the file that a routine stands in. */
  fileText(routine: Routine): string;
}

export interface Rule {
  id: string;
  /** The fault, in one sentence. */
  description: string;
  check(facts: Facts): Finding[];
}

export const verdictsOf = ({ routines }: Facts): Verdict[] => routines.flatMap(({ verdicts }) => verdicts);

/** The pairs of the routine and family of `mark`. */
export const pairsBeside = (mark: Mark, { routines }: Facts): Pair[] =>
  (routines.find(({ routine }) => routine === mark.routine)?.verdicts ?? [])
    .flatMap(({ pairs }) => pairs)
    .filter(({ begin }) => shareFamily(begin, mark));

/** Whether some code was not read, or a routine that `matters` was past a limit. */
export const hasUnseen = ({ isWhole, all }: Facts, matters: (routine: Routine) => boolean): boolean =>
  !isWhole || all.some(({ unchecked, routine }) => unchecked === 'intricate' && matters(routine));

/** Whether `mark` may be balanced by a caller, or a method of the same class, that was not analysed. */
export function mayHaveUnseenPartner(mark: Mark, facts: Facts): boolean {
  const { name, owner } = mark.routine;
  const isRelated = (other: Routine): boolean =>
    other.text.includes(name) || (owner !== undefined && other.owner === owner);
  // A function that ends its other zones itself gives no reason to think that it leaves this one to others.
  return hasUnseen(
    facts,
    (other) => isRelated(other) && pairsBeside(mark, facts).every(({ begin }) => begin === mark),
  );
}

/**
 * The marks with no counterpart that unanalysed code cannot balance either. A token in a local variable can be ended
 * nowhere else.
 */
export const surelyUnbalanced = (facts: Facts, role: Mark['role']): Mark[] =>
  facts.unbalancedMarks
    .filter((mark) => mark.role === role && (mark.handle !== undefined || !mayHaveUnseenPartner(mark, facts)))
    .filter(({ routine, span }) => !EXPECTS_FAILURE.test(routine.text.slice(0, span.start)));
