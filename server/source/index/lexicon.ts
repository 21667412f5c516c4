/** Finds comments without parsing: all it takes is to step over the literals that may hold what starts one. */

import type { Span } from './zone-program';

const SLASH_COMMENT = /\/\/[^\r\n]*|\/\*[^]*?(?:\*\/|$)/;
export const DOUBLE_QUOTED = /"[^"\\\r\n]*(?:\\(?:\r\n|[^])[^"\\\r\n]*)*"/;
export const SINGLE_QUOTED = /'[^'\\\r\n]*(?:\\(?:\r\n|[^])[^'\\\r\n]*)*'/;
/** One character alone, since a wider pattern would take in lifetimes and digit separators. */
export const CHARACTER = /'(?:\\.\w{0,8}|[^'\\\r\n])'/;

/** The comments and literals of one language. */
export class Lexicon {
  private readonly token: RegExp;

  /** @param lineComment What starts a comment that runs to the end of its line. */
  constructor(
    literals: RegExp[],
    readonly lineComment = '//',
    comment = SLASH_COMMENT,
  ) {
    this.token = new RegExp([`(${comment.source})`, ...literals.map(({ source }) => source)].join('|'), 'g');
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
}
