import type { Exit, Mark } from '../../flow/marks';
import type { RoutineFacts } from '../../flow/routine-facts';
import type { Leak } from '../../flow/verdict';
import type { Span } from '../../source/zone-program';
import { code as quoted, listed } from '../wording';
import type { Code, Statement } from './code';
import { beyond, under, writtenEnd } from './conditions';
import { contains, type Edit, type Fix } from './fix';
import { spellOutQuestionMark } from './question-mark';
import { declaredIn, doesWork, mentions, unusedName } from './reading';
import { braced, linesOf, replace } from './rewrite';

/** @param isC There is no `auto`. */
export function endBeforeExit(
  code: Code,
  { exit, leaks }: { exit: Exit; leaks: Leak[] },
  facts: RoutineFacts,
  isC: boolean,
): Fix | undefined {
  if (!exit.jump || exit.hiddenIn !== undefined) return undefined;
  const { span } = exit.jump;
  const finish = finishBefore(code, span, leaks, facts);
  const endings = leaks
    .toSorted((a, b) => b.begin.order - a.begin.order)
    .map((leak) => endingOf(code, leak, exit, (finish?.statement ?? span).start));
  if (!endings.every((ending) => ending !== undefined)) return undefined;
  // One call of a wrapper may end several zones.
  const calls = [...new Map(endings.map((ending) => [ending.end.span.start, ending])).values()];
  const lines = calls.flatMap((ending) => ending.lines);
  const action = `Call ${listed(calls.map(({ end }) => quoted(end.callee)))}`;
  if (finish) {
    const edits = replace(code, finish.statement, [...lines, ...linesOf(code, finish.statement)]);
    return edits && { title: `${action} before ${quoted(finish.callee)}`, edits };
  }
  const keyword = /\?$/.exec(code.bare(span))?.[0] ?? /^\w+/.exec(code.bare(span))?.[0] ?? exit.jump.how;
  const edits = keyword === '?' ? spellOutQuestionMark(code, span, lines) : before(code, span, lines, isC);
  return edits && { title: `${action} before this ${quoted(keyword)}`, edits };
}

/** The statement of the exit's own branch that closes or submits the list, after which an end comes too late. */
function finishBefore(
  code: Code,
  jump: Span,
  leaks: Leak[],
  { verdicts }: RoutineFacts,
): { statement: Statement; callee: string } | undefined {
  const block = code.opener(jump.start);
  const exit = code.statement(jump);
  const isOwnBranch = !exit?.head && leaks.every(({ begin }) => begin.span.start < block);
  const onTheWay = isOwnBranch
    ? code.statementsIn(block).filter(({ start }) => start <= jump.start)
    : exit
      ? [exit]
      : [];
  const finishes = verdicts
    .flatMap(({ encounters }) => encounters)
    .filter(({ begin, event }) => event.event === 'finish' && event.target?.text === begin.target?.text)
    .filter(({ begin }) => leaks.some((leak) => leak.begin === begin));
  for (const statement of onTheWay) {
    const found = finishes.find(({ event }) => contains(statement, event.span));
    if (found) return { statement, callee: found.event.callee };
  }
  return undefined;
}

/** The code that ends the leaked zone, taken from the plainest of its ends. */
function endingOf(
  code: Code,
  { begin, ends }: Leak,
  exit: Exit,
  at: number,
): { end: Mark; lines: string[] } | undefined {
  const [end] = ends
    .filter((each) => each.routine === begin.routine && writtenEnd(code, each))
    .sort((a, b) => a.within.length - b.within.length || b.order - a.order);
  if (!end) return undefined;
  const statement = writtenEnd(code, end)!;
  if (mentions(code.bare(statement), declaredIn(code.bare({ start: at, end: statement.start }))))
    return undefined;

  const ofBegin = beyond(begin.within, exit.within);
  const ofEnd = beyond(end.within, exit.within);
  // Where several ends share the paths, their conditions say which is reached, not whether the zone is open.
  const conditions = ends.length === 1 && ofEnd.length > 0 ? ofEnd : ofBegin;
  const call = linesOf(code, statement);
  if (code.language === 'rust' && !call.at(-1)!.endsWith(';')) call.push(`${call.pop()!};`);
  const lines = under(code, conditions, call, at);
  return lines && { end, lines };
}

function before(code: Code, jump: Span, ends: string[], isC: boolean): Edit[] | undefined {
  const statement = code.statement(jump);
  if (!statement) return undefined;
  const returnsWork = /^(?:co_)?return\b/.test(code.bare(jump)) && doesWork(code.bare(jump));
  const lines = returnsWork ? afterValue(code, statement, ends, isC) : [...ends, ...linesOf(code, statement)];
  if (!lines) return undefined;
  const isUnendedArm = code.language === 'rust' && statement.head && !lines.at(-1)!.endsWith(';');
  return replace(code, statement, isUnendedArm ? lines.with(-1, `${lines.at(-1)!};`) : lines);
}

/** The value of `return draw();` belongs inside the zone, so it is computed first. */
function afterValue(code: Code, statement: Statement, ends: string[], isC: boolean): string[] | undefined {
  const [, keyword, value = '', semicolon] = /^(\w+)\s*([^]*?)(;?)$/.exec(
    linesOf(code, statement).join('\n'),
  )!;
  const type = typeOfResult(code, statement, isC);
  if (type === undefined || (code.language === 'cpp' && value.startsWith('{'))) return undefined;
  const terminator = code.language === 'javascript' ? semicolon! : ';';
  if (type === 'void') return [...`${value};`.split('\n'), ...ends, `${keyword!};`];
  const name = unusedName('result', code.masked);
  const lines = [
    ...`${type} ${name} = ${value}${terminator}`.split('\n'),
    ...ends,
    `${keyword!} ${name}${semicolon!}`,
  ];
  // No jump to a label may pass a declaration.
  const hasLabels = /(?:^|[;{}])\s*(?:case\b|\w+\s*:(?!:))/.test(
    code.masked.slice(code.opener(statement.start)),
  );
  return hasLabels && !statement.head && code.language === 'cpp' ? braced(code, '', lines) : lines;
}

function typeOfResult(code: Code, { start }: Statement, isC: boolean): string | undefined {
  if (code.language !== 'cpp') return { rust: 'let', csharp: 'var', javascript: 'const' }[code.language];
  // A lambda's result may be void, and nothing says so.
  if (code.isInLambda(start)) return undefined;
  const [, ofMethod, declared = ofMethod ?? ''] =
    /^\s*[-+]\s*\(([^)]*)\)|^([^(]*?)\s*[\w:~]+\s*\(/.exec(code.signature) ?? [];
  const type = declared
    .replace(/\b(?:static|inline|extern)\b/g, '')
    .replace(/\s+/g, ' ')
    .trim();
  if (/\bvoid\b[^*>]*$/.test(type)) return 'void';
  if (isC) return type || undefined;
  return type.includes('&') ? 'auto&&' : 'auto';
}
