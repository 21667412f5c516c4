/** Compares the command lists that calls record into, by the text of their expressions. */

import type { Lambda } from '../index/zone-program';
import { withoutHandle } from '../markup/name-hints';
import { leadingWord, unicode } from '../unicode';
import { THREAD } from './effects';
import {
  type Event,
  FETCHED,
  flatten,
  type Instruction,
  type Mark,
  marksIn,
  netOf,
  spellingOf,
  type Target,
} from './marks';

/** A variable, member or element with a fixed index. Anything else may be an alias of whatever it is compared with. */
const SIMPLE = unicode(/^(?:[\w.]|::|\[\d+\])+$/);

const isPartOf = (part: string, whole: string): boolean =>
  whole.startsWith(`${part}.`) || whole.endsWith(`.${part}`);

/** Whether two expressions surely name different lists. */
export const areDifferentLists = (first: string, second: string): boolean =>
  first !== second &&
  !isPartOf(first, second) &&
  !isPartOf(second, first) &&
  [first, second].every((text) => text === THREAD || SIMPLE.test(text));

/** Whether `site` records into the list that `event` starts or finishes. */
export const isOnListOf = ({ target }: Mark | Event, event: Event): boolean =>
  target !== undefined &&
  target.scope === event.target?.scope &&
  namesOfList(event).some((text) => withoutHandle(text) === withoutHandle(spellingOf(target)));

/** Its target, and the member of the called object that a method finishes. */
function namesOfList({ target, through }: Event): string[] {
  const own = target ? [spellingOf(target)] : [];
  if (!through || target?.via.endsWith('argument')) return own;
  const { parameters } = through.routine;
  const members = namesOfList(through).filter(
    (text) => !parameters.some(({ name }) => name === leadingWord(text)),
  );
  return [...own, ...members.map((member) => [...own, member].join('.'))];
}

/** Whether two targets are named in a way that allows comparing them. */
export const areComparable = (first: Target, second: Target): boolean =>
  first.via === second.via && !first.mayBeThread && !second.mayBeThread;

export const areOnDifferentLists = ({ target: first }: Mark, { target: second }: Mark): boolean =>
  first !== undefined &&
  second !== undefined &&
  areComparable(first, second) &&
  areDifferentLists(withoutHandle(first.text), withoutHandle(second.text));

/** Whether `end` names the place where `begin` was recorded, or may do so in an overload that is unknown. */
export const endsWhereBegun = (begin: Mark, end: Mark): boolean =>
  begin.target?.text === end.target?.text ||
  (begin.target?.mayBeThread === true && (end.target?.text ?? THREAD) === THREAD);

/**
 * Each list has a stack of its own, as has the thread. Where a family leaves zones to its callers, a list whose own
 * marks balance in one block is set apart, so that its ends are not taken for those of the other zones.
 */
export function apartByList(family: Mark[]): Mark[][] {
  if (netOf(family) === 0 || family.some(({ uncertainty, guard }) => uncertainty ?? guard)) return [family];
  for (const { target } of family) {
    const own = family.filter((mark) => mark.target?.text === target?.text);
    const others = family.filter((mark) => !own.includes(mark));
    const isApart = (other: Mark): boolean => areOnDifferentLists(own[0]!, other);
    const isInOneBlock = own.every(({ within }) => within === own[0]!.within);
    if (own[0]!.role === 'begin' && netOf(own) === 0 && isInOneBlock && others.every(isApart))
      return [own, ...apartByList(others)];
  }
  return [family];
}

/** Resolves unknown overloads: an argument that another call of the routine uses as its list is a list. */
export function settleOverloads(program: Instruction[]): void {
  const unsettled = marksIn(program).filter(({ target }) => target?.mayBeThread);
  if (unsettled.length === 0) return;
  const lists = flatten(program).flatMap((each) =>
    (each.kind === 'mark' || each.kind === 'event') && each.target && !each.target.mayBeThread
      ? [each.target.text]
      : [],
  );
  for (const mark of unsettled)
    if (lists.includes(mark.target!.text)) mark.target = { ...mark.target!, mayBeThread: undefined };
}

/** After `m_list = list`, a zone may begin on the one and end on the other. */
export function settleCopies(program: Instruction[]): void {
  const lists = new Set(marksIn(program).map(({ target }) => target?.text));
  const originals = new Map<string, string>();
  for (const step of lists.size > 1 ? flatten(program) : []) {
    if (step.kind === 'assign' && step.value && lists.has(step.value.text))
      originals.set(step.variable, step.value.text);
    else if (step.kind === 'assign') originals.delete(step.variable);
    else if (step.kind === 'mark' && step.target && originals.has(step.target.text))
      step.target = { ...step.target, text: originals.get(step.target.text)! };
  }
}

/** A lambda's parameter may be any list of the code around it. */
export const seenOutside = ({ parameters }: Lambda, target?: Target): Target | undefined =>
  target && parameters.some(({ name }) => name === leadingWord(target.text))
    ? { ...target, text: spellingOf(target) + FETCHED }
    : target;
