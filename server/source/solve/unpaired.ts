/** Lists the begins and ends that their own functions leave unpaired, with what is known of each function. */

import { variablesIn } from '../index/expressions';
import { soundsLike } from '../markup/name-hints';
import { unicode } from '../unicode';
import { type Mark, shareFamily, textOf } from './marks';
import type { RoutineFacts } from './routine-facts';
import { isWrapped } from './summary';
import { hasOwnZones, type Verdict } from './verdict';

/** No call names it: a functor, such as the deleter of a `unique_ptr`, is run by whatever holds it. */
const CALL_OPERATOR = 'operator()';

const MOVED = unicode(/^\w*(?:[Mm]ove|MOVE|Ref)\((\w+)\)$/);

export interface UnpairedMark {
  mark: Mark;
  facts: RoutineFacts;
  /** Its function exists to begin or to end a zone. */
  isWrapper: boolean;
  /** Its function returns the list on which it has begun the zone. */
  handsOnList: boolean;
  /** Its function also has complete zones. */
  hasZones: boolean;
  /** A call of it lies unpaired within a zone of the caller, which no counterpart elsewhere could mend. */
  crossesZone: boolean;
  isCalled: boolean;
  /** Some call of it takes part in pairing. */
  isSurelyCalled: boolean;
  /** Its function's summary has it, so that callers are checked with it. */
  reachesCallers: boolean;
  /** Its position among like unpaired calls: 2 if such a call comes once before it on every path, and so on. */
  rank: number;
  /** Set if it is reported in place of these calls, which lead to it. */
  unbalancedCalls?: Mark[];
}

export function unpairedMarksIn(all: RoutineFacts[]): UnpairedMark[] {
  const calls = all.flatMap(({ sites }) => sites);
  const called = new Set(calls.flatMap(({ through }) => through));
  const surelyCalled = new Set(calls.flatMap(({ through, uncertainty }) => (uncertainty ? [] : through)));
  const crossing = new Set(all.flatMap(unpairedWithinZones).flatMap(({ through }) => through));
  return all.flatMap((facts) =>
    [...facts.unpaired, ...facts.uncertainMarks.filter(({ uncertainty }) => uncertainty !== 'balanced')].map(
      (mark) => {
        const { routine, role, thread, through } = mark;
        const { effects, exits } = facts.summary;
        const reachesCallers =
          routine.name !== CALL_OPERATOR &&
          [...effects, ...exits.flatMap((exit) => exit.effects)].some((effect) =>
            effect.through.includes(mark),
          );
        const isCalled = called.has(mark) || !reachesCallers;
        const isSurelyCalled = surelyCalled.has(mark) || !reachesCallers;
        const hasZones = hasOwnZones(facts.verdicts);
        const isCallback = !thread && through[0]?.routine === routine;
        // For a function with no callers, only the name distinguishes a wrapper like `FrameStart` from a `drawSky` that
        // forgets its end.
        const isNamedSo = !isCalled && !hasZones && soundsLike(role, routine.name);
        const handsOnList = role === 'begin' && !hasZones && returnsListOf(mark, facts);
        // A callback with no zones of its own may be one of two hooks, which other code calls in turn.
        const isWrapper = isCallback
          ? !verdictOn(through[0]!, facts)?.pairs.length
          : isNamedSo || handsOnList || (isWrapped(mark, facts) && !mark.isSideEffect);
        const rank = rankOf(mark, facts);
        return {
          mark,
          facts,
          isWrapper,
          handsOnList,
          hasZones,
          crossesZone: crossing.has(mark),
          isCalled,
          isSurelyCalled,
          reachesCallers,
          rank,
        };
      },
    ),
  );
}

const unpairedWithinZones = ({ unpaired, verdicts }: RoutineFacts): Mark[] =>
  unpaired.filter((mark) =>
    verdicts.some(({ pairs }) =>
      pairs.some(
        ({ begin, end }) => shareFamily(begin, mark) && begin.order < mark.order && mark.order < end.order,
      ),
    ),
  );

/** As it is, or moved by a macro. */
const returnsListOf = (begin: Mark, { returns, locals }: RoutineFacts): boolean =>
  returns.some(({ jump }) => {
    const value = jump?.value ?? '';
    const moved = MOVED.exec(value)?.[1];
    return moved
      ? moved === begin.target?.text
      : locals.has(value) && variablesIn(textOf(begin)).includes(value);
  });

const verdictOn = (mark: Mark, { verdicts }: RoutineFacts): Verdict | undefined =>
  verdicts.find(({ outcomes }) => outcomes.some(({ marks }) => marks.includes(mark)));

/** Whether two calls are the same but for the names of their zones. */
export const areAlike = (first: Mark, second: Mark): boolean =>
  first.role === second.role &&
  (textOf(first) === textOf(second) ||
    (first.role === 'begin' &&
      first.handle === undefined &&
      first.callee === second.callee &&
      first.target?.text === second.target?.text));

function rankOf(mark: Mark, facts: RoutineFacts): number {
  const { verdicts } = facts;
  if (mark.uncertainty) return mark.repeats ? rankOf(mark.repeats, facts) + 1 : 1;
  const isAlike = (other: Mark): boolean => areAlike(other, mark);
  const ranks = verdicts.flatMap(({ outcomes }) =>
    outcomes.map(({ marks }) => marks.filter(isAlike).indexOf(mark) + 1),
  );
  return Math.min(...ranks.filter((rank) => rank > 0));
}
