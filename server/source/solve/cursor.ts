import { memoised } from '../../collections';
import type { Jump, Routine, Span } from '../index/zone-program';
import type { Enclosure, Exit, Landing, Mark } from './marks';
import type { Scope } from './variables';

/** Where each kind of jump goes from here. */
export interface Landings {
  return: Landing;
  throw: Landing;
  break: Landing;
  continue: Landing;
  /** Labels of `goto`, and of loops as `break outer` and `continue outer`. */
  labels: Map<string, Landing>;
  /** Inside a `try` with handlers, where any call may jump to them. */
  isCaught: boolean;
}

/** The place that binding has reached in a routine. */
export interface Cursor {
  routine: Routine;
  scope: Scope;
  within: Enclosure[];
  landings: Landings;
  /** Numbers marks, exits, landings and scopes in the order in which they are written. */
  next(): number;
}

/** Makes a jump target with no position yet. A jump to one that is never placed leaves the routine. */
export const newLanding = (): Landing => ({ kind: 'landing', order: Infinity });

export function place(landing: Landing, at: Cursor): Landing {
  landing.order = at.next();
  return landing;
}

export function labelled(name: string, { labels }: Landings): Landing {
  return memoised(labels, name, () => newLanding());
}

export const exitTo = (to: Landing, at: Cursor): Exit => ({
  kind: 'exit',
  to,
  order: at.next(),
  within: at.within,
});

export function exitBy(jump: Jump & { how: Exclude<Jump['how'], 'halt'> }, at: Cursor): Exit {
  const { how, label } = jump;
  const to =
    how === 'goto' || label !== undefined ? labelled(`${how} ${label ?? ''}`, at.landings) : at.landings[how];
  return { ...exitTo(to, at), jump };
}

type Site = Pick<Mark, 'kind' | 'routine' | 'span' | 'callee' | 'order' | 'within' | 'layout'>;

export function siteAt(
  at: Cursor,
  { name, span, indent }: { name: string; span: Span; indent: number },
): Site {
  const { routine, within, scope } = at;
  return {
    kind: 'mark',
    routine,
    span,
    callee: name,
    order: at.next(),
    within,
    layout: `${scope.id}:${indent}`,
  };
}
