/** Events are calls that are not markup but affect open zones: they finish a list, enter a pass or create a context. */

import type { Slot } from '../markup/api';
import type { Routine } from '../index/zone-program';
import { mayStartList } from '../markup/name-hints';
import type { BoundRoutine } from './bound-routine';
import { type Event, type EventEffect, type Exit, flatten, type Instruction, spellingOf } from './marks';

/**
 * Events are passed up through this many calls at most. Further away they say little about the caller, and each level
 * costs parsing.
 */
const MAX_DISTANCE = 3;

export const eventsIn = (program: Instruction[]): Event[] =>
  flatten(program).filter((each) => each.kind === 'event');

/** The API call behind an event, inside any wrappers. */
export const originOf = (event: Event): Event => (event.through ? originOf(event.through) : event);

const distanceOf = ({ through }: Event): number => (through ? 1 + distanceOf(through) : 0);

/** Whether every run of its routine comes to `event`, as far as branches and returns show. */
export const isUnconditional = (event: Event, returns: Exit[]): boolean =>
  event.within.every((each) => each.kind === 'arm' && each.test.directive) &&
  !returns.some(({ order }) => order < event.order);

/** Whether a caller's list can be left finished or cancelled by `event`: it is no local, and no flush starts it again. */
export function outlastsRoutine({ event, target, span }: Event, bound: BoundRoutine): boolean {
  if (event !== 'cancel' && event !== 'finish') return true;
  if (target && bound.locals.has(spellingOf(target))) return false;
  const starts = [
    ...bound.events.filter((each) => each.event === 'start'),
    ...bound.otherStatements.filter(({ name }) => mayStartList(name)),
  ];
  return event === 'cancel' || !starts.some((later) => later.span.start > span.start);
}

interface Source {
  routine: Routine;
  events: Event[];
  returns: Exit[];
  isWrapperSized: boolean;
  onlyForwards: boolean;
}

/** The events that a call of a routine stands for. */
export function eventsForCallers(
  source: Source,
  slotOf: (target: string) => Slot | undefined,
): EventEffect[] {
  let kept: Event[] = [];
  for (const each of source.events) {
    const entered =
      each.event === 'leavePass' ? kept.findLastIndex(({ event }) => event === 'enterPass') : -1;
    // A pass that begins and ends in this routine has been checked here, so callers see only its deferred draws.
    if (entered >= 0)
      kept.splice(entered, Infinity, ...kept.slice(entered).filter(({ event }) => event === 'deferredDraw'));
    else if (each.event === 'leaveFiber') kept = kept.filter(({ event }) => event !== 'enterFiber');
    // A function that ends one pass to begin the next leaves its caller in a pass.
    else if (
      each.event === 'enterPass' &&
      kept.at(-1)?.event === 'leavePass' &&
      concernsCallers(each, source)
    )
      kept.splice(-1, 1, each);
    else if (concernsCallers(each, source)) kept.push(each);
  }
  return kept
    .filter((each, index) => each.event !== kept[index - 1]?.event || each.api !== kept[index - 1]?.api)
    .map((each) => ({
      event: each.event,
      api: each.api,
      target: each.target && slotOf(each.target.text),
      through: each,
    }))
    .filter(({ event, target }) => event !== 'finish' || target !== undefined);
}

function concernsCallers(each: Event, { routine, returns, isWrapperSized, onlyForwards }: Source): boolean {
  if (distanceOf(each) >= MAX_DISTANCE) return false;
  const isWrapped = !each.through || isWrapperSized || routine.kind === 'macro';
  switch (each.event) {
    case 'suspend':
      return routine.kind === 'macro';
    case 'finish':
      return each.isWatched === true && isWrapped && isUnconditional(each, returns);
    case 'context':
      return isUnconditional(each, returns);
    case 'enterPass':
      return each.isWatched === true && isWrapped;
    case 'collect':
      return isWrapped && (!each.through || onlyForwards);
    case 'leavePass':
    case 'cancel':
      return each.isWatched === true;
    case 'start':
    case 'execute':
    case 'clear':
    case 'leaveFiber':
      return false;
    case 'enterFiber':
    case 'deferredDraw':
    case 'timestamp':
      return true;
  }
}
