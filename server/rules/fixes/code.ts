import type { Language } from '../../markup/dialect';
import type { Span } from '../../source/zone-program';
import { mask } from './mask';
import type { Style } from './style';

export interface Statement extends Span {
  /** Where it is the whole body of an `if`, `else`, loop or `match` arm, with no braces: that one's head. */
  head?: Span;
}

const CONTROL = /^(?:if|for|foreach|while|switch|match|loop|using|lock)\b(?!\s+var\b)(?:\s+constexpr)?/;
const HEAD_KEYWORD = /\b(?:if|for|foreach|while|using|lock)(?:\s+constexpr)?\s*$/;
const LONGEST_HEAD_KEYWORD = 24;
const LAMBDA_HEAD = /[\]^]\w*\s*(?:\([^{};]*\))?[^{};()]*$/;
const RUST_CLOSURE_HEAD = /(?:\|\s*(?:->[^{};]*)?|\basync(?:\s+move)?\s*)$/;
const OPEN_ENDED = /[=,.?:+\-*/&|<>]/;

/** The source of one routine, read as brackets and statements, which all our languages write alike. */
export class Code {
  readonly masked: string;

  constructor(
    readonly text: string,
    readonly language: Language,
    readonly style: Style,
  ) {
    this.masked = mask(text, language);
  }

  get signature(): string {
    return this.masked.slice(0, this.masked.indexOf('{'));
  }

  source({ start, end }: Span): string {
    return this.text.slice(start, end);
  }

  /** Without comments and the contents of strings. */
  bare({ start, end }: Span): string {
    return this.masked.slice(start, end);
  }

  /** Where the first code at or after `at` starts. */
  next(at: number): number {
    return this.masked.length - this.masked.slice(at).trimStart().length;
  }

  /** Where the last code before `at` ends. */
  previous(at: number): number {
    return this.masked.slice(0, at).trimEnd().length;
  }

  lineStart(at: number): number {
    return this.text.slice(0, at).lastIndexOf('\n') + 1;
  }

  lineEnd(at: number): number {
    return at + this.text.slice(at).search(/\r?\n|$/);
  }

  indentAt(at: number): string {
    return /^[ \t]*/.exec(this.text.slice(this.lineStart(at)))![0];
  }

  startsLine(at: number): boolean {
    return this.text.slice(this.lineStart(at), at).trim() === '';
  }

  /** A comment may follow. */
  endsLine(at: number): boolean {
    return this.next(at) > this.lineEnd(at);
  }

  hasDirective(span: Span): boolean {
    return /\n[ \t]*#\s*(?:if|el|endif)/.test(this.source(span));
  }

  /** The offset after the bracket that closes the one at `open`. */
  afterGroup(open: number): number {
    for (let at = open, depth = 0; at < this.masked.length; at++) {
      if ('([{'.includes(this.masked[at]!)) depth++;
      else if (')]}'.includes(this.masked[at]!) && --depth === 0) return at + 1;
    }
    return this.masked.length;
  }

  /** The innermost bracket that is open at `inside`, or -1. */
  opener(inside: number): number {
    for (let at = inside - 1, depth = 0; at >= 0; at--) {
      if (')]}'.includes(this.masked[at]!)) depth++;
      else if ('([{'.includes(this.masked[at]!) && depth-- === 0) return at;
    }
    return -1;
  }

  /** Of C++ and Rust, and in a block of Objective-C. */
  isInLambda(at: number): boolean {
    const head = this.language === 'rust' ? RUST_CLOSURE_HEAD : LAMBDA_HEAD;
    for (let brace = this.opener(at); brace > this.signature.length; brace = this.opener(brace))
      if (head.test(this.masked.slice(0, brace)) && !this.headBefore(brace)) return true;
    return false;
  }

  /** The statement that `span` is the whole of, with its semicolon. */
  statement({ start, end }: Span): Statement | undefined {
    const whole = this.statementFrom(start);
    return whole && /^\s*;?$/.test(this.masked.slice(end, whole.end)) ? whole : undefined;
  }

