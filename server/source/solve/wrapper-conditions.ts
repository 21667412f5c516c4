/** The conditions that a begin-only or end-only function depends on, to be compared with its counterpart's. */

import { subjectsOf, variablesIn } from '../index/expressions';
import type { Test } from '../index/zone-program';
import { chainOf, enclosuresBefore, type Enclosure, type Mark, shareFamily } from './marks';
import type { RoutineFacts } from './routine-facts';

/** Something that is tested on the way to a mark. */
export interface Tested {
  subject: string;
  test: Test;
}

export interface Conditions {
  mark: Mark;
  /** For each of the marks that the function chooses among, what is tested on the way to it. */
  choices: Tested[][];
  /** An argument is tested too, which the counterpart may know by another name, or not at all. */
  testsArgument: boolean;
}

export const testedIn = (enclosures: Enclosure[]): Tested[] =>
  enclosures.flatMap((each) =>
    each.kind === 'arm'
      ? subjectsOf(each.test.condition).map((subject) => ({ subject, test: each.test }))
      : [],
  );

/** Its replay has conditions of its own. */
const isQueued = (mark: Mark): boolean => chainOf(mark).some(({ inferred }) => inferred === 'command');

/** Nothing where the conditions rest on local work, which cannot be compared with another routine's. */
export function conditionsOf(mark: Mark, facts: RoutineFacts): Conditions | undefined {
  const { routine, returns, locals, verdicts, events, unpaired } = facts;
  const marks = facts.sites.filter((other) => shareFamily(other, mark) && !other.guard);
  const isPlain = (each: Mark): boolean =>
    each.role === mark.role &&
    unpaired.includes(each) &&
    !each.handle &&
    !isQueued(each) &&
    !each.within.some(({ kind }) => kind === 'loop') &&
    !returns.some(({ order, hiddenIn }) => hiddenIn && order < each.order);
  // A result that tells is the caller's to test, and the zone of a cancelled list needs no end.
  const isExempt = verdicts.some(({ toldBy }) => toldBy) || events.some(({ event }) => event === 'cancel');
  if (isExempt || !marks.includes(mark) || !marks.every(isPlain)) return undefined;

  // Each may test whether its own entry point was loaded.
  const all = marks.map((each) =>
    testedIn(enclosuresBefore(each, returns)).filter(({ subject }) => !subject.endsWith(each.callee)),
  );
  const readsOneOf = (isOne: (name: string) => boolean, { subject }: Tested): boolean =>
    variablesIn(subject).some(isOne);
  if (all.flat().some((each) => readsOneOf((name) => locals.has(name), each))) return undefined;
  const isOnArgument = (each: Tested): boolean =>
    readsOneOf((name) => routine.parameters.some((parameter) => parameter.name === name), each);
  return {
    mark: marks[0]!,
    choices: all.map((tested) => tested.filter((each) => !isOnArgument(each))),
    testsArgument: all.flat().some(isOnArgument),
  };
}
