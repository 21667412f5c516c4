/** Judges the begins and ends that routines leave to their callers, now that all routines are known. */

import { soundsLike, stemOf } from '../markup/names';
import type { Routine } from '../index/zone-program';
import { RETURNED } from './effects';
import { groupBy } from './group-by';
import { type Mark, shareFamily } from './marks';
import type { RoutineFacts } from './routine-facts';
import { isMeantHalf } from './summary';

interface Half {
  mark: Mark;
  isMeant: boolean;
  /** It is a wrapper for any zone, and so goes with any wrapper of the other half. */
  isGeneric: boolean;
}

/** The halves that nothing balances. Each is given once: where it arises, not in every caller above. */
export function orphans(all: RoutineFacts[]): Mark[] {
  const listed = (marksOf: (facts: RoutineFacts) => Mark[]): Half[] =>
    all.flatMap((facts) => marksOf(facts).map((mark) => halfOf(mark, facts.isBare && !mark.incidental)));
  const halves = listed((facts) => facts.halves);
  const maybes = listed((facts) => facts.doubtful);

  const pairs = all.flatMap(({ verdicts }) => verdicts.flatMap((verdict) => verdict.pairs));
  const paired = withCallees(
    pairs.flatMap(({ begin, end }) => [...begin.through, ...end.through]),
    () => true,
  );
  const hasTwin = twinFinder([...halves, ...maybes], paired);
  const excused = withCallees(
    [
      ...maybes,
      ...halves.filter((half) => isHeld(half.mark) || half.mark.onlyIfOpen === true || hasTwin(half)),
    ].map(({ mark }) => mark),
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

function twinFinder(all: Half[], paired: Set<Mark>): (half: Half) => boolean {
  const known = groupBy(all, ({ mark }) => signsOf(mark.routine));
  const hasOwnTwin = (half: Half): boolean =>
    signsOfTwin(half.mark.routine).some((sign) => known(sign).some((other) => areOpposite(half, other)));
  const meant = all.filter(({ isMeant }) => isMeant);
  const single = all.filter((half) => !paired.has(half.mark) && !hasOwnTwin(half));
  return (half) =>
    hasOwnTwin(half) ||
    (half.isGeneric && meant.some((other) => areOpposite(half, other))) ||
    single.some((other) => areOpposite(half, other) && mayGoTogether(half, other));
}

const areOpposite = ({ mark: ours }: Half, { mark: theirs }: Half): boolean =>
  ours.role !== theirs.role && shareFamily(ours, theirs);

/** `marks`, and the marks that those of them which pass `descends` stand for, at any depth. */
function withCallees(marks: Mark[], descends: (mark: Mark) => boolean): Set<Mark> {
  const reached = new Set(marks);
  for (const mark of reached) if (descends(mark)) for (const inner of mark.through) reached.add(inner);
  return reached;
}

/** Its guard or token lives on, to be ended by whoever holds it. */
const isHeld = ({ guard, kept, handle }: Mark): boolean =>
  guard === true || kept === true || handle === RETURNED;

function halfOf(mark: Mark, isBare: boolean): Half {
  const { routine, role, name } = mark;
  const takesName = role === 'begin' && name?.literal === undefined && soundsLike(role, routine.name);
  // A callback may be one of two hooks, which other code calls in turn.
  const isCallback = !mark.thread && mark.through[0]?.routine === routine;
  return {
    mark,
    isMeant: isCallback || isMeantHalf(mark, isBare),
    isGeneric: isBare || takesName || routine.kind === 'macro',
  };
}

export const stemAndOwner = ({ owner, name }: Routine): string => `${owner ?? '-'} ${stemOf(name)}`;

const signsOf = (routine: Routine): string[] => [
  stemAndOwner(routine),
  ...(routine.kind === 'destructor' ? [`~${routine.name}`] : []),
];

/** Two arms of one function, two names that differ in their verb, or a factory and the destructor of its result. */
const signsOfTwin = (routine: Routine): string[] => [stemAndOwner(routine), `~${routine.returnType ?? '-'}`];

function mayGoTogether(first: Half, second: Half): boolean {
  const { owner } = first.mark.routine;
  // Methods of one class can pair up through its members.
  const haveOneOwner = owner !== undefined && owner === second.mark.routine.owner;
  return haveOneOwner || (first.isMeant && second.isMeant) || first.isGeneric || second.isGeneric;
}

/** Marks that are left over on different paths of one routine are one fault, as in a relay with no last end. */
function areAlternatives(first: Mark, second: Mark, { verdicts }: RoutineFacts): boolean {
  const areLeftTogether = verdicts.some(({ outcomes }) =>
    outcomes.some(({ marks }) => marks.includes(first) && marks.includes(second)),
  );
  return first.role === second.role && shareFamily(first, second) && !areLeftTogether;
}
