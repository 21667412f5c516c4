/** Splits masked C# into declarations by its brackets or, while those do not balance, by its indentation. */

import { afterGroup, bracesBalance, type Brackets, pairBrackets } from '../brackets';
import { indentAt, matchAt } from '../lines';
import type { Span } from '../zone-program';

export interface Member extends Span {
  /** What follows the head: `{`, `=>`, `=` or `;`. */
  opener: string;
  bodyAt: number;
}

/** Far longer than any real head. */
const MAX_HEAD_LENGTH = 4000;

export class MemberScanner {
  private readonly trustsBraces: boolean;
  private readonly brackets: Brackets;

  constructor(readonly code: string) {
    this.trustsBraces = bracesBalance(code);
    this.brackets = pairBrackets(code);
  }

  *membersIn({ start: from, end: limit }: Span): Generator<Member> {
    for (let at = from; at < limit;) {
      const start = this.afterAttributes(at);
      const found = this.opener(start, limit);
      if (!found) return;
      const { 0: opener, index: bodyAt } = found;
      at = Math.min(this.endOf(opener, start, bodyAt), limit);
      if (opener !== '}' && bodyAt - start < MAX_HEAD_LENGTH) yield { start, end: at, opener, bodyAt };
    }
  }

  private afterAttributes(from: number): number {
    const start = matchAt(/\S|$/g, this.code, from)!.index;
    return this.code[start] === '[' ? this.afterAttributes(afterGroup(this.code, start)) : start;
  }

  /** An `=` in a parameter list gives a default value, and opens nothing. */
  private opener(from: number, limit: number): RegExpExecArray | undefined {
    let depth = 0;
    for (let at = from; ;) {
      const found = matchAt(/[(){};]|=>|(?<![=!<>])=(?!=)/g, this.code, at);
      if (!found || found.index >= limit) return undefined;
      if (found[0] === '(') depth++;
      else if (found[0] === ')') depth--;
      else if (depth <= 0 || !found[0].startsWith('=')) return found;
      at = found.index + 1;
    }
  }

  private endOf(opener: string, start: number, bodyAt: number): number {
    if (opener === '{') return this.afterBlock(start, bodyAt);
    for (let at = bodyAt; ;) {
      const found = matchAt(/[{};]/g, this.code, at);
      if (found?.[0] !== '{') return found ? found.index + 1 : this.code.length;
      at = this.afterBraces(found.index);
    }
  }

  private afterBlock(start: number, open: number): number {
    const end = this.afterBraces(open);
    if (this.trustsBraces || !this.code.slice(open, end).includes('\n')) return end;
    const indent = indentAt(this.code, start);
    const closer = matchAt(new RegExp(String.raw`^[ \t]{0,${indent}}\}`, 'gm'), this.code, open);
    return closer ? closer.index + closer[0].length : this.code.length;
  }

  private afterBraces(open: number): number {
    return (this.brackets.closing.get(open) ?? this.code.length - 1) + 1;
  }
}
