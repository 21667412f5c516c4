import { anyOf, BLOCK_COMMENT, DIRECTIVE_START, DOUBLE_QUOTED, Lexicon } from '../lexicon';

/** A backslash at its end takes in the next line. */
const LINE_COMMENT = /\/\/[^\r\n]*(?:(?<=\\)\r?\n[^\r\n]*)*/;
const RAW_STRING = /R"(?<=\b(?:u8|[uUL])?R")(?<fence>[^\s()\\"]{0,16})\([^]*?(?:\)\k<fence>"|$)/;
/** There may be several, as in `'RIFF'`. A quote after a digit separates thousands. */
const CHARACTERS = /'(?<!\b\d\w*')(?:[^'\\\r\n]|\\.){1,10}'/;
const IN_DIRECTIVE = [/[^\r\n\\/"']+|\\\r?\n/, LINE_COMMENT, BLOCK_COMMENT, DOUBLE_QUOTED, CHARACTERS, /./];

export const DIRECTIVE = new RegExp(`${DIRECTIVE_START.source}(?:${anyOf(...IN_DIRECTIVE)})*`, 'g');

export const LEXICON = new Lexicon({
  comments: [LINE_COMMENT, BLOCK_COMMENT],
  literals: [RAW_STRING, DOUBLE_QUOTED, CHARACTERS],
  directive: DIRECTIVE,
});

/** Masks comments, literals and directives. */
export const codeOf = (text: string): string => LEXICON.withoutDirectives.mask(text);
