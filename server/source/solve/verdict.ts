/** Turns the walk of one family's marks into facts: what pairs, what goes wrong, and what is left to callers. */

import { subjectsOf, truthOf, variablesIn, ZERO } from '../index/expressions';
import { isWord, unicode } from '../unicode';
import { track } from './branch-facts';
import { type Effect, THREAD } from './effects';
import {
  callsApi,
  chainOf,
  type Enclosure,
  type Exit,
  haveSameConditions,
  type Instruction,
  type Mark,
  netOf,
  onlyAround,
  type Pair,
  textOf,
  unsharedAround,
} from './marks';
import { Partners } from './partners';
import type { OpenZone } from './paths';
import { type Ending, pairsOn, type Walk, walk } from './walk';

/** A zone that some paths close and this one does not. */
export interface Leak {
  begin: Mark;
  /** The jump over its end. Without one, the end stands under a condition. */
  exit?: Exit;
  ends: Mark[];
  /** Only error paths end it, so the main path may leave it open on purpose, for other code to end. */
  mayBeMeant?: boolean;
}

/** An end that closes a zone on some paths and finds none on this one. */
export interface Stray {
  end: Mark;
  begins: Mark[];
  /** The end that has closed the zone already. Without one, the begin stands under a condition. */
  closedBy?: Mark;
}

/** What one way through the code leaves to its caller. */
export interface Outcome {
  exit?: Exit;
  /** Ends of the caller's zones, then begins. */
  marks: Mark[];
}

export interface Verdict extends Pick<Walk, 'eventsInZones' | 'guardConflicts' | 'passes'> {
  pairs: Pair[];
  leaks: Leak[];
  /** Zones that every way out leaves open by jumping over their end. They leak unless a caller ends them. */
  skipped: Leak[];
  strays: Stray[];
  outcomes: Outcome[];
  /** How the routine's result signals whether the zones were begun, if it does. */
  signalledBy?: Effect['signalledBy'];
}

export const crossesThreads = ({ begin, end }: Pair): boolean =>
  (begin.thread ?? end.thread) !== undefined &&
  (begin.thread?.serialKey === undefined || begin.thread.serialKey !== end.thread?.serialKey);

/** A guard that times a whole function on the CPU does not count, since engines put one into their wrappers too. */
export const hasOwnZones = (verdicts: Verdict[]): boolean =>
  verdicts.some(({ pairs, outcomes }) =>
    pairs.some(({ begin }) => !timesFunction(begin) || outcomes.some(({ marks }) => marks.length > 0)),
  );

const timesFunction = ({ guard, within, name, target }: Mark): boolean =>
  guard === true && within.length === 0 && !name?.literal && (!target || target.text === THREAD);

const surelyOpen = ({ path }: Ending): OpenZone[] => path.open.filter(({ mayBeClosed }) => !mayBeClosed);
/** The end of a token makes up for no zone but its own. */
const netAt = (ending: Ending): number => {
  const zones = surelyOpen(ending);
  const counts = ({ onlyIfOpen, handle }: Mark): boolean =>
    !onlyIfOpen && (handle === undefined || zones.every(({ begin }) => begin.handle === handle));
  return zones.length - ending.path.strays.filter(counts).length;
};
const isBalanced = (ending: Ending): boolean =>
  surelyOpen(ending).length === 0 && ending.path.strays.length === 0;
const isThrown = ({ exit }: Ending): boolean => exit?.jump?.how === 'throw';

