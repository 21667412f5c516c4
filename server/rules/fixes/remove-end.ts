import type { Mark } from '../../flow/marks';
import { onlyAround, type Stray } from '../../flow/verdict';
import type { Code } from './code';
import { writtenEnd } from './conditions';
import type { Fix } from './fix';
import { remove } from './rewrite';

export function removeEnd(code: Code, end: Mark, title = 'Remove this end'): Fix | undefined {
  const statement = writtenEnd(code, end);
  return statement && { title, edits: [remove(code, statement)] };
}

/** Of two ends of one zone, the one that fewer paths reach is too many. */
export function removeSecondEnd(code: Code, { end, closedBy }: Stray): Fix | undefined {
  if (!closedBy || closedBy === end) return undefined;
  if (onlyAround(closedBy, end).length === 0) return removeEnd(code, end);
  return onlyAround(end, closedBy).length === 0
    ? removeEnd(code, closedBy, 'Remove the earlier end')
    : undefined;
}
