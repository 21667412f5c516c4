/** Judges the begins and ends that routines leave to their callers, now that all routines are known. */

import { soundsLike, stemOf } from '../markup/names';
import type { Routine } from '../source/zone-program';
import { RETURNED } from './effects';
import { groupBy } from './group-by';
import { latestOf, type Mark, shareFamily } from './marks';
import type { RoutineFacts } from './routine-facts';
import { endsOnlyIfOpen, isMeantHalf } from './summary';

const FEWEST_FOR_HABIT = 3;

interface Half {
  mark: Mark;
  isMeant: boolean;
  /** It is a wrapper for any zone, and so goes with any wrapper of the other half. */
  isGeneric: boolean;
  hides: RoutineFacts['hides'];
}

/** The halves that nothing balances. Each is given once: where it arises, not in every caller above. */
export function orphans(all: RoutineFacts[]): Mark[] {
  const listed = (marksOf: (facts: RoutineFacts) => Mark[]): Half[] =>
    all.flatMap((facts) => marksOf(facts).map((mark) => halfOf(mark, facts)));
  const halves = listed((facts) => facts.halves);
  const maybes = listed((facts) => facts.doubtful);

  const pairs = all.flatMap(({ verdicts }) => verdicts.flatMap((verdict) => verdict.pairs));
  const paired = withCallees(
    pairs.flatMap(({ begin, end }) => [...begin.through, ...end.through]),
    () => true,
  );
  const hasTwin = twinFinder([...halves, ...maybes], paired);
  const awaitsBegin = flagFinder(all);
  const excused = withCallees(
    [...maybes, ...halves.filter((half) => isHeld(half.mark) || awaitsBegin(half.mark) || hasTwin(half))].map(
      ({ mark }) => mark,
    ),
    // An excuse for a call is none for what its callee forgets.
    (mark) => !mark.incidental || isMeantHalf(mark, false) || mark.thread !== undefined,
  );
  const isBalanced = (mark: Mark): boolean => paired.has(mark) || excused.has(mark);

  // What a callee leaves by accident is its callers' duty only if one of them is seen to do it.
  const arisesHere = (mark: Mark): boolean =>
    mark.through.map(latestOf).every((inner) => {
      if (inner.routine === mark.routine) return isBalanced(inner) || arisesHere(inner);
      return mark.incidental && !mark.thread ? paired.has(inner) : isBalanced(inner);
    });
  const unbalanced = all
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
  return withoutHabits(unbalanced, paired);
}

/**
 * A function that leaves a zone to its callers without looking like a wrapper, as a command list's `Reset` may, is
 * rarely forgotten. Where that seems to happen again and again while other callers do balance it, the zone lives
 * with an object, from its constructor on, which calls do not show.
 */
function withoutHabits(unbalanced: Mark[], paired: Set<Mark>): Mark[] {
  const chains = new Map(unbalanced.map((mark) => [mark, [...withCallees([mark], () => true)]]));
  const byAccident = [...chains.values()].filter((chain) => chain.some(({ incidental }) => incidental));
  const users = groupBy(byAccident, (chain) => chain.filter((mark) => paired.has(mark)));
  const isHabit = (mark: Mark): boolean => users(mark).length >= FEWEST_FOR_HABIT;
  const byConstructor = [...chains.values()].filter(([mark]) => mark!.routine.kind === 'constructor');
  const habitual = new Set([...byAccident, ...byConstructor].filter((chain) => chain.some(isHabit)).flat());
  return unbalanced.filter((mark) => !habitual.has(mark));
}

/** Finds the ends that test a flag which is set where a zone is begun, and so do nothing if none ever was. */
function flagFinder(all: RoutineFacts[]): (mark: Mark) => boolean {
  const beginners = groupBy(
    all.filter(({ halves, doubtful }) => [...halves, ...doubtful].some(({ role }) => role === 'begin')),
    ({ routine }) => [routine.owner],
  );
  const flagged = new Set(
    all.flatMap(({ routine, halves, returns, locals }) =>
      halves.filter((end) => {
        if (end.role !== 'end') return false;
        const flags = beginners(routine.owner)
          .filter(({ sites }) => sites.some((site) => site.role === 'begin' && shareFamily(site, end)))
          .flatMap(({ written }) => written);
        return endsOnlyIfOpen(
          end,
          returns,
          flags.filter((flag) => !locals.has(flag)),
        );
      }),
    ),
  );
  const awaitsBegin = (mark: Mark): boolean =>
    flagged.has(mark) || (mark.through.length > 0 && mark.through.every(awaitsBegin));
  return awaitsBegin;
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
    single.some((other) => mayGoTogether(half, other) && areOpposite(half, other));
}

const areOpposite = ({ mark: ours, hides }: Half, { mark: theirs }: Half): boolean =>
  ours.role !== theirs.role && shareFamily(ours, theirs) && !hides(theirs.routine);

/** `marks`, and the marks that those of them which pass `descends` stand for, at any depth. */
function withCallees(marks: Mark[], descends: (mark: Mark) => boolean): Set<Mark> {
  const reached = new Set(marks.map(latestOf));
  for (const mark of reached)
    if (descends(mark)) for (const inner of mark.through) reached.add(latestOf(inner));
  return reached;
}

/** Its guard or token lives on, to be ended by whoever holds it. */
const isHeld = ({ guard, kept, handle }: Mark): boolean =>
  guard === true || kept === true || handle === RETURNED;

function halfOf(mark: Mark, facts: RoutineFacts): Half {
  const isBare = facts.isBare && !mark.incidental;
  const { routine, role, name } = mark;
  const takesName = role === 'begin' && name?.literal === undefined && soundsLike(role, routine.name);
  // A callback may be one of two hooks, which other code calls in turn.
  const isCallback = !mark.thread && mark.through[0]?.routine === routine;
  return {
    mark,
    isMeant: isCallback || isMeantHalf(mark, isBare),
    isGeneric: isBare || takesName || routine.kind === 'macro',
    hides: facts.hides,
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
