import { memoised } from '../../../collections';
import type { Language } from '../../markup/dialect';
import { afterGroup, openersOf } from '../../index/brackets';
import type { Outline, Routine, Span } from '../../index/zone-program';
import { leadingWord, unicode } from '../../unicode';
import { type BracedLanguage, mask } from './mask';
import { type Style, styleOf } from './style';

export interface SourceFile<Of extends Language = BracedLanguage> {
  path: string;
  text: string;
  language: Of;
  outline: Outline;
}

export interface Statement extends Span {
  /** Where it is the whole body of an `if`, `else`, loop or `match` arm, with no braces: that one's head. */
  head?: Span;
}

const CONTROL = unicode(/^(?:if|for|foreach|while|switch|match|loop|using|lock|fixed)\b(?:\s+constexpr)?/);
const HEAD_KEYWORD = unicode(/\b(?:if|for|foreach|while|using|lock|fixed)(?:\s+constexpr)?\s*$/);
const LONGEST_HEAD = 200;
const BLOCK = unicode(/^(?:(?:unsafe|try|finally|catch\b[^{};]*)\s*)?\{/);
const LABEL = unicode(/^(?:case\b(?:[^:;]|::)*|\w+\s*):(?!:)/);
const MACRO_HEAD = unicode(/^(?:\s*#\s*define\s+)?\w+(?:\([^)]*\))?/);
const BEFORE_OWN_BLOCK = unicode(
  /(?:[;{}:]|\b(?:try|finally|unsafe|checked|unchecked|catch)|\b(?:switch|catch)\s*\([^{}]*\))$/,
);
const RUST_CLOSURE_HEAD = unicode(/(?:\|\s*(?:->[^{};]*)?|\basync(?:\s+move)?|\bfn\b[^{};]*)$/);
const OPEN_ENDED = /[=,.?:+\-*/&|<>]/;

/** The source of one routine, read as brackets and statements, which all languages with braces write alike. */
export class Code {
  readonly text: string;
  readonly masked: string;
  readonly language: BracedLanguage;
  private readonly openers: Int32Array;
  private knownStyle?: Style;

  constructor(
    readonly routine: Routine,
    readonly file: SourceFile,
    private readonly definitions = new Map<string, Code[]>(),
  ) {
    this.language = file.language;
    this.text = file.text.slice(routine.origin, routine.origin + routine.text.length);
    this.masked = mask(routine.kind === 'macro' ? this.text.replaceAll('#', ' ') : this.text, file.language);
    this.openers = openersOf(this.masked);
  }

  get signature(): string {
    return this.masked.slice(0, Math.max(0, this.opener(this.masked.lastIndexOf('}'))));
  }

  get body(): Span {
    const name = this.routine.kind === 'macro' ? MACRO_HEAD.exec(this.text)?.[0] : undefined;
    return { start: name?.length ?? this.signature.length, end: this.text.length };
  }

  get maskedBody(): string {
    return this.maskedAt(this.body);
  }

  get style(): Style {
    const { text } = this.file;
    const { origin } = this.routine;
    this.knownStyle ??= styleOf(
      text.slice(text.lastIndexOf('\n', origin) + 1, origin + this.text.length),
      text,
    );
    return this.knownStyle;
  }

  source({ start, end }: Span): string {
    return this.text.slice(start, end);
  }

  /** The source of a span, with its comments and the contents of its strings masked. */
  maskedAt({ start, end }: Span): string {
    return this.masked.slice(start, end);
  }

  /** What the file defines under this name. */
  definitionsOf(name: string): Code[] {
    return memoised(this.definitions, name, () => {
      const routines = this.file.outline.routines.filter((routine) => routine.name === name);
      return routines.map((routine) => new Code(routine, this.file, this.definitions));
    });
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
    const end = this.lineEnd(at);
    return this.next(at) > end && !/\/\*(?!.*\*\/)/.test(this.text.slice(at, end));
  }

  hasDirective(span: Span): boolean {
    return /\n[ \t]*#\s*(?:if|el|endif)/.test(this.source(span));
  }

  /** The offset after the bracket that closes the one at `open`. */
  afterGroup(open: number): number {
    return afterGroup(this.masked, open);
  }

  /** The innermost bracket that is open at `inside`, or -1. */
  opener(inside: number): number {
    return this.openers[inside] ?? -1;
  }

  /** The blocks around `at`, innermost first. The last is the routine's body. */
  blocksAround(at: number): Span[] {
    const blocks: Span[] = [];
    for (let start = this.opener(at); start >= 0; start = this.opener(start))
      if (this.masked[start] === '{') blocks.push({ start, end: this.afterGroup(start) });
    return blocks;
  }

  /** The code that leads up to `at`, as much of it as a keyword or a head needs. */
  before(at: number): string {
    const end = this.previous(at);
    return this.masked.slice(Math.max(0, end - LONGEST_HEAD), end);
  }

  /** Whether `at` may stand in a lambda, a closure or a local function. */
  isInLambda(at: number): boolean {
    const isForeign = ({ start }: Span): boolean =>
      this.language === 'rust'
        ? RUST_CLOSURE_HEAD.test(this.before(start))
        : !this.headBefore(start) && !BEFORE_OWN_BLOCK.test(this.before(start));
    return this.blocksAround(at).slice(0, -1).some(isForeign);
  }

  isLabel({ start }: Span): boolean {
    return this.language !== 'rust' && LABEL.test(this.masked.slice(start));
  }

  /** Whether the block's last statement leaves it by one of these keywords. */
  endsWith(block: Span, keywords: RegExp): boolean {
    const last = this.statementsIn(block.start).at(-1);
    return last !== undefined && keywords.test(leadingWord(this.maskedAt(last)));
  }

  /** The statement that `span` is the whole of, with its semicolon. */
  statement({ start, end }: Span): Statement | undefined {
    const whole = this.statementFrom(start);
    return whole && /^\s*;?$/.test(this.masked.slice(end, whole.end)) ? whole : undefined;
  }

  /** The same, but `span` may also be the value of a declaration or an assignment. */
  statementStoring(span: Span): Statement | undefined {
    const [stores = ''] =
      unicode(/\w[\w:<>*&. \t]*=\s*$/).exec(this.masked.slice(this.lineStart(span.start), span.start)) ?? [];
    return this.statement({ start: span.start - stores.length, end: span.end });
  }

  /** The statement that starts at `start`, if one does. */
  statementFrom(start: number): Statement | undefined {
    const head = this.headBefore(start);
    const last = this.masked[this.previous(start) - 1] ?? ';';
    const isInBlock = (this.masked[this.opener(start)] ?? '{') === '{';
    // Elsewhere, a line without a semicolon may be a macro that stands for a head, or an attribute.
    const isAfterLine = this.language === 'javascript' && this.startsLine(start) && !OPEN_ENDED.test(last);
    const isAfterLabel = last === ':' && this.statementsBeside(start).some((each) => each.start === start);
    if (!isInBlock || !(head ?? (/[;{}]/.test(last) || isAfterLine || isAfterLabel))) return undefined;
    const end = this.endOf(start);
    return this.hasDirective({ start: head?.start ?? start, end }) ? undefined : { start, end, head };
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

  /** Those of the innermost block around `at`. */
  statementsBeside(at: number): Span[] {
    return this.statementsIn(this.opener(at));
  }

  /** Whether a `goto` from offset `from` on leads to a label in `span`. */
  jumpsInto(span: Span, from = 0): boolean {
    const gotos = [...this.masked.slice(from).matchAll(unicode(/\bgoto\s+(\w+)/g))];
    return gotos.some(([, label]) => this.maskedAt(span).includes(`${label!}:`));
  }

  isAmongLabels({ start }: Span): boolean {
    return this.statementsBeside(start).some((each) => this.isLabel(each));
  }

  /** The head of the construct whose body starts at `start`. */
  headBefore(start: number): Span | undefined {
    const end = this.previous(start);
    const [attribute] = unicode(/\[\[\w+\]\]$/).exec(this.before(start)) ?? [];
    if (attribute) {
      const head = this.headBefore(end - attribute.length);
      return head && { start: head.start, end };
    }
    const endingAt = (at: number, pattern: RegExp): Span | undefined => {
      const found = pattern.exec(this.masked.slice(Math.max(0, at - LONGEST_HEAD), at));
      return found ? { start: at - found[0].length, end } : undefined;
    };
    if (this.language === 'rust') return endingAt(end, /=>$/);
    return this.masked[end - 1] === ')'
      ? endingAt(this.opener(end - 1), HEAD_KEYWORD)
      : endingAt(end, unicode(/\b(?:else|do)$/));
  }

  /** Where the body of the `if`, loop or `switch` at `start` stands, if one is there. */
  bodyOf(start: number): Span | undefined {
    const keyword = CONTROL.exec(this.masked.slice(start))?.[0];
    if (keyword === undefined) return undefined;
    const head = this.next(start + keyword.length);
    if (this.language !== 'rust' && this.masked[head] !== '(') return undefined;
    const body = this.language === 'rust' ? this.find(head, /\{/) : this.next(this.afterGroup(head));
    return { start: body, end: this.endOf(body) };
  }

  /** Where the statement or label that starts at `start` ends. */
  endOf(start: number): number {
    const rest = this.masked.slice(start);
    if (this.isLabel({ start, end: start })) return start + LABEL.exec(rest)![0].length;
    if (BLOCK.test(rest)) {
      const end = this.afterGroup(this.masked.indexOf('{', start));
      if (unicode(/^\s*(?:catch|finally)\b/).test(this.masked.slice(end))) return this.endOf(this.next(end));
      return this.language === 'rust' && this.masked[end] === ';' ? end + 1 : end;
    }
    if (unicode(/^do\b(?!\s*\{)/).test(rest))
      return this.endOfSimple(this.next(this.endOf(this.next(start + 'do'.length))));
    const body = this.bodyOf(start);
    if (!body) return this.endOfSimple(start);
    const next = this.next(body.end);
    const hasElse = this.masked.startsWith('if', start) && unicode(/^else\b/).test(this.masked.slice(next));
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
    if (!unicode(/\w/).test(following)) return false;
    if (this.language === 'javascript') return !OPEN_ENDED.test(soFar.at(-1) ?? '');
    return unicode(/^(?:[A-Z][A-Z\d_]*|\w+\([^]*\))$/).test(soFar);
  }

  /** The first match from `from` on that is not inside further brackets. */
  private find(from: number, character: RegExp): number {
    let at = from;
    while (at < this.masked.length && !character.test(this.masked[at]!))
      at = '([{'.includes(this.masked[at]!) ? this.afterGroup(at) : at + 1;
    return at;
  }
}
