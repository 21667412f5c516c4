/** Checks, over the whole workspace, that each begin or end which a routine leaves to its callers has a counterpart. */

import { groupBy } from '../../collections';
import { isWord, unicode } from '../unicode';
import { areOpposite, Counterparts } from './counterparts';
import { RETURNED } from './effects';
import { exemptionFinder } from './exemptions';
import { type UnpairedMark, unpairedMarksIn } from './unpaired';
import { callsApi, chainOf, type Mark, shareFamily } from './marks';
import { homeFinder, joinCalls, joinWrappers, nearestFirst, type PathOf } from './matching';
import { atOrigins } from './origins';
import type { RoutineFacts } from './routine-facts';
import { endsOnlyIfOpen } from './summary';
import { endsTokenAgain, surplusFinder } from './surplus';

export interface Balance {
  /**
   * The begins and ends that have no counterpart. Each is listed where it originates, and not again in every caller.
   */
  unbalancedMarks: Mark[];
  /** The marks of the same class or file that balance one which its function leaves to its callers. */
  counterpartsOf(mark: Mark): Mark[];
  /** Whether some caller is seen to hold both ends of the zone of such a mark. */
  isPaired(mark: Mark): boolean;
  /** The calls for which an unbalanced mark stands, if there are too many to report each. */
  callsBehind(mark: Mark): Mark[];
}

export function balance(all: RoutineFacts[], pathOf: PathOf): Balance {
  const counterparts = new Counterparts(homeFinder(all, pathOf));
  for (const facts of all) joinCalls(facts, counterparts);
  const unpairedMarks = unpairedMarksIn(all);
  joinWrappers(unpairedMarks, counterparts);

  const byMark = new Map(unpairedMarks.map((each) => [each.mark, each]));
  const isOneTooMany = surplusFinder(all, byMark, counterparts);
  const isSelfBalancing = selfBalancing(all);
  // A token that a wrapper keeps may be ended anywhere. But where other callers end it themselves, so should one that
  // ends its other zones.
  const isLeftBehind = ({ mark, hasZones }: UnpairedMark): boolean =>
    hasZones &&
    mark.role === 'begin' &&
    !mark.guard &&
    mark.through.some((inner) => inner.kept && inner.handle === mark.handle && counterparts.isPaired(inner));
  const leftBehind = new Set(unpairedMarks.filter(isLeftBehind).map(({ mark }) => mark));
  const needsNone = (mark: Mark): boolean => isSelfBalancing(mark) && !leftBehind.has(mark);
  const isBalanced = (mark: Mark): boolean =>
    needsNone(mark)
      ? !(mark.inferred === 'command' && mark.repeats && isOneTooMany(mark))
      : counterparts.has(mark) && !isOneTooMany(mark) && !isLost(mark);
  const hasCallableCounterpart = (mark: Mark): boolean =>
    isBalanced(mark) && counterparts.of(mark).some((other) => byMark.get(other)?.reachesCallers ?? true);
  const endsByFlag = (begin: Mark): boolean =>
    counterparts.atHome(begin).some(({ onlyIfOpen }) => onlyIfOpen);
  // A callee's side effect is blamed on this caller only if some other caller is seen to balance it.
  const arisesHere = (mark: Mark): boolean =>
    mark.through.every((inner) => {
      if (inner.routine === mark.routine) return isBalanced(inner) || arisesHere(inner);
      // A zone that is ended by its flag may stay open for whichever call comes next.
      if (mark.isSideEffect && mark.role === 'begin' && endsByFlag(inner)) return false;
      if (counterparts.isPaired(inner) || mark.thread) return isBalanced(inner);
      return !mark.isSideEffect && hasCallableCounterpart(inner);
    });
  const isExempt = exemptionFinder(all, byMark, counterparts);
  const isSuspect = (each: UnpairedMark): boolean =>
    each.mark.uncertainty
      ? isOneTooMany(each.mark)
      : !isBalanced(each.mark) && arisesHere(each.mark) && !isExempt(each);

  // Repeat until nothing changes: once a function has a counterpart, each call of it needs one too.
  for (let isSettled = false; !isSettled;) {
    const free = unpairedMarks.filter(({ mark }) => !counterparts.has(mark));
    const pairs = nearestFirst(free.filter(isSuspect), free, pathOf);
    for (const pair of pairs) counterparts.join(...pair);
    isSettled = pairs.length === 0;
  }

  const suspects = atOrigins(
    unpairedMarks.filter((each) =>
      each.mark.role === 'end' && each.mark.handle ? endsTokenAgain(each) : isSuspect(each),
    ),
    unpairedMarks,
    all,
  ).filter(({ facts }) => !facts.unchecked);
  const suspectsIn = groupBy(suspects, ({ facts }) => [facts]);
  const isRepetition = (each: UnpairedMark): boolean => {
    const beside = suspectsIn(each.facts);
    return beside.slice(0, beside.indexOf(each)).some((earlier) => areAlternatives(earlier, each));
  };
  return {
    unbalancedMarks: suspects.filter((each) => !isRepetition(each)).map(({ mark }) => mark),
    counterpartsOf: (mark) => counterparts.atHome(mark),
    isPaired: (mark) => counterparts.isPaired(mark),
    callsBehind: (mark) => byMark.get(mark)?.unbalancedCalls ?? [],
  };
}

