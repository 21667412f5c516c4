/** Finds the marks that have a counterpart, but are one more than it can balance. */

import { isWord } from '../unicode';
import { areOpposite, type Counterparts } from './counterparts';
import { chainOf, type Mark, shareFamily, textOf } from './marks';
import type { RoutineFacts } from './routine-facts';
import { areAlike, type UnpairedMark } from './unpaired';

export function surplusFinder(
  all: RoutineFacts[],
  byMark: Map<Mark, UnpairedMark>,
  counterparts: Counterparts,
): (mark: Mark) => boolean {
  const nearestTo = (mark: Mark): Mark[] =>
    [counterparts.atHome(mark), counterparts.of(mark)].find(({ length }) => length > 0) ??
    [...byMark.keys()].filter(
      (other) => areOpposite(mark, other) && counterparts.homeOf(other) === counterparts.homeOf(mark),
    );
  return (mark) => {
    const each = byMark.get(mark);
    if (!each || each.rank === 1 || !isSure(mark) || isMeantTwice(each)) return false;
    const { rank, facts } = each;
    const others = nearestTo(mark)
      .filter(isSure)
      .flatMap((other) => byMark.get(other) ?? []);
    if (mark.role === 'begin') {
      // Zones that begin together may each be ended by a function of their own, or all by a loop.
      const ends = new Set(
        facts.unpaired.filter((other) => areAlike(other, mark)).flatMap((begin) => counterparts.of(begin)),
      );
      if (
        [...ends].some(({ uncertainty }) => uncertainty) ||
        new Set([...ends].map(({ routine }) => routine)).size >= rank
      )
        return false;
    }
    return (
      others.length > 0 && others.every((other) => mostLeftBy(other) < rank) && !hasZoneOfItsOwn(mark, all)
    );
  };
}

/** Whether the call is surely markup, although data may decide how often it happens. */
const isSure = ({ uncertainty, through }: Mark): boolean =>
  !uncertainty || through.every((inner) => uncertainty === 'data' && !inner.uncertainty);

/** An interpreter that has a command to end one zone may well have another to end two. */
const isMeantTwice = ({ mark, facts: { uncertainMarks } }: UnpairedMark): boolean =>
  mark.uncertainty === 'data' &&
  uncertainMarks.some(
    (other) => other.role === 'end' && other.within !== mark.within && shareFamily(other, mark),
  );

/** How many begins, or ends, like this one its function leaves at most. */
function mostLeftBy({ mark, facts: { verdicts, sites } }: UnpairedMark): number {
  const count = (marks: Mark[]): number =>
    marks.filter((each) => each.role === mark.role && shareFamily(each, mark)).length;
  if (!mark.uncertainty)
    return Math.max(...verdicts.flatMap(({ outcomes }) => outcomes.map(({ marks }) => count(marks))));
  const paired = verdicts.flatMap(({ pairs }) => pairs.map((pair) => pair[mark.role]));
  return count(sites.filter((site) => !paired.includes(site)));
}

/** Whether some caller pairs the repeated call with a zone of its own, and is left with no surplus. */
function hasZoneOfItsOwn(repeated: Mark, all: RoutineFacts[]): boolean {
  const { role, routine } = repeated;
  const standsForItAlone = (call: Mark): boolean => {
    const alike = chainOf(call).filter((each) => each.routine === routine && areAlike(each, repeated));
    return alike.length === 1 && alike[0] === repeated;
  };
  return all.some(({ verdicts }) =>
    verdicts.some(
      ({ pairs, outcomes }) =>
        pairs.some((pair) => standsForItAlone(pair[role])) &&
        outcomes.every(({ marks }) => marks.every((mark) => mark.role !== role)),
    ),
  );
}

/**
 * Whether this ends a token that the same block has just ended. Any other token from outside may belong to any zone.
 */
export function endsTokenAgain({ mark, facts }: UnpairedMark): boolean {
  // A lambda's end is compared where it is written, and not where the lambda is.
  const { handle, within, span, routine } = chainOf(mark, (inner) => inner.span === mark.span).at(-1)!;
  if (mark.inferred === 'timestamp') return mark.repeats !== undefined;
  // `end(stack.pop())` and `end(ids[--n])` name another token each time.
  if (
    mark.uncertainty ||
    mark.guard ||
    mark.onlyIfOpen ||
    !isWord(handle!) ||
    !textOf(mark).includes(handle!)
  )
    return false;
  return facts.sites.some(
    (end) =>
      end.within === within &&
      end.span.end <= span.start &&
      textOf(end) === textOf(mark) &&
      !routine.text.slice(end.span.end, span.start).includes(handle!),
  );
}
