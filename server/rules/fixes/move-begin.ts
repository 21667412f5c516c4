import type { Mark } from '../../flow/marks';
import type { RoutineFacts } from '../../flow/routine-facts';
import type { Leak } from '../../flow/verdict';
import { variablesIn } from '../../source/expressions';
import type { Span } from '../../source/zone-program';
import { zone } from '../wording';
import type { Code } from './code';
import { contains, type Fix, insert } from './fix';
import { doesWork, isUnaffectedBy, mentions } from './reading';
import { erase } from './rewrite';

/** Offered only where the zone loses nothing: what it would leave out just decides whether to go on. */
export function moveBegin(code: Code, { begin, exit }: Leak, facts: RoutineFacts): Fix | undefined {
  const statement = begin.incidental ? undefined : code.statementStoring(begin.span);
  if (!statement || statement.head || !exit?.jump || exit.isGuess) return undefined;
  const exits = facts.verdicts
    .flatMap(({ leaks }) => leaks)
    .flatMap((leak) => (leak.begin === begin && leak.exit?.jump ? [leak.exit.jump.span] : []));
  const following = code.after(statement);
  const firstWork = following.findIndex((each) => !isPrelude(code, each, begin, exits, facts));
  const last = following
    .slice(0, Math.max(firstWork, 0))
    .findLast((each) => exits.some((span) => contains(each, span)));
  if (!last || last.end < exit.jump.span.end) return undefined;

  const passed = { start: statement.end, end: last.end };
  const hasOwnLines =
    code.startsLine(statement.start) && code.endsLine(statement.end) && code.endsLine(last.end);
  if (!hasOwnLines || code.hasDirective(passed) || !isUnaffectedBy(code.bare(statement), code.bare(passed)))
    return undefined;
  const { lineBreak } = code.style;
  const lines = code.source({ start: code.lineStart(statement.start), end: code.lineEnd(statement.end) });
  const destination = code.lineEnd(last.end);
  const gap = /^\r?\n[ \t]*\r?\n/.test(code.text.slice(destination)) ? lineBreak : '';
  const count = exits.filter((span) => contains(passed, span)).length;
  return {
    title: `Begin ${zone(begin)} below the early ${count > 1 ? 'exits' : 'exit'}`,
    edits: [erase(code, statement), insert(destination, lineBreak + gap + lines)],
  };
}

function isPrelude(
  code: Code,
  statement: Span,
  begin: Mark,
  exits: Span[],
  { sites }: RoutineFacts,
): boolean {
  const text = code.bare(statement);
  if (sites.some(({ span }) => contains(statement, span))) return false;
  if (mentions(text, variablesIn(begin.handle ?? '')) || /^(?:case\b|\w+\s*:(?!:))/.test(text)) return false;
  const exit = exits.findLast((span) => contains(statement, span));
  const body = text.startsWith('if') ? code.bodyOf(statement.start) : undefined;
  if (!exit) return !doesWork(text);
  // A macro that hides the exit: only its arguments count.
  if (!body) return !doesWork(exit.start === statement.start ? text.replace(/^\w+/, '') : text);
  const alwaysLeaves =
    body.end === statement.end && /^[\s;]*\}?$/.test(code.bare({ start: exit.end, end: body.end }));
  const records =
    mentions(code.bare(body), variablesIn(begin.target?.text ?? '')) || doesWork(code.bare(exit));
  return alwaysLeaves && !records && !doesWork(code.bare({ start: statement.start, end: body.start }));
}
