import { BLOCK_COMMENT, CHARACTER, DIRECTIVE_START, DOUBLE_QUOTED, Lexicon, LINE_COMMENT } from '../lexicon';

/** Code inside an interpolated string, which may hold strings of its own. */
const HOLE = String.raw`\{(?:[^{}"\n]|"(?:[^"\\\n]|\\.)*")*\}`;

export const LEXICON = new Lexicon({
  // Only `#if` and its kin hold code. The title of a `#region` is free text.
  comments: [LINE_COMMENT, BLOCK_COMMENT, new RegExp(`${DIRECTIVE_START.source}(?![ \t]*(?:if|el|endif)).*`)],
  literals: [
    /(?<fence>"""{1,14})[^]*?(?:\k<fence>|$)/,
    /\$\${0,7}(?<quotes>"""{1,14})[^]*?(?:\k<quotes>|$)/,
    new RegExp(String.raw`(?:\$@|@\$)"(?:""|\{\{|${HOLE}|[^"])*"?`),
    /@"[^"]*(?:""[^"]*)*"?/,
    new RegExp(String.raw`\$"(?:\\.|\{\{|${HOLE}|[^"\r\n])*"?`),
    DOUBLE_QUOTED,
    CHARACTER,
  ],
  directive: new RegExp(`${DIRECTIVE_START.source}.*`),
});