export function judge(program: Instruction[], family: Mark[]): Verdict {
  const marks = new Set(family);
  const subject = { program, marks, tracking: track(program, marks) };
  const plain = walk(subject);
  const proven = plain.endings.filter(isBalanced).flatMap(({ path }) => pairsOn(path, plain));
  // Each iteration of a loop may balance although no path out of the loop does.
  const isOfRound = ({ begin, end }: Pair): boolean =>
    begin.within.at(-1)?.kind === 'loop' &&
    begin.within.at(-1) === end.within.at(-1) &&
    begin.order < end.order;
  if (proven.length === 0 && netOf(family) === 0) proven.push(...plain.pairs.filter(isOfRound));
  const partners = new Partners([...new Set(proven)], family);
  const isSound =
    plain.endings.every(isBalanced) &&
    !(plain.endings.some(({ path }) => path.mayHaveBegun) && family.some((mark) => partners.isStray(mark)));
  const result = isSound ? plain : walk(subject, partners);

  for (const [mark, entries] of result.entries) mark.inside = [...entries];

  const regular = result.endings.filter((ending) => !isThrown(ending));
  const pairs = [...result.pairs, ...pairsOutOfOrder(regular)];
  const others = (mark: Mark): Mark[] => [
    ...new Set([
      ...partners.of(mark),
      ...pairs.flatMap(({ begin, end }) => (begin === mark ? [end] : end === mark ? [begin] : [])),
    ]),
  ];
  const crossing = new Set(pairs.filter(crossesThreads).flatMap(({ begin, end }) => [begin, end]));
  const signalledBy = howResultSignals(
    regular,
    (begin, ending) => others(begin).length === 0 || isKeptOpen(begin, ending, result),
  );
  const isUniform = signalledBy !== undefined || new Set(regular.map(netAt)).size === 1;
  const isLeftToCaller = (mark: Mark, ending: Ending): boolean =>
    others(mark).length === 0 || (isUniform && netAt(ending) !== 0 && !isThrown(ending));

  const leaks = new Map<string, Leak>();
  const skipped = new Map<string, Leak>();
  const strays = new Map<Mark, Stray>();
  const outcomes: Outcome[] = [];
  for (const ending of result.endings) {
    const zones = surelyOpen(ending).filter(({ begin }) => !crossing.has(begin));
    const ends = ending.path.strays.filter((end) => !crossing.has(end));
    // A leak and a stray on one path are the same mistake. The net count of begins and ends decides which is reported.
    const net = netAt(ending);
    for (const { begin, skippedBy } of zones.filter(
      ({ begin }) => net > 0 && !isLeftToCaller(begin, ending),
    )) {
      const exit = skippedBy ?? (isThrown(ending) ? ending.exit : undefined);
      const key = `${begin.order} ${exit?.order ?? ''}`;
      const mayBeMeant = !exit && leaks.get(key)?.mayBeMeant !== false && isKeptOpen(begin, ending, result);
      leaks.set(key, { begin, exit, ends: others(begin), mayBeMeant });
    }
    for (const { begin, skippedBy: exit } of zones)
      if (exit && isLeftToCaller(begin, ending))
        skipped.set(`${begin.order} ${exit.order}`, { begin, exit, ends: others(begin) });
    for (const end of ends.filter((mark) => net < 0 && !mark.onlyIfOpen && !isLeftToCaller(mark, ending)))
      strays.set(end, { end, begins: others(end), closedBy: earlierEnd(end, others(end), ending, result) });
    const left = [...ends, ...zones.map(({ begin }) => begin)].filter((mark) => isLeftToCaller(mark, ending));
    if (!isThrown(ending)) outcomes.push({ exit: ending.exit, marks: [...new Set(left)] });
  }
  const { eventsInZones, guardConflicts, passes } = result;
  return {
    pairs,
    eventsInZones,
    guardConflicts,
    passes,
    ...certainOf([...leaks.values()], [...strays.values()]),
    skipped: [...skipped.values()],
    outcomes,
    signalledBy,
  };
}

