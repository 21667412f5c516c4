/** Names may have letters of any script, which JavaScript's `\w`, `\b` and `[a-z]` do not know. */

/** What lies past ASCII, less its spaces and general punctuation. In code, nothing else can stand there. */
const LETTERS = String.raw`\xa1-\u167f\u1681-\u1fff\u200c\u200d\u203f\u2040\u2070-\u2fff\u3001-\ufefe\uff00-`;
const ESCAPE_OR_CLASS = /\\[^]|\[(?:\\[^]|[^\]\\])*\]/g;
const HAS_CASE = /A-Z|a-z/;

/** By source and then by flags, since joining the two for each call would cost more than most matches. */
const widened = new Map<string, Record<string, RegExp | undefined>>();

/**
 * The same pattern for names of any script. Letters that have no case, such as Chinese ones, go with the `_` of a
 * class like `[a-z_]`. A literal is converted only once.
 */
export function unicode(pattern: RegExp | string, flags = ''): RegExp {
  if (typeof pattern === 'string') return widen(pattern, flags);
  if (!widened.has(pattern.source)) widened.set(pattern.source, {});
  const result = (widened.get(pattern.source)![pattern.flags] ??= widen(pattern.source, pattern.flags));
  result.lastIndex = 0;
  return result;
}

function widen(source: string, flags: string): RegExp {
  // Only the `u` flag knows the case of letters. It is slower, and so is left off where case plays no part.
  const needsFlag = !flags.includes('u') && HAS_CASE.test(source.replaceAll('A-Za-z', ''));
  const letters = LETTERS + (needsFlag || flags.includes('u') ? '\\u{10ffff}' : '\\uffff');
  const word = `[\\w${letters}]`;
  const escapes: Record<string, string> = {
    '\\w': word,
    '\\W': `[^\\w${letters}]`,
    // As one negative lookahead, it still lets the engine search ahead for the text that follows.
    '\\b': `(?!(?<=${word})${word}|(?<!${word})(?!${word}))`,
  };
  const widenClass = (members: string): string =>
    members.replace(/\\[^]|A-Za-z|A-Z|a-z/g, (member) => {
      if (member === '\\w' || member === 'A-Za-z') return letters + member;
      if (!HAS_CASE.test(member)) return member;
      return `${member}\\p{${member === 'A-Z' ? 'Lu' : 'Ll'}}${members.includes('_') ? '\\p{Lo}\\p{Lm}\\p{M}' : ''}`;
    });
  return new RegExp(
    source.replace(
      ESCAPE_OR_CLASS,
      (part) => escapes[part] ?? (part.startsWith('[') ? widenClass(part) : part),
    ),
    needsFlag ? `${flags}u` : flags,
  );
}

const WORDS = unicode(/\w+/g);
const ONE_WORD = unicode(/^\w+$/);
const LEADING_WORD = unicode(/^\w*/);

/** The names, keywords and numbers of some code. */
export const wordsIn = (code = ''): string[] => code.match(WORDS) ?? [];

export const isWord = (code: string): boolean => ONE_WORD.test(code);

/** Empty if the code starts with something else. */
export const leadingWord = (code: string): string => LEADING_WORD.exec(code)![0];
