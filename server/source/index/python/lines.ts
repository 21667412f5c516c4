/** Splits Python into logical lines, which is all that it takes to see its definitions. */

import { bracketsIn, depthChange } from '../brackets';
import type { Span } from '../zone-program';
import { LEXICON } from './lexicon';

export interface Line extends Span {
  indent: number;
  /** With its comments and strings masked. */
  code: string;
}

const PHYSICAL_LINE = /^([ \t\f]*)(\S(?:.*\S)?)/gm;
const DEFINITION = /^(?:(?:async\s+)?def|class)\s/;

export function logicalLines(text: string): Line[] {
  const code = LEXICON.mask(text);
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
    for (const bracket of bracketsIn(rest)) depth += depthChange(bracket);
    goesOn = depth > 0 || rest.endsWith('\\');
  }
  return lines.map((line) => ({ ...line, code: code.slice(line.start, line.end) }));
}
