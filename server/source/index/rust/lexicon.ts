import { CHARACTER, DOUBLE_QUOTED, Lexicon, LINE_COMMENT } from '../lexicon';

/** Far deeper than anyone nests comments. */
const MAX_COMMENT_DEPTH = 12;

const blockComment = (depth: number): string =>
  String.raw`\/\*(?:[^*/]+|\*(?!\/)|${depth > 1 ? `${blockComment(depth - 1)}|` : ''}\/)*(?:\*\/|$)`;

const withStrings = (string: RegExp): Lexicon =>
  new Lexicon({
    comments: [LINE_COMMENT, new RegExp(blockComment(MAX_COMMENT_DEPTH))],
    literals: [/r(?<=\b[bc]?r)(?<fence>#*)"[^]*?(?:"\k<fence>|$)/, string, CHARACTER],
  });

export const LEXICON = withStrings(/"[^"\\]*(?:\\[^][^"\\]*)*"?/);

/** For a text that is being typed, where a stray quote must not swallow the lines that follow. */
export const ONE_LINE_STRINGS = withStrings(DOUBLE_QUOTED);
