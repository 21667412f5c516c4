/** A routine whose calls have been given their meaning, in the views that the later steps need of it. */

import type { Assignment, Call, Routine } from '../index/zone-program';
import { EMPTIES } from '../markup/control';
import { type Event, type Exit, flatten, type Instruction, leavesRoutine, type Mark } from './marks';
import type { Verdict } from './verdict';

/** A routine or a lambda, checked from an empty stack. */
export interface Body {
  program: Instruction[];
  verdicts: Verdict[];
  uncertainMarks: Mark[];
}

interface BoundCalls extends Body {
  routine: Routine;
  /** The calls in it that are markup. */
  sites: Mark[];
  /** The call statements that are not. */
  otherStatements: Call[];
  locals: ReadonlySet<string>;
}

export interface BoundRoutine extends BoundCalls {
  /** Without those of the lambdas that run apart from it. */
  events: Event[];
  /** Its own `return`s, which decide whether later marks and events are reached. */
  returns: Exit[];
  assignments: Assignment[];
  /** The variables that it assigns to and that outlive it. */
  written: string[];
}

export function withViews(bound: BoundCalls): BoundRoutine {
  const { routine, program, otherStatements, locals } = bound;
  const instructions = flatten(program);
  const events = instructions.filter((each) => each.kind === 'event');
  const returns = instructions
    .filter((each) => each.kind === 'exit')
    .filter((exit) => leavesRoutine(exit) && exit.jump?.how === 'return');
  const assignments = instructions.filter((each) => each.kind === 'assign');
  // A parameter that is given a call's result is a working copy, and no flag of the caller's.
  const isCopy = ({ variable, value }: Assignment): boolean =>
    routine.parameters.some(({ name }) => name === variable) && value?.text.includes('(') === true;
  const written = [
    ...assignments.flatMap((each) => (isCopy(each) ? [] : each.variable)),
    ...otherStatements.flatMap(({ name, receiver }) => (EMPTIES.test(name) && receiver?.text) || []),
  ].filter((variable) => !locals.has(variable));
  return { ...bound, events, returns, assignments, written };
}
