import type { Language } from '../markup/dialect';
import { lexiconOf } from './front-ends';
import type { Span } from './zone-program';

export const commentsIn = (text: string, language: Language): Span[] =>
  lexiconOf(language)
    .tokensIn(text)
    .filter(({ isComment }) => isComment);

/**
 * Leaves out comments and strings. A string of several lines stays, since it may be code after a stray quote. Three
 * quotes are no slip.
 */
export const withoutProse = (text: string, language: Language): string =>
  lexiconOf(language).replace(text, (token, isComment) =>
    isComment || !token.includes('\n') || /^(?:"""|''')/.test(token) ? ' ' : token,
  );
