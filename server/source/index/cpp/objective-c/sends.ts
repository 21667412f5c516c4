/**
 * Rewrites message sends into expressions that the C++ grammar reads, with every operand left in its place:
 *
 *     [encoder setBytes:data length:size]
 *     (encoder.setBytes,data       ,size)
 *
 * A send is told by two operands side by side, which no subscript, attribute or capture list has.
 */

import { unicode } from '../../../unicode';
import { afterGroup } from '../../brackets';
import { blank, type Patch } from '../../patches';

const WORD_OPERATOR =
  /^(?:sizeof|alignof|new|delete|co_await|using|not|and|or|xor|bitand|bitor|compl|return|else|do)$/;
/** Longer than any of those. */
const MAX_WORD_LENGTH = 16;

/** A word, a string, a bracketed group or an operator, directly inside the brackets of a send. */
interface Token {
  at: number;
  text: string;
}

export function rewriteSends(code: string): Patch[] {
  return [...code.matchAll(unicode(/(?<!@)\[(?![\w.]*\])/g))].flatMap(({ index }) =>
    rewriteSend(code, index),
  );
}

function rewriteSend(code: string, open: number): Patch[] {
  const close = afterGroup(code, open) - 1;
  if (code[close] !== ']') return [];
  const tokens = tokensBetween(code, open + 1, close);
  const selectorAt = tokens.findIndex(
    (token, index) =>
      isName(token) &&
      (tokens[index + 1]?.text ?? ':') === ':' &&
      (endsOperand(tokens[index - 1]) || isGenericClass(tokens, index)) &&
      !(isBareGroup(tokens, index - 1) && followsOperand(code, open)),
  );
  if (selectorAt < 0) return [];

  const { at } = tokens[selectorAt]!;
  // With no space to spare, as in `[[Pass alloc]init]`, the dot takes the selector's first letter.
  const dot = { at: /[ \t]/.test(code[at - 1]!) ? at - 1 : at, text: '.' };
  const brackets = [
    { at: open, text: '(' },
    { at: close, text: ')' },
  ];
  return [...brackets, dot, ...rewriteKeywords(tokens.slice(selectorAt + 1))];
}

/** Leaves a comma of each `keyword:`. */
function rewriteKeywords(tokens: Token[]): Patch[] {
  let conditionals = 0;
  return tokens.flatMap(({ at, text }, index): Patch[] => {
    if (text === '?') conditionals++;
    if (text !== ':') return [];
    if (conditionals > 0) {
      conditionals--;
      return [];
    }
    const keyword = tokens[index - 1];
    const comma = { at, text: ',' };
    const isNamed = keyword && isName(keyword) && tokens[index - 2]?.text !== ':';
    return isNamed ? [{ at: keyword.at, text: blank(keyword.text) }, comma] : [comma];
  });
}

function tokensBetween(code: string, start: number, end: number): Token[] {
  const pattern = unicode(/\w+|" *"|' *'|::|\S/g);
  const tokens: Token[] = [];
  pattern.lastIndex = start;
  for (let found; (found = pattern.exec(code)) && found.index < end;) {
    tokens.push({ at: found.index, text: found[0] });
    if ('([{'.includes(found[0])) pattern.lastIndex = afterGroup(code, found.index);
  }
  return tokens;
}

const isName = ({ text }: Token): boolean => unicode(/^[A-Za-z_]/).test(text);

const endsOperand = (token?: Token): boolean =>
  token !== undefined && unicode(/^[\w"'([{]/).test(token.text) && !WORD_OPERATOR.test(token.text);

const isGenericClass = (tokens: Token[], end: number): boolean =>
  unicode(/^NS[A-Z]/).test(tokens[0]!.text) && tokens[1]?.text === '<' && tokens[end - 1]?.text === '>';

/** Parentheses that are no argument list: a cast, if they stand in a subscript such as `table[(int)kind]`. */
const isBareGroup = (tokens: Token[], index: number): boolean =>
  tokens[index]!.text === '(' && !(tokens[index - 1] && isName(tokens[index - 1]!));

function followsOperand(code: string, at: number): boolean {
  const before = unicode(/(?:\w+|[\])>*"])$/).exec(code.slice(0, at).trimEnd().slice(-MAX_WORD_LENGTH))?.[0];
  return before !== undefined && !WORD_OPERATOR.test(before);
}