/** Nothing can end a zone whose token goes into a local variable that is mentioned nowhere else. */
const isLost = ({ role, handle = '', kept, routine }: Mark): boolean =>
  role === 'begin' && !kept && isWord(handle) && routine.text.split(unicode(`\\b${handle}\\b`)).length === 2;

/**
 * Finds the marks that need no counterpart: a guard or token lives on, an end knows whether a zone is open, or whole
 * lists are labelled at both ends.
 */
function selfBalancing(all: RoutineFacts[]): (mark: Mark) => boolean {
  const beginners = groupBy(
    all.filter(({ unpaired, uncertainMarks }) =>
      [...unpaired, ...uncertainMarks].some(({ role }) => role === 'begin'),
    ),
    ({ routine }) => [routine.owner],
  );
  const testsFlag = (end: Mark, facts: RoutineFacts): boolean => {
    const { routine, locals } = facts;
    const flags = beginners(routine.owner)
      .filter(({ sites }) => sites.some((site) => areOpposite(site, end)))
      .flatMap(({ written }) => written.filter((flag) => !locals.has(flag)));
    return endsOnlyIfOpen(end, facts, flags);
  };
  const flagged = new Set(
    all.flatMap((facts) => facts.unpaired.filter((mark) => mark.role === 'end' && testsFlag(mark, facts))),
  );
  // One back end's flag does not protect another.
  const isFlagged = (mark: Mark): boolean =>
    flagged.has(mark) || !chainOf(mark, (inner) => !flagged.has(inner)).some(callsApi);
  const spanning = all.flatMap(({ sites }) =>
    sites.filter((each) => each.spansRecording && !each.isListLabel),
  );
  return (mark) =>
    mark.guard === true ||
    mark.kept === true ||
    mark.isListLabel === true ||
    mark.handle === RETURNED ||
    isFlagged(mark) ||
    (mark.spansRecording === true && spanning.some((other) => areOpposite(mark, other))) ||
    spanning.some((end) => isRestartAfter(end, mark));
}

/** A flush ends the label of a list, submits the list, and begins the label again. */
const isRestartAfter = (end: Mark, begin: Mark): boolean =>
  end.routine === begin.routine && end.role === 'end' && end.order < begin.order && areOpposite(end, begin);

/**
 * Marks that are unpaired on different paths of one routine are one fault, as when each branch ends the previous zone
 * and begins the next.
 */
function areAlternatives({ mark: first, facts }: UnpairedMark, { mark: second }: UnpairedMark): boolean {
  const areLeftTogether = facts.verdicts.some(({ outcomes }) =>
    outcomes.some(({ marks }) => marks.includes(first) && marks.includes(second)),
  );
  return first.role === second.role && shareFamily(first, second) && !areLeftTogether;
}
