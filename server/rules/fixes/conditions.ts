import type { Enclosure, Mark } from '../../flow/marks';
import type { Code } from './code';
import { assignedIn, doesWork, isUnaffectedBy } from './reading';
import { braced, indented } from './rewrite';

type Arm = Extract<Enclosure, { kind: 'arm' }>;

/** The end as it is written, if it is a statement that does nothing else and so can be copied or removed. */
export function writtenEnd(code: Code, end: Mark): ReturnType<Code['statement']> {
  return end.implicit || end.incidental ? undefined : code.statement(end.span);
}

/** Those of `enclosures` that code inside `others` is not known to satisfy. */
export function beyond(enclosures: Enclosure[], others: Enclosure[]): Enclosure[] {
  const meaning = (each: Enclosure): unknown =>
    each.kind === 'arm' ? JSON.stringify([each.test.condition, each.holds]) : each.loop;
  return enclosures.filter((each) => !others.map(meaning).includes(meaning(each)));
}

/** `lines` under the conditions of `enclosures`, if those can be tested again at offset `at`. */
export function under(
  code: Code,
  enclosures: Enclosure[],
  lines: string[],
  at: number,
): string[] | undefined {
  const arms = enclosures.filter((each) => each.kind === 'arm').filter((arm) => canRepeat(code, arm, at));
  if (arms.length < enclosures.length) return undefined;
  // Innermost first.
  return arms.reduceRight((body, arm) => (arm.test.directive ? ifDefined : ifTrue)(code, arm, body), lines);
}

function canRepeat(code: Code, { test, isCase, holds }: Arm, at: number): boolean {
  if (test.directive) return /^#\s*if/.test(code.source(test.span));
  const condition = code.bare(test.span);
  const isPattern = /^let\b/.test(condition);
  const isOfIf = /\bif(?:\s+constexpr)?\s*\(?\s*$/.test(code.masked.slice(0, test.span.start));
  if (isCase || !isOfIf || doesWork(condition) || (isPattern ? !holds : assignedIn(condition).length > 0))
    return false;
  const between =
    at < test.span.start ? { start: at, end: test.span.start } : { start: test.span.end, end: at };
  return isUnaffectedBy(condition, code.bare(between));
}

function ifDefined(code: Code, { test, holds }: Arm, body: string[]): string[] {
  const indent = code.indentAt(test.span.start);
  const otherwise = holds ? [] : [`${indent}#else`];
  return [indent + code.source(test.span).trimEnd(), ...otherwise, ...body, `${indent}#endif`];
}

/** Laid out as the `if` that it repeats. */
function ifTrue(code: Code, { test, holds }: Arm, body: string[]): string[] {
  const keyword = code.masked.lastIndexOf('if', test.span.start - 'if'.length);
  const original = code.bodyOf(keyword)!;
  const condition = code.source(test.span).replace(/\s*\n\s*/g, ' ');
  const head =
    code.text.slice(keyword, test.span.start) +
    (holds ? condition : negated(condition)) +
    code.text.slice(test.span.end, code.previous(original.start));
  if (code.masked[original.start] === '{' || body.length > 1) return braced(code, head, body);
  return code.startsLine(original.start)
    ? [head, ...indented(body, code.style.indent)]
    : [`${head} ${body[0]!}`];
}

function negated(condition: string): string {
  const [, inner] = /^\(([^()]*)\)$/.exec(condition) ?? [];
  if (inner !== undefined) return `(${negated(inner)})`;
  if (/^!?(?:[\w.]|->|\(\))+$/.test(condition))
    return condition.startsWith('!') ? condition.slice(1) : `!${condition}`;
  return condition.startsWith('(') && condition.endsWith(')') ? `(!(${condition}))` : `!(${condition})`;
}
