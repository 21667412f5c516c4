/** Puts expressions and conditions in a canonical form, so that equal meanings compare as equal text. */

import { unicode } from '../unicode';
import type { Condition, Expression } from './zone-program';

/** In an expression of any language. A quote after a digit separates thousands. */
const STRING = unicode(/(["`])((?:\\.|(?!\1)[^\\])*)\1|'(?<!\b\d[\w']{0,40}')((?:\\.|[^\\']){2,})'/);
const STRINGS = new RegExp(STRING, 'g');
const TRANSPARENT = [
  unicode(/\b(?:this|self)\./g),
  /\.(?:[gG]et|as_ref|as_mut|borrow_mut)\(\)/g,
  unicode(/^\((?:(?:const)?[\w:]+\*+|Vk\w+)\)(?=[\w*&])/),
  /^[*&]+/,
];
const IS_PLAIN = unicode(/^(?!this\.|self\.)[\w:]*(?:\.(?!this\.|self\.)\w+)*$/);
const WRAPPED = unicode(
  /^(?:\w+_cast<[^()]*>|std::(?:move|c?ref|launder))?\(([^()]*(?:\([^()]*\)[^()]*)*)\)$/,
);

const CONVERTED = unicode(/^\(*(?:\*|\w+_cast\b)/);

export const ZERO = '0';
const ZEROES = /^(?:0[uUlL]*|false|FALSE|VK_FALSE|NO|nullptr|NULL|null|nil|undefined|None|VK_NULL_HANDLE)$/;
const ONES = /^(?:true|TRUE|VK_TRUE|YES)$/;
/** A number, or a name written as constants are: `Mode::Fast`, `kFast`, `MODE_FAST`. */
const CONSTANT = unicode(/^(?:-?\d\w*|(?:\w+::|[A-Z]\w*\.)+[A-Ze]\w*|k[A-Z]\w*|[A-Z][A-Z\d_]+|(["']).*\1)$/);

export function plainText(source: string): string {
  if (IS_PLAIN.test(source)) return source;
  const compact = source
    .replace(unicode(/&\s*mut\b/g), '&')
    .replace(/\s+/g, '')
    .replace(/->|\?\./g, '.');
  const text = TRANSPARENT.reduce((rest, pattern) => rest.replace(pattern, ''), compact);
  const inner = WRAPPED.exec(text)?.[1];
  return inner === undefined ? text : plainText(inner);
}

/** To a condition, a pointer and what it points to are two things. */
export const subjectText = (source: string): string =>
  (source.startsWith('*') ? '*' : '') + plainText(source);

export function expression(source: string): Expression {
  const string = STRING.exec(source);
  const result: Expression = { text: plainText(source) };
  // Most have neither field, and absent fields take no room in the cache.
  if (string) result.literal = string[2] ?? string[3];
  if (CONVERTED.test(source)) result.isConverted = true;
  return result;
}

/** The variables that `text` reads: its identifiers, less members and the contents of strings. */
export function variablesIn(text: string): string[] {
  return text.replace(STRINGS, '').match(unicode(/(?<![\w.])[A-Za-z_]\w*/g)) ?? [];
}

export const isConstant = (text: string): boolean => CONSTANT.test(text);

export const not = (operand: Condition): Condition =>
  operand.kind === 'not' ? operand.operand : { kind: 'not', operand };

const isZero = (subject: string): Condition => ({ kind: 'equals', subject, value: ZERO });

/** The condition that `if (source)` tests, for a source with no logical or comparing operator on top. */
export function truthOf(source: string): Condition {
  const text = subjectText(source);
  if (ZEROES.test(text)) return { kind: 'constant', value: false };
  if (ONES.test(text) || /^\d+$/.test(text)) return { kind: 'constant', value: true };
  if (text.startsWith('FAILED(')) return not(truthOf(text.replace('FAILED', 'SUCCEEDED')));
  const [, object = text, query = ''] = unicode(/^(.+)\.(\w+)(?:\(\))?$/).exec(text) ?? [];
  if (/^(?:is_?)?empty$/i.test(query)) return isZero(`${object}.size()`);
  if (query === 'is_none') return isZero(object);
  if (/^(?:is_some|has_?value)$/i.test(query)) return not(isZero(object));
  return not(isZero(/^(?:size|len|length|count|num)$/i.test(query) ? `${object}.size()` : text));
}

function equality(left: string, right: string): Condition {
  if (ZEROES.test(right)) return not(truthOf(left));
  // `(flags & FLAG) == FLAG` tests that flag.
  if (ONES.test(right) || left.endsWith(`&${right}`)) return truthOf(left);
  if (ZEROES.test(left) || ONES.test(left)) return equality(right, left);
  if (isConstant(right)) return { kind: 'equals', subject: left, value: right };
  if (isConstant(left)) return equality(right, left);
  return not(isZero([left, right].sort().join('==')));
}

function lessThan(left: string, right: string): Condition {
  // What is compared with 0 or 1 like this is a count, for which "above zero" is "not zero".
  if (ZEROES.test(left)) return truthOf(right);
  if (right === '1') return not(truthOf(left));
  return not(isZero(`${left}<${right}`));
}

/** The condition that a comparison tests, or nothing if `operator` does not compare. */
export function comparison(leftSource: string, operator: string, rightSource: string): Condition | undefined {
  const [left, right] = [subjectText(leftSource), subjectText(rightSource)];
  switch (operator) {
    case '==':
    case '===':
      return equality(left, right);
    case '!=':
    case '!==':
      return not(equality(left, right));
    case '<':
      return lessThan(left, right);
    case '>':
      return lessThan(right, left);
    case '>=':
      return not(lessThan(left, right));
    case '<=':
      return not(lessThan(right, left));
    default:
      return undefined;
  }
}

export function subjectsOf(condition: Condition): string[] {
  switch (condition.kind) {
    case 'constant':
      return [];
    case 'equals':
      return [condition.subject];
    case 'not':
      return subjectsOf(condition.operand);
    default:
      return [...subjectsOf(condition.left), ...subjectsOf(condition.right)];
  }
}

/** `condition` without the parts that only ask whether a subject is set, or nothing if no other part is left. */
export function withoutTestsOf(
  isSet: (subject: string) => boolean,
  condition: Condition,
): Condition | undefined {
  if (condition.kind === 'not') {
    const { operand } = condition;
    return operand.kind === 'equals' && operand.value === ZERO && isSet(operand.subject)
      ? undefined
      : condition;
  }
  if (condition.kind !== 'and') return condition;
  const [left, right] = [condition.left, condition.right].map((part) => withoutTestsOf(isSet, part));
  return left && right ? { kind: 'and', left, right } : (left ?? right);
}
