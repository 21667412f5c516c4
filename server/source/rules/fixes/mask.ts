import { lexiconOf } from '../../index/front-ends';
import { blank } from '../../index/patches';
import type { Language } from '../../markup/dialect';

/** The fixes read code as brackets and statements. Where indentation is syntax, they know no safe edit. */
export type BracedLanguage = Exclude<Language, 'python'>;

const INTERPOLATES = /^(?:`|@?\$)/;

/**
 * At equal length: blanks comments and directives but for their line breaks, and fills literals with quotes.
 * The code that a literal interpolates stays, in parentheses.
 */
export function mask(text: string, language: BracedLanguage): string {
  return lexiconOf(language).withoutDirectives.replace(text, (token, isComment) => {
    if (isComment) return blank(token);
    if (!INTERPOLATES.test(token)) return '"'.repeat(token.length);
    return token.replace(/\{([^{};\n]*)\}|[^]/g, (_, code?: string) =>
      code === undefined ? '"' : `(${code})`,
    );
  });
}
