/**
 * Tells code from comments and literals without parsing. Every byte of a project passes through these patterns, so
 * none may fail after a long search: what is not closed runs to the end of its line or of the text.
 */

import { blank } from './patches';
import type { Span } from './zone-program';

export const LINE_COMMENT = /\/\/[^\r\n]*/;
export const BLOCK_COMMENT = /\/\*[^]*?(?:\*\/|$)/;
export const DOUBLE_QUOTED = /"[^"\\\r\n]*(?:\\(?:\r\n|[^])[^"\\\r\n]*)*"?/;
/** One that is not closed may be an apostrophe, as in JSX. The quotes that it has passed are then not tried again. */
export const SINGLE_QUOTED = /'(?<!\\')[^'\\\r\n]*(?:\\(?:\r\n|[^])[^'\\\r\n]*)*'/;
/** One character alone, since a wider pattern would take in lifetimes. */
export const CHARACTER = /'(?:\\.[^'\r\n]{0,8}|[^'\\\r\n]|[\ud800-\udbff].)'/;
/** The `#` that is the first on its line. */
export const DIRECTIVE_START = /#(?<=(?:^|[\r\n])[ \t]*#)/;

export const anyOf = (...patterns: RegExp[]): string => patterns.map(({ source }) => source).join('|');

export interface Syntax {
  comments: RegExp[];
  literals: RegExp[];
  /** A whole directive of the preprocessor. */
  directive?: RegExp;
  /** What starts a comment that runs to the end of its line, if that is not `//`. */
  lineComment?: string;
}

/** The comments and literals of one language. */
export class Lexicon {
  readonly lineComment: string;
  /** Matches a comment, which is its first group, or a literal. */
  readonly token: RegExp;
  /** The same language, with its directives taken for comments. */
  readonly withoutDirectives: Lexicon;

  constructor({ comments, literals, directive, lineComment = '//' }: Syntax) {
    this.lineComment = lineComment;
    this.token = new RegExp(`(${anyOf(...comments)})|${anyOf(...literals)}`, 'g');
    this.withoutDirectives = directive
      ? new Lexicon({ comments: [...comments, directive], literals, lineComment })
      : this;
  }

  tokensIn(text: string): (Span & { isComment: boolean })[] {
    return Array.from(text.matchAll(this.token), ({ 0: token, 1: comment, index }) => ({
      start: index,
      end: index + token.length,
      isComment: comment !== undefined,
    }));
  }

  replace(text: string, replacer: (token: string, isComment: boolean) => string): string {
    return text.replace(this.token, (token, comment?: string) => replacer(token, comment !== undefined));
  }

  /** At equal length, so that a pattern finds only code: blanks comments, and leaves two quotes of each literal. */
  mask(text: string): string {
    return this.replace(text, (token, isComment) => {
      if (isComment || token.length < 2) return blank(token);
      const quote = token.startsWith("'") ? "'" : '"';
      return quote + ' '.repeat(token.length - 2) + quote;
    });
  }

  withoutComments(text: string): string {
    return this.replace(text, (token, isComment) => (isComment ? blank(token) : token));
  }

  /** What the literals of `text` say. Those that stand side by side are one. */
  stringsIn(text: string): string[] {
    const literals = this.tokensIn(text).filter(({ isComment }) => !isComment);
    const strings: string[] = [];
    for (const [index, { start, end }] of literals.entries()) {
      const isJoined = index > 0 && text.slice(literals[index - 1]!.end, start).trim() === '';
      strings.push((isJoined ? strings.pop()! : '') + contentsOf(text.slice(start, end)));
    }
    return strings;
  }
}

const QUOTED = /^R"[^(]*\(([^]*)\)|^[^"'`]*("""|'''|["'`])([^]*)\2/;

function contentsOf(literal: string): string {
  const [, raw, , quoted = ''] = QUOTED.exec(literal) ?? [];
  return raw ?? unescaped(quoted);
}

export const unescaped = (contents: string): string => contents.replace(/\\(["'\\])/g, '$1');
