/** The conditions that a begin-only or end-only function depends on, to be compared with its counterpart's. */

import { isDeepStrictEqual } from 'node:util';
import { not, subjectsOf, variablesIn } from '../index/expressions';
import type { Test } from '../index/zone-program';
import { IS_UNWINDING } from '../markup/control';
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
  /** The tests of arguments and locals, which the counterpart may know by another name, or not at all. */
  ownTests: Tested[];
  /** It queues a command, and the replay has conditions of its own. */
  isQueued: boolean;
  /** The branches around its marks, and those that return before them. */
  arms: Enclosure[];
  returning: Enclosure[];
}

export const testedIn = (enclosures: Enclosure[]): Tested[] =>
  enclosures.flatMap((each) =>
    each.kind === 'arm'
      ? subjectsOf(each.test.condition).map((subject) => ({ subject, test: each.test }))
      : [],
  );

/** Undefined if the function does more with zones than begin one, or end one. */
export function conditionsOf(mark: Mark, facts: RoutineFacts): Conditions | undefined {
  const { routine, returns, locals, verdicts, events, unpaired } = facts;
  const marks = facts.sites.filter((other) => shareFamily(other, mark) && !other.guard);
  const isPlain = (each: Mark): boolean =>
    each.role === mark.role &&
    unpaired.includes(each) &&
    !each.within.some(({ kind }) => kind === 'loop') &&
    !returns.some(({ order, hiddenIn }) => hiddenIn && order < each.order);
  // Other work may ask, whenever it needs to, for an end that knows whether its zone is open.
  const isFlush = !facts.onlyForwards && mark.through.some(({ onlyIfOpen }) => onlyIfOpen);
  // A result that signals the begin is for the caller to test, and a zone on a cancelled list needs no end. Of several
  // mentions of a command's tag, some may only log or validate it.
  const isExempt =
    isFlush ||
    (mark.inferred === 'command' && marks.length > 1) ||
    [mark, ...verdicts].some(({ signalledBy }) => signalledBy) ||
    events.some(({ event }) => event === 'cancel');
  if (isExempt || !marks.includes(mark) || !marks.every(isPlain)) return undefined;

  // Each may test whether its own entry point was loaded.
  const all = marks.map((each) =>
    testedIn(enclosuresBefore(each, returns)).filter(
      ({ subject }) => !subject.endsWith(each.callee) && !IS_UNWINDING.test(subject),
    ),
  );
  const isOwn = ({ subject }: Tested): boolean =>
    variablesIn(subject).some(
      (name) => locals.has(name) || routine.parameters.some((each) => each.name === name),
    );
  return {
    mark: marks[0]!,
    choices: all.map((tested) => tested.filter((each) => !isOwn(each))),
    ownTests: all.flat().filter(isOwn),
    isQueued: marks.flatMap((each) => chainOf(each)).some(({ inferred }) => inferred === 'command'),
    arms: marks.flatMap(({ within }) => within),
    returning: returns.flatMap(({ within }) => within),
  };
}

/** How `test` comes out in those of `enclosures` that make it. */
const outcomesOf = ({ condition }: Test, enclosures: Enclosure[]): boolean[] =>
  enclosures.flatMap((each) => {
    if (each.kind !== 'arm' || each.isCase) return [];
    if (isDeepStrictEqual(each.test.condition, condition)) return [each.holds];
    return isDeepStrictEqual(not(each.test.condition), condition) ? [!each.holds] : [];
  });

/** Whether `test` only decides which call is made. */
export const choosesBy = (test: Test, { arms }: Conditions): boolean =>
  new Set(outcomesOf(test, arms)).size === 2;

/** A test by which `whole` chooses between two calls, while `part` has a call for only one of its outcomes. */
export function testWithMissingCase(whole: Conditions, part: Conditions): Test | undefined {
  const served = (test: Test): boolean[] => [
    ...outcomesOf(test, part.arms),
    ...outcomesOf(test, part.returning).map((holds) => !holds),
  ];
  if (part.choices.length >= whole.choices.length) return undefined;
  return testedIn(whole.arms).find(({ test }) => choosesBy(test, whole) && new Set(served(test)).size === 1)
    ?.test;
}
