/** Judges the begins and ends that routines leave to their callers, now that all routines are known. */

import { type Mark, shareFamily } from './marks';
import type { RoutineFacts } from './routine-facts';
import { isMeantHalf, RETURNED } from './summary';

interface Half {
  mark: Mark;
  isMeant: boolean;
}

/** The halves that nothing balances. Each is given once: where it arises, not in every caller above. */
export function orphans(all: RoutineFacts[]): Mark[] {
  const listed = (marksOf: (facts: RoutineFacts) => Mark[]): Half[] =>
    all.flatMap((facts) =>
      marksOf(facts).map((mark) => ({ mark, isMeant: isMeantHalf(mark, facts.isBare && !mark.incidental) })),
    );
  const halves = listed((facts) => facts.halves);
  const maybes = listed((facts) => facts.doubtful);

  const pairs = all.flatMap(({ verdicts }) => verdicts.flatMap((verdict) => verdict.pairs));
  const paired = withCallees(
    pairs.flatMap(({ begin, end }) => [...begin.through, ...end.through]),
    () => true,
  );
  const hasTwin = (half: Half): boolean => [...halves, ...maybes].some((other) => areTwins(half, other));
  const excused = withCallees(
    [...maybes, ...halves.filter((half) => isHeld(half.mark) || hasTwin(half))].map(({ mark }) => mark),
    // An excuse for a call is none for what its callee forgets.
    (mark) => !mark.incidental || isMeantHalf(mark, false) || mark.thread !== undefined,
  );
  const isBalanced = (mark: Mark): boolean => paired.has(mark) || excused.has(mark);

  // What a callee leaves by accident is its callers' duty only if one of them is seen to do it.
  const arisesHere = (mark: Mark): boolean =>
    mark.through.every((inner) => {
      if (inner.routine === mark.routine) return isBalanced(inner) || arisesHere(inner);
      return mark.incidental && !mark.thread ? paired.has(inner) : isBalanced(inner);
    });
  return all
    .filter(({ unchecked }) => !unchecked)
    .flatMap((facts) =>
      facts.halves
        .filter(
          (mark) =>
            !isBalanced(mark) && arisesHere(mark) && (mark.role === 'begin' || mark.handle === undefined),
        )
        .filter(
          (mark, index, found) =>
            !found.slice(0, index).some((earlier) => areAlternatives(earlier, mark, facts)),
        ),
    );
}

/** `marks`, and the marks that those of them which pass `descends` stand for, at any depth. */
function withCallees(marks: Mark[], descends: (mark: Mark) => boolean): Set<Mark> {
  const reached = new Set(marks);
  for (const mark of reached) if (descends(mark)) for (const inner of mark.through) reached.add(inner);
  return reached;
}

/** Its guard or token lives on, to be ended by whoever holds it. */
const isHeld = ({ guard, kept, handle }: Mark): boolean =>
  guard === true || kept === true || handle === RETURNED;

function areTwins({ mark, isMeant }: Half, other: Half): boolean {
  if (mark.role === other.mark.role || !shareFamily(mark, other.mark)) return false;
  const [ours, theirs] = [mark.routine, other.mark.routine];
  // Methods of one class pair up through its members, and a factory with the destructor of its result.
  const areRelated =
    ours === theirs ||
    (ours.owner !== undefined && ours.owner === theirs.owner) ||
    (theirs.kind === 'destructor' && theirs.name === ours.returnType);
  return areRelated || (isMeant && other.isMeant);
}

/** Marks that are left over on different paths of one routine are one fault, as in a relay with no last end. */
function areAlternatives(first: Mark, second: Mark, { verdicts }: RoutineFacts): boolean {
  const areLeftTogether = verdicts.some(({ outcomes }) =>
    outcomes.some(({ marks }) => marks.includes(first) && marks.includes(second)),
  );
  return first.role === second.role && shareFamily(first, second) && !areLeftTogether;
}