/** Whether this is an error path: it throws, or exits from a branch after `begin` without returning success. */
const givesUp = (ending: Ending, begin: Mark): boolean =>
  isThrown(ending) ||
  (ending.exit !== undefined &&
    ending.exit.within.length > begin.within.length &&
    !/^(?:true|TRUE|Ok\(.*)$/.test(ending.exit.jump?.value ?? ''));

/** Whether the main path leaves open a zone that only error paths end. */
const isKeptOpen = (begin: Mark, ending: Ending, result: Walk): boolean =>
  !givesUp(ending, begin) &&
  begin.handle === undefined &&
  result.endings.every(
    (other) => givesUp(other, begin) || !pairsOn(other.path, result).some((pair) => pair.begin === begin),
  );

/** Jobs run in any order, so an end that is written before its begin is still that zone's. */
function pairsOutOfOrder(endings: Ending[]): Pair[] {
  return endings.flatMap((ending) =>
    surelyOpen(ending)
      .flatMap(({ begin }, index) =>
        ending.path.strays.slice(index, index + 1).map((end) => ({ begin, end })),
      )
      .filter(({ begin, end }) => begin.thread && end.thread && crossesThreads({ begin, end })),
  );
}

/** Recognises `bool Begin()`, which may end its own zone when it fails. */
function howResultSignals(
  endings: Ending[],
  isMeant: (begin: Mark, ending: Ending) => boolean,
): Effect['signalledBy'] {
  const begins = (ending: Ending): boolean =>
    netAt(ending) > 0 && surelyOpen(ending).every(({ begin }) => !begin.handle && isMeant(begin, ending));
  const resultsOf = (some: Ending[]): (string | undefined)[] => some.map(({ exit }) => exit?.jump?.value);
  const begun = resultsOf(endings.filter(begins));
  const balanced = resultsOf(endings.filter(isBalanced));
  // Where markup is switched off, it succeeds with no zone.
  const failed = balanced.filter((result) => !begun.includes(result));
  const isComplete = begun.length + balanced.length === endings.length;
  if (begun.length === 0 || failed.length === 0 || !isComplete || [...begun, ...failed].includes(undefined))
    return undefined;
  const isFalse = (result?: string): boolean => {
    const truth = truthOf(result!);
    return truth.kind === 'constant' && !truth.value;
  };
  return failed.every(isFalse) && !begun.some(isFalse) ? 'truth' : 'code';
}

function earlierEnd(end: Mark, begins: Mark[], { path }: Ending, result: Walk): Mark | undefined {
  const closings = pairsOn(path, result).filter(({ begin }) => begins.includes(begin));
  return (closings.find((pair) => pair.end !== end) ?? closings[0])?.end;
}

/**
 * Drops the faults that depend on conditions which may be equivalent, and reports each fault as a leak or a stray,
 * never both.
 */
function certainOf(allLeaks: Leak[], allStrays: Stray[]): Pick<Verdict, 'leaks' | 'strays'> {
  // A callee that begins a zone in passing may test the flag which its end keeps.
  const goesByFlag = ({ begin, ends }: Leak): boolean =>
    begin.isSideEffect === true && ends.length > 0 && ends.every(({ onlyIfOpen }) => onlyIfOpen);
  const leaks = allLeaks.filter((leak) =>
    leak.exit
      ? !lacksList(leak.exit, leak.begin)
      : !(goesByFlag(leak) || leak.ends.some((end) => mayAgree(leak.begin, end))),
  );
  const strays = allStrays.filter(({ end, begins, closedBy }) => {
    // Ending a token that may not have been begun is a common idiom, so only ending it twice is a fault.
    if (end.handle !== undefined) return closedBy !== undefined && !end.guard;
    if (leaks.some((leak) => !leak.exit && leak.ends.includes(end))) return false;
    return !begins.some((begin) => mayAgree(begin, end)) && !(closedBy && mayAgree(closedBy, end));
  });
  return { leaks, strays };
}

/** Where the list is null, as in `if (!list) return;`, no zone can have begun on it. */
const lacksList = ({ within }: Exit, { target }: Mark): boolean =>
  within.some(
    (each) =>
      each.kind === 'arm' &&
      each.holds &&
      each.test.condition.kind === 'equals' &&
      each.test.condition.value === ZERO &&
      each.test.condition.subject === target?.text,
  );

export const subjectsIn = (enclosures: Enclosure[]): string[] =>
  enclosures.flatMap((each) => (each.kind === 'arm' ? subjectsOf(each.test.condition) : []));

/** Whether a zone leaks although its begin and its end stand under the same condition. */
export const changesInBetween = ({ begin, exit, ends }: Leak): boolean =>
  !exit &&
  ends.some((end) => subjectsIn(onlyAround(end, begin)).length > 0 && haveSameConditions(begin, end));

function mayAgree(first: Mark, second: Mark): boolean {
  const sides = [onlyAround(first, second), onlyAround(second, first)];
  if (sides[1]!.length > 0 && second.handle !== undefined && testsHandle(second)) return true;
  if (subjectsIn(sides[1]!).some((subject) => isOutputOf(first, subject))) return true;
  if (isBuiltOnlyUnder(sides[0]!, second) || isBuiltOnlyUnder(sides[1]!, first)) return true;
  if (unsharedAround(first, second).length === 0 || unsharedAround(second, first).length === 0) return false;
  if (sides.flat().some(({ kind }) => kind === 'loop')) return true;
  const [ours, theirs] = sides.map(subjectsIn) as [string[], string[]];
  const own = [ours.filter((each) => !theirs.includes(each)), theirs.filter((each) => !ours.includes(each))];
  // Identical conditions were tracked exactly, and two different plain flags are independent. Only other expressions
  // may be equivalent.
  return (
    own.every(({ length }) => length > 0) && own.flat().some((subject) => !unicode(/^[\w.]+$/).test(subject))
  );
}

/** Whether there are directives among these, without which the wrapper of `mark` is empty anyway. */
function isBuiltOnlyUnder(enclosures: Enclosure[], mark: Mark): boolean {
  const directives = enclosures.filter((each) => each.kind === 'arm' && each.test.directive && each.holds);
  const shared = subjectsIn(mark.within);
  const subjects = subjectsIn(directives).filter((subject) => !shared.includes(subject));
  return subjects.length > 0 && subjects.every((subject) => isDefinedUnder(subject, mark));
}

/** Whether, in each back end, a macro or function that it calls stands under this `#if`, or makes this test itself. */
export function isDefinedUnder(subject: string, mark: Mark): boolean {
  const standsUnder = ({ routine, within }: Mark): boolean =>
    [
      ...(routine.buildCondition?.match(unicode(/[\w.]+/g)) ?? []),
      ...(routine === mark.routine ? [] : subjectsIn(within)),
    ].includes(subject);
  return standsUnder(mark) || !chainOf(mark, (inner) => !standsUnder(inner)).some(callsApi);
}

/** Whether the call is given the address of a variable, in which it may say what it has done. */
const isOutputOf = (mark: Mark, variable: string): boolean =>
  isWord(variable) &&
  unicode(String.raw`(?:&(?:mut )?|\b(?:out|ref) (?:\w+ )?)${variable}\s*[,)]`).test(textOf(mark));

function testsHandle({ handle, within }: Mark): boolean {
  return subjectsIn(within).some((subject) => subject === handle || variablesIn(subject).includes(handle!));
}