  /** The same, but `span` may also be the value of a declaration or an assignment. */
  statementStoring(span: Span): Statement | undefined {
    const [stores = ''] =
      /\w[\w:<>*&. \t]*=\s*$/.exec(this.masked.slice(this.lineStart(span.start), span.start)) ?? [];
    return this.statement({ start: span.start - stores.length, end: span.end });
  }

  /** The statement that starts at `start`, if one does. */
  statementFrom(start: number): Statement | undefined {
    const head = this.headBefore(start);
    const last = this.masked[this.previous(start) - 1] ?? ';';
    const isInBlock = (this.masked[this.opener(start)] ?? '{') === '{';
    const isAfterStatement = /[;{}:]/.test(last) || (this.startsLine(start) && !OPEN_ENDED.test(last));
    return isInBlock && (head ?? isAfterStatement) ? { start, end: this.endOf(start), head } : undefined;
  }

  /** The statements of the same block that follow `statement`. */
  after(statement: Span): Span[] {
    const rest: Span[] = [];
    for (let start = this.next(statement.end); /[^)\]}]/.test(this.masked[start] ?? '}');) {
      rest.push({ start, end: Math.max(this.endOf(start), start + 1) });
      start = this.next(rest.at(-1)!.end);
    }
    return rest;
  }

  statementsIn(brace: number): Span[] {
    return this.after({ start: brace, end: brace + 1 });
  }

  /** The head of the construct whose body starts at `start`. */
  headBefore(start: number): Span | undefined {
    const end = this.previous(start);
    const endingAt = (at: number, pattern: RegExp): Span | undefined => {
      const found = pattern.exec(this.masked.slice(Math.max(0, at - LONGEST_HEAD_KEYWORD), at));
      return found ? { start: at - found[0].length, end } : undefined;
    };
    if (this.language === 'rust') return endingAt(end, /=>$/);
    return this.masked[end - 1] === ')'
      ? endingAt(this.opener(end - 1), HEAD_KEYWORD)
      : endingAt(end, /\b(?:else|do)$/);
  }

  /** Where the body of the `if`, loop or `switch` at `start` stands, if one is there. */
  bodyOf(start: number): Span | undefined {
    const keyword = CONTROL.exec(this.masked.slice(start))?.[0];
    if (keyword === undefined) return undefined;
    const head = this.next(start + keyword.length);
    const body = this.language === 'rust' ? this.find(head, /\{/) : this.next(this.afterGroup(head));
    return { start: body, end: this.endOf(body) };
  }

  private endOf(start: number): number {
    if (this.masked[start] === '{') return this.afterGroup(start);
    const body = this.bodyOf(start);
    if (!body) return this.endOfSimple(start);
    const next = this.next(body.end);
    const hasElse = this.masked.startsWith('if', start) && /^else\b/.test(this.masked.slice(next));
    return hasElse ? this.endOf(this.next(next + 'else'.length)) : body.end;
  }

  private endOfSimple(start: number): number {
    const stops = this.language === 'rust' ? /[;,)\]}\n]/ : /[;)\]}\n]/;
    let at = this.find(start, stops);
    while (this.masked[at] === '\n' && !this.endsWithLine(start, at)) at = this.find(at + 1, stops);
    return this.masked[at] === ';' ? at + 1 : this.previous(at);
  }

  /** JavaScript needs no semicolon, and neither does a macro that brings its own. */
  private endsWithLine(start: number, lineBreak: number): boolean {
    const [soFar, following] = [
      this.masked.slice(start, lineBreak).trimEnd(),
      this.masked[this.next(lineBreak)] ?? '',
    ];
    if (!/\w/.test(following)) return false;
    if (this.language === 'javascript') return !OPEN_ENDED.test(soFar.at(-1) ?? '');
    return /^(?:[A-Z][A-Z\d_]*|\w+\([^]*\)|(?:try|unsafe)\b[^]*\})$/.test(soFar);
  }

  /** The first match from `from` on that is not inside further brackets. */
  private find(from: number, character: RegExp): number {
    let at = from;
    while (at < this.masked.length && !character.test(this.masked[at]!))
      at = '([{'.includes(this.masked[at]!) ? this.afterGroup(at) : at + 1;
    return at;
  }
}
