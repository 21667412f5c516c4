import type { Language } from '../../markup/dialect';

/** The fixes read code as brackets and statements. Where indentation is syntax, they know no safe edit. */
export type BracedLanguage = Exclude<Language, 'python'>;

const COMMENT = /\/\/[^\r\n]*|\/\*[^]*?\*\//;
const DIRECTIVE = /#(?<=^[ \t]*#)(?:\\\r?\n|[^\r\n])*/;
const STRING = /"(?:[^"\\]|\\[^])*"/;
const CHARACTER = /'(?:[^'\\\n]|\\[^'\n]*.??)'/;
const JAVASCRIPT_PATTERN = /\/(?<=[(,=:!&|?]\s*\/)(?:\[(?:[^\]\\\n]|\\.)*\]|[^/[\\\n]|\\.)+\//;

const anyOf = (...patterns: RegExp[]): RegExp =>
  new RegExp(patterns.map(({ source }) => source).join('|'), 'gm');

const NOISE: Record<BracedLanguage, RegExp> = {
  cpp: anyOf(COMMENT, DIRECTIVE, /R"(?<fence>[^\s()"]*)\([^]*?\)\k<fence>"/, STRING, CHARACTER),
  csharp: anyOf(
    COMMENT,
    DIRECTIVE,
    /"""[^]*?"""|(?:@\$?|\$@)"(?:[^"]|"")*"|\$"(?:[^"\\]|\\.)*"/,
    STRING,
    CHARACTER,
  ),
  rust: anyOf(COMMENT, /\br(?<fence>#*)"[^]*?"\k<fence>/, STRING, CHARACTER),
  javascript: anyOf(COMMENT, /`(?:[^`\\]|\\[^])*`|'(?:[^'\\\n]|\\.)*'/, STRING, JAVASCRIPT_PATTERN),
};

const INTERPOLATES = /^(?:`|@?\$)/;

/**
 * At equal length: blanks comments and directives but for their line breaks, and fills literals with quotes.
 * The code that a literal interpolates stays, in parentheses.
 */
export function mask(text: string, language: BracedLanguage): string {
  return text.replace(NOISE[language], (token) => {
    if (/^(?:#|\/[/*])/.test(token)) return token.replace(/[^\r\n]/g, ' ');
    if (!INTERPOLATES.test(token)) return '"'.repeat(token.length);
    return token.replace(/\{([^{};\n]*)\}|[^]/g, (_, code?: string) =>
      code === undefined ? '"' : `(${code})`,
    );
  });
}
