/** Splits Python into logical lines, which is all that it takes to see its definitions. */

import { blank } from '../blank';
import { DOUBLE_QUOTED, Lexicon, SINGLE_QUOTED } from '../lexicon';
import type { Span } from '../zone-program';

export const LEXICON = new Lexicon(
  [/"""(?:\\[^]|[^\\])*?(?:"""|\\?$)/, /'''(?:\\[^]|[^\\])*?(?:'''|\\?$)/, DOUBLE_QUOTED, SINGLE_QUOTED],
  '#',
  /#[^\r\n]*/,
);

export interface Line extends Span {
  indent: number;
  /** At equal length, without its comments, and with quotes for all of each string. */
  code: string;
}

const PHYSICAL_LINE = /^([ \t\f]*)(\S(?:.*\S)?)/gm;
const DEFINITION = /^(?:(?:async\s+)?def|class)\s/;

export function logicalLines(text: string): Line[] {
  const code = LEXICON.replace(text, (token, isComment) =>
    isComment ? blank(token) : '"'.repeat(token.length),
  );
  const lines: Omit<Line, 'code'>[] = [];
  let depth = 0;
  let goesOn = false;
  for (const { 1: margin = '', 2: rest = '', index } of code.matchAll(PHYSICAL_LINE)) {
    const start = index + margin.length;
    // No bracket can hold a definition, so one that was left open does no harm past its own function.
    if (!goesOn || DEFINITION.test(rest)) {
      lines.push({ start, end: start, indent: margin.length });
      depth = 0;
    }
    lines.at(-1)!.end = start + rest.length;
    for (const bracket of rest.match(/[()[\]{}]/g) ?? []) depth += '([{'.includes(bracket) ? 1 : -1;
    goesOn = depth > 0 || rest.endsWith('\\');
  }
  return lines.map((line) => ({ ...line, code: code.slice(line.start, line.end) }));
}

/** The parts between the commas of the bracket that opens at `from`, as offsets into `code`. */
export function itemsAt(code: string, from: number): Span[] {
  const items: Span[] = [];
  let depth = 0;
  let start = from + 1;
  for (const { 0: sign, index } of code.slice(from).matchAll(/[()[\]{},]/g)) {
    if (sign !== ',') depth += '([{'.includes(sign) ? 1 : -1;
    if (depth === 0 || (depth === 1 && sign === ',')) {
      items.push({ start, end: from + index });
      start = from + index + 1;
    }
    if (depth === 0) break;
  }
  return items;
}
