/** Moves the blame from many callers to the one function that unbalances them all. */

import { groupBy } from '../../collections';
import { chainOf, type Mark } from './marks';
import type { RoutineFacts } from './routine-facts';
import { passesOnName } from './summary';
import type { UnpairedMark } from './unpaired';

/** Fewer warnings than this may well be separate mistakes. */
const MANY_CALLS = 5;

export function atOrigins(
  suspects: UnpairedMark[],
  unpairedMarks: UnpairedMark[],
  all: RoutineFacts[],
): UnpairedMark[] {
  return atCommonCallees(atForgetfulCallees(suspects, unpairedMarks, all), unpairedMarks, all);
}

/** One caller can balance a callee's forgotten end by accident. Where half or more do not, the callee is at fault. */
function atForgetfulCallees(
  suspects: UnpairedMark[],
  unpairedMarks: UnpairedMark[],
  all: RoutineFacts[],
): UnpairedMark[] {
  const inside = ({ isSideEffect, thread, through }: Mark): Mark[] =>
    isSideEffect && !thread ? through : [];
  const callsOf = groupBy(
    all.flatMap(({ sites }) => sites),
    inside,
  );
  const suspectsFor = groupBy(suspects, ({ mark }) => inside(mark));
  const origins = unpairedMarks.filter(
    ({ mark, hasZones }) => hasZones && suspectsFor(mark).length >= Math.max(callsOf(mark).length / 2, 2),
  );
  const replaced = new Set(origins.flatMap(({ mark }) => suspectsFor(mark)));
  return [...new Set([...suspects, ...origins])].filter((each) => !replaced.has(each));
}

/**
 * Where most calls that lead to a function's zone leave it unbalanced, their authors do not know of that zone, or it
 * balances in a way that is not seen. Either way there is one thing to mend or to silence.
 */
function atCommonCallees(
  suspects: UnpairedMark[],
  unpairedMarks: UnpairedMark[],
  all: RoutineFacts[],
): UnpairedMark[] {
  if (suspects.length < MANY_CALLS) return suspects;
  // A caller that names a zone knows of it.
  const behind = (mark: Mark): Mark[] => (mark.thread ? [] : chainOf(mark, (inner) => !passesOnName(inner)));
  const suspectsFor = groupBy(suspects, ({ mark }) => behind(mark));
  const paired = all.flatMap(({ verdicts }) => verdicts.flatMap(({ pairs }) => pairs));
  const pairedFor = groupBy([...new Set(paired.flatMap(({ begin, end }) => [begin, end]))], behind);
  const excess = ({ mark }: UnpairedMark): number => suspectsFor(mark).length - pairedFor(mark).length;

  const left = new Set(suspects);
  const origins: UnpairedMark[] = [];
  const candidates = unpairedMarks.filter((each) => excess(each) > 0 && !each.facts.unchecked);
  for (const origin of candidates.sort((a, b) => excess(b) - excess(a))) {
    const calls = suspectsFor(origin.mark).filter((each) => left.has(each));
    if (calls.length < MANY_CALLS) continue;
    for (const each of calls) left.delete(each);
    origin.unbalancedCalls = calls.map(({ mark }) => mark);
    origins.push(origin);
  }
  return [...left, ...origins];
}
