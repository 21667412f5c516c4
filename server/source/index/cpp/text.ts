/** Reading and rewriting C++ as text. Every rewrite keeps the length, and so every offset. */

import { blank } from '../blank';

export const COMMENT = String.raw`\/\/(?:[^\n\\]|\\\r?\n|\\)*|\/\*[^]*?(?:\*\/|$(?![^]))`;
/** A quote after a digit separates thousands. A string that is still being typed ends with its line, or if raw, with the text. */
export const STRING = String.raw`R"(?<fence>[^\s()\\"]{0,16})\([^]*?(?:\)\k<fence>"|$(?![^]))|"(?:[^"\\\n]|\\\r?[^])*"?|'(?<!\b\d\w*')(?:[^'\\\n]|\\.){1,10}'`;
export const DIRECTIVE = String.raw`#(?<=^[ \t]*#)(?:[^\n\\/]|\\\r?\n|\/\*[^]*?\*\/|[\\/])*`;

const COMMENT_OR_STRING = new RegExp(`${COMMENT}|${STRING}`, 'gm');
const NOISE = new RegExp(`${COMMENT}|${STRING}|${DIRECTIVE}`, 'gm');

/** A bracket, or an operator that only looks like one. */
const BRACKET = /\boperator\s*[<>=]+|->|<<|[<>]=|[()[\]{}<>]/g;

const maskToken = (token: string): string =>
  /^[/#]/.test(token) || token.length < 2 ? blank(token) : `"${' '.repeat(token.length - 2)}"`;

/** Blanks comments and the insides of strings, so that a pattern finds only code and directives. */
export const maskLiterals = (text: string): string => text.replace(COMMENT_OR_STRING, maskToken);

/** The same, and directives too. */
export const maskNoise = (text: string): string => text.replace(NOISE, maskToken);

export interface Patch {
  at: number;
  text: string;
}

export const blanked = (code: string, start: number, end: number): Patch => ({
  at: start,
  text: blank(code.slice(start, end)),
});

/** Overwrites parts of `text`. Of two patches that overlap, the one that starts first holds. */
export function overwrite(text: string, patches: Patch[]): string {
  let result = '';
  for (const patch of patches.toSorted((a, b) => a.at - b.at))
    if (patch.at >= result.length) result += text.slice(result.length, patch.at) + patch.text;
  return result + text.slice(result.length);
}

/** The offset after the bracket that closes the one at `open` in masked text, or the text's length. */
export function afterGroup(masked: string, open: number): number {
  let depth = 0;
  for (let at = open; at < masked.length; at++) {
    if ('([{'.includes(masked[at]!)) depth++;
    else if (')]}'.includes(masked[at]!) && --depth === 0) return at + 1;
  }
  return masked.length;
}

export const bracesBalance = (masked: string): boolean =>
  masked.split('{').length === masked.split('}').length;

/** Blanks what stands inside brackets and template arguments, which leaves the top level to search. */
export function topLevel(masked: string): string {
  let result = '';
  let depth = 0;
  BRACKET.lastIndex = 0;
  for (let match; (match = BRACKET.exec(masked));) {
    const { 0: token, index } = match;
    if (token.length > 1) continue;
    if ('([{<'.includes(token)) {
      if (depth++ === 0) result += masked.slice(result.length, index + 1);
    } else if (depth > 0 && --depth === 0) result = result.padEnd(index);
  }
  return depth > 0 ? result.padEnd(masked.length) : result + masked.slice(result.length);
}

export function splitAtCommas(masked: string): string[] {
  let start = 0;
  return topLevel(masked)
    .split(',')
    .map(({ length }) => masked.slice(start, (start += length + 1) - 1).trim())
    .filter((part) => part !== '');
}
