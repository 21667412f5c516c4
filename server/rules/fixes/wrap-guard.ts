import type { Mark } from '../../flow/marks';
import type { Span } from '../../source/zone-program';
import type { Code } from './code';
import { contains, type Fix } from './fix';
import { declaredIn, mentions } from './reading';
import { indented } from './rewrite';

/** Ends the guard's life before `finish`, the call that closes or submits its list. */
export function wrapGuard(code: Code, guard: Mark, finish: Span): Fix | undefined {
  const first = code.statementStoring(guard.span) ?? declarationOf(code, guard.span);
  if (!first || first.head || !code.startsLine(first.start)) return undefined;
  const following = code.after(first);
  const count = following.findIndex((statement) => contains(statement, finish));
  // Work that shares a branch or a loop with `finish` would drop out of the zone.
  if (count <= 0 || code.bodyOf(following[count]!.start)) return undefined;
  const inside = [first, ...following.slice(0, count)];
  const block = { start: code.lineStart(first.start), end: code.lineEnd(inside.at(-1)!.end) };
  const rest = code.bare({ start: block.end, end: following.at(-1)!.end });
  const declared = inside
    .filter(({ start }) => !code.bodyOf(start))
    .flatMap((each) => declaredIn(code.bare(each)));
  const hasLabel = inside.some((statement) => /^(?:case\b|\w+\s*:(?!:))/.test(code.bare(statement)));
  if (
    hasLabel ||
    !code.endsLine(inside.at(-1)!.end) ||
    mentions(rest, declared) ||
    splitsDirective(code, block)
  )
    return undefined;

  const { lineBreak, indent } = code.style;
  // A line break in a literal is masked, so that the lines which continue one are left as they are.
  const lines = [...code.bare(block).matchAll(/(?<=^|\n)[^\r\n]*/g)].map(({ 0: line, index }) =>
    code.source({ start: block.start + index, end: block.start + index + line.length }),
  );
  const outer = code.indentAt(first.start);
  const text = [`${outer}{`, ...indented(lines, indent), `${outer}}`].join(lineBreak);
  return { title: 'Wrap the guard in a block that ends first', edits: [{ ...block, text }] };
}

/** In `Guard name(…);` the construction need not start where the statement does. */
function declarationOf(code: Code, { start, end }: Span): ReturnType<Code['statement']> {
  const statement = code.statementFrom(code.next(code.lineStart(start)));
  return statement && contains(statement, { start, end }) && !code.bodyOf(statement.start)
    ? statement
    : undefined;
}

function splitsDirective(code: Code, block: Span): boolean {
  let depth = 0;
  for (const [, word] of code.source(block).matchAll(/^[ \t]*#\s*(if|el|endif)/gm)) {
    if (word !== 'if' && depth === 0) return true;
    depth += word === 'if' ? 1 : word === 'endif' ? -1 : 0;
  }
  return depth !== 0;
}
