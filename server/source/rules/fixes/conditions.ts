import type { Enclosure, Mark } from '../../solve/marks';
import { unicode } from '../../unicode';
import type { Code } from './code';
import { between } from './fix';
import type { Markup } from './markup';
import { braced, indented } from './rewrite';
import { keepsValue } from './values';

type Arm = Extract<Enclosure, { kind: 'arm' }>;

/** Those of `enclosures` that code inside `others` is not known to satisfy. */
export function beyond(enclosures: Enclosure[], others: Enclosure[]): Enclosure[] {
  const meaning = (each: Enclosure): unknown =>
    each.kind === 'arm' ? JSON.stringify([each.test.condition, each.holds]) : each.loop;
  return enclosures.filter((each) => !others.map(meaning).includes(meaning(each)));
}

/** `lines`, which stand for `end`, under the conditions of `enclosures`, if those can be tested again at offset `at`. */
export function under(
  markup: Markup,
  end: Mark,
  enclosures: Enclosure[],
  lines: string[],
  at: number,
): string[] | undefined {
  const { code } = markup;
  const arms = enclosures
    .filter((each) => each.kind === 'arm')
    .filter((arm) => canRepeat(markup, end, arm, at));
  if (arms.length < enclosures.length) return undefined;
  // Innermost first.
  return arms.reduceRight((body, arm) => (arm.test.directive ? ifDefined : ifTrue)(code, arm, body), lines);
}

function canRepeat(markup: Markup, end: Mark, { test, isCase }: Arm, at: number): boolean {
  const { code } = markup;
  if (test.directive) {
    const passed = code.source(between(Math.min(at, test.span.start), Math.max(at, test.span.start)));
    return /^#\s*if[^\\]*$/.test(code.source(test.span)) && !/#\s*(?:define|undef|include)/.test(passed);
  }
  const isOfIf = unicode(/\bif(?:\s+constexpr)?\s*\(?$/).test(code.before(test.span.start));
  const hasComment = /\/\/|#/.test(code.source(test.span));
  return (
    !isCase &&
    isOfIf &&
    !hasComment &&
    keepsValue(code, test.span, at, markup.callees, markup.listOf(end).operands)
  );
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
  if (unicode(/^!?(?:[\w.]|->|\(\))+$/).test(condition))
    return condition.startsWith('!') ? condition.slice(1) : `!${condition}`;
  return condition.startsWith('(') && condition.endsWith(')') ? `(!(${condition}))` : `!(${condition})`;
}
