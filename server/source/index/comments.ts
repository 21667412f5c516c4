import type { Language } from '../markup/dialect';
import { lexiconOf } from './front-ends';
import type { Span } from './zone-program';

export const commentsIn = (text: string, language: Language): Span[] =>
  lexiconOf(language)
    .tokensIn(text)
    .filter(({ isComment }) => isComment);

/** A string that spans lines may really be code after a stray quote, unless it has triple quotes. */
const isProse = (token: string, isComment: boolean): boolean =>
  isComment || !token.includes('\n') || /^(?:"""|''')/.test(token);

/** Leaves out comments and strings. */
export const withoutProse = (text: string, language: Language): string =>
  lexiconOf(language).replace(text, (token, isComment) => (isProse(token, isComment) ? ' ' : token));

/** The comments and strings. */
export function proseIn(text: string, language: Language): Span[] {
  const pattern = new RegExp(lexiconOf(language).token);
  const spans: Span[] = [];
  for (let match; (match = pattern.exec(text));)
    if (isProse(match[0], match[1] !== undefined)) spans.push({ start: match.index, end: pattern.lastIndex });
  return spans;
}
