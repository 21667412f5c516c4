/** Judges the begins and ends that routines leave to their callers, now that all routines are known. */

import { type Mark, shareFamily } from './marks';
import type { RoutineFacts } from './routine-facts';
import { isMeantHalf } from './summary';

/** The halves that nothing balances. Each is given once: where it arises, not in every caller above. */
export function orphans(all: RoutineFacts[]): Mark[] {
  const halves = all.flatMap(({ halves, isBare }) =>
    halves.map((mark) => ({ mark, isMeant: isMeantHalf(mark, isBare && !mark.incidental) })),
  );
  const maybes = all.flatMap(({ doubtful, isBare }) =>
    doubtful.map((mark) => ({ mark, isMeant: isMeantHalf(mark, isBare) })),
  );
  const candidates = [...halves, ...maybes];

  const balanced = new Set<Mark>();
  const credit = (mark: Mark): void => {
    if (balanced.has(mark)) return;
    balanced.add(mark);
    mark.through.forEach(credit);
  };
  for (const { pairs } of all.flatMap(({ verdicts }) => verdicts))
    for (const { begin, end } of pairs) [...begin.through, ...end.through].forEach(credit);
  for (const { mark } of maybes) mark.through.forEach(credit);
  for (const { mark, isMeant } of halves) {
    const hasTwin = candidates.some(
      (other) =>
        other.mark.role !== mark.role &&
        shareFamily(other.mark, mark) &&
        ((isMeant && other.isMeant) || areRelated(mark, other.mark)),
    );
    if (hasTwin || mark.guard || mark.kept || mark.handle?.startsWith('(result')) credit(mark);
  }

  const unchecked = new Set(all.filter((facts) => facts.unchecked).map(({ routine }) => routine));
  const arisesHere = (mark: Mark): boolean =>
    mark.through.every(
      (inner) => balanced.has(inner) || (inner.routine === mark.routine && arisesHere(inner)),
    );
  return halves
    .map(({ mark }) => mark)
    .filter((mark) => !balanced.has(mark) && arisesHere(mark) && !unchecked.has(mark.routine))
    .filter((mark) => mark.role === 'begin' || mark.handle === undefined)
    .filter(
      (mark, index, found) => !found.slice(0, index).some((earlier) => areAlternatives(earlier, mark, all)),
    );
}

/** Marks that are left over on different paths of one routine are one fault, as in a relay with no last end. */
function areAlternatives(first: Mark, second: Mark, all: RoutineFacts[]): boolean {
  if (first.routine !== second.routine || first.role !== second.role || !shareFamily(first, second))
    return false;
  const { verdicts } = all.find(({ routine }) => routine === first.routine)!;
  return !verdicts.some(({ outcomes }) =>
    outcomes.some(({ marks }) => marks.includes(first) && marks.includes(second)),
  );
}

/** Methods of one class pair up through its members, and the two arms of one function through its arguments. */
function areRelated({ routine }: Mark, { routine: other }: Mark): boolean {
  return routine === other || (routine.owner !== undefined && routine.owner === other.owner);
}
