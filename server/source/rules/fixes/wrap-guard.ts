import { type Mark, netOf } from '../../solve/marks';
import type { Span } from '../../index/zone-program';
import { between, contains, type Fix } from './fix';
import type { Markup } from './markup';
import { enclose } from './scope';

/** Ends the guard's life before `finish`, the call that closes or submits its list. */
export function wrapGuard(markup: Markup, guard: Mark, finish: Span): Fix | undefined {
  const { code } = markup;
  const [block] = code.blocksAround(guard.span.start);
  const statements = block ? code.statementsIn(block.start) : [];
  const [first, last] = [guard.span, finish].map((span) =>
    statements.findIndex((each) => contains(each, span)),
  ) as [number, number];
  // Work that shares a branch or a loop with `finish` would drop out of the zone.
  if (
    first < 0 ||
    last <= first + 1 ||
    [first, last].some(
      (at) => code.bodyOf(statements[at]!.start) ?? code.masked[statements[at]!.start] === '{',
    )
  )
    return undefined;
  const inside = statements.slice(first, last);
  const isBalanced = netOf(markup.sitesIn(between(inside[0]!.start, inside.at(-1)!.end))) === 0;
  const edit =
    isBalanced && markup.isOnlyMarkup(guard) && code.statementFrom(inside[0]!.start)
      ? enclose(markup, inside)
      : undefined;
  return edit && { title: 'Wrap the guard in a block that ends first', edits: [edit] };
}
