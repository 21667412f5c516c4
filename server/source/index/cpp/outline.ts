/**
 * Finds the definitions of a file by its braces, at a small part of the cost of parsing it. Only the bodies
 * that mention markup are parsed afterwards, each alone, so an error in one cannot spread to the next.
 */

import { unicode, wordsIn } from '../../unicode';
import { enforce } from '../limits';
import { indentAt, lineStart } from '../lines';
import type { Outline, Routine, TypeDefinition } from '../zone-program';
import {
  fieldsIn,
  type Head,
  type HeadReader,
  plainTypeName,
  pointeeOf,
  type Signature,
  variablesDeclaredBy,
} from './declarations';
import { readDirective } from './directives';
import { codeOf, LEXICON } from './lexicon';
import { CLASS_KEYWORD, readClassHead, readMethodHead, variablesOfClass } from './objective-c/declarations';
import { tableName } from './tables';

/** Where a routine's body starts in its text: at the brace, or at the colon before a constructor's initialisers. */
export type BodyAt = number;

const TOKEN = unicode(`[{};]|${LEXICON.withoutDirectives.token.source}|${CLASS_KEYWORD}`, 'g');
const DEFINE = unicode(/^#\s*define\s+(\w+)(?:\(([^)]*)\))?/);
const USING = unicode(/^(?<head>using\s+(?<name>\w+)\s*=\s*)(?<type>[\w:]+(?:<.{0,200}>)?)$/);
const TYPEDEF = unicode(/^(?<head>typedef\s+)(?<type>[\w:]+(?:<.{0,200}>)?)\s+(?<name>\w+)$/);
/** API headers define thousands of these, and none can be called. */
const NUMBER = unicode(/^[\s(-]*\d[\w.]*[\s)]*(?:$|\/[/*])/);
/** Longer than any real head: what precedes is a table or a list of macros. */
const MAX_HEAD_LENGTH = 4000;

export const HALTING = unicode(
  /(?:\bnoreturn\b|_Noreturn|NO_?RETURN)[\])\s]*(?:[\w:*&]+\s+){1,4}?(\w+)\s*\(/g,
);

/** An open brace outside function bodies. `depth` counts the braces open inside it. */
interface Frame {
  head: Head;
  start: number;
  headAt: number;
  braceAt: number;
  depth: number;
  parent?: Frame;
  /** The namespaces and classes around it. */
  level: number;
}

export function outline(text: string, heads: HeadReader): Outline<BodyAt> {
  heads.startFile();
  let outliner = new Outliner(text, heads, false);
  // Where a brace is missing or spare, indentation tells where each function ends.
  if (!outliner.scan()) (outliner = new Outliner(text, heads, true)).scan();
  return outliner.result;
}

class Outliner {
  readonly result: Outline<BodyAt> = { routines: [], types: [], halting: [] };
  /** What stands outside functions and classes, up to a semicolon or an initialiser's brace. */
  private readonly statements: string[] = [];
  private readonly aliases = new Map<string | undefined, string>();
  private frame?: Frame;
  private headAt = 0;
  private balanced = true;
  /** The Objective-C class whose `@end` is still to come. */
  private openClass?: Pick<TypeDefinition, 'name' | 'bases'> & { membersAt: number };
  /** For each open `#if`: the braces open at it, which every arm starts from. */
  private readonly conditionals: { frame?: Frame; dead: boolean; condition?: string }[] = [];

  constructor(
    private readonly text: string,
    private readonly heads: HeadReader,
    private readonly trustsIndentation: boolean,
  ) {}

  /** Returns whether the braces balance. */
  scan(): boolean {
    for (const { 0: token, index } of this.text.matchAll(TOKEN)) {
      if (token.startsWith('#')) this.directive(token, index);
      else if (this.isDead()) continue;
      else if (token.startsWith('@')) this.classKeyword(token, index);
      else if (token === '{') this.open(index);
      else if (token === '}') this.close(index);
      else if (token === ';' && !this.precedesMethodBody(index)) this.endStatement(index);
    }
    this.result.halting = [...this.text.matchAll(HALTING)].map((match) => match[1]!);
    this.result.globals = variablesDeclaredBy(this.statements.map(codeOf));
    this.resolveReturnTypes();
    return this.balanced && !this.frame;
  }

  /** A factory may return its guard under another name. */
  private resolveReturnTypes(): void {
    for (const routine of this.result.routines) {
      const type = this.aliases.get(routine.returnType);
      if (type) routine.returnType = plainTypeName(type) ?? routine.returnType;
    }
  }

  private endStatement(at: number): void {
    this.noteStatement(this.frame, this.headAt, at);
    if (!this.frame || isContainer(this.frame.head)) this.addAlias(at);
    this.headAt = at + 1;
  }

  private noteStatement(around: Frame | undefined, start: number, end: number): void {
    if ((!around || around.head.kind === 'namespace') && end - start < MAX_HEAD_LENGTH)
      this.statements.push(this.text.slice(start, end));
  }

  private isDead(): boolean {
    return this.conditionals.some(({ dead }) => dead);
  }

  private get buildCondition(): string | undefined {
    return this.conditionals.flatMap(({ condition }) => condition ?? []).join() || undefined;
  }

  private directive(token: string, at: number): void {
    const { role, condition } = readDirective(token);
    const innermost = this.conditionals.at(-1);
    enforce.declarationDepth(this.conditionals.length);
    if (role === 'if') this.conditionals.push({ frame: this.frame, dead: condition === '0', condition });
    else if (role === 'endif') this.conditionals.pop();
    else if (role === 'else' && innermost) {
      if (this.frame !== innermost.frame) this.headAt = at;
      this.frame = innermost.frame;
      innermost.dead = condition === '0';
    } else if (!this.isDead()) this.addMacro(token, at);
  }

  private classKeyword(token: string, at: number): void {
    const { openClass } = this;
    if (openClass) this.addType(openClass, this.text.slice(openClass.membersAt, at), variablesOfClass);
    this.headAt = at + token.length;
    this.openClass = token === '@end' ? undefined : { ...readClassHead(token), membersAt: this.headAt };
  }

  /** Objective-C allows a semicolon between a method's head and its body. */
  private precedesMethodBody(at: number): boolean {
    return this.openClass !== undefined && !this.frame && /^;\s*\{/.test(this.text.slice(at));
  }

  private readHead(masked: string): Head {
    const method = this.openClass && readMethodHead(masked);
    return method
      ? { kind: 'function', ...method, path: [this.openClass!.name, ...method.path] }
      : this.heads.read(masked);
  }

  private open(braceAt: number): void {
    const { frame } = this;
    if (frame && !isContainer(frame.head)) {
      this.frame = { ...frame, depth: frame.depth + 1 };
      return;
    }
    const source = this.text.slice(this.headAt, braceAt);
    const masked = codeOf(source).slice(-MAX_HEAD_LENGTH).trimStart();
    const start = braceAt - masked.length;
    this.frame = {
      head: this.readHead(masked),
      start,
      headAt: this.headAt,
      braceAt,
      depth: 0,
      parent: frame,
      level: frame ? frame.level + 1 : 0,
    };
    enforce.declarationDepth(this.frame.level);
    if (this.frame.head.kind === 'other') this.noteStatement(frame, start, braceAt);
    this.headAt = braceAt + 1;
  }

  private close(at: number): void {
    const { frame } = this;
    this.headAt = at + 1;
    if (!frame) this.balanced = false;
    else if (!this.endsAt(frame, at)) this.frame = { ...frame, depth: frame.depth - 1 };
    else {
      this.frame = frame.parent;
      if (frame.head.kind === 'unfinished') this.headAt = frame.headAt;
      if (frame.head.kind === 'function') this.addFunction(frame, frame.head, at + 1);
      if (frame.head.kind === 'other') this.addTable(frame, at + 1);
      if (frame.head.kind === 'class') this.addType(frame.head, this.text.slice(frame.braceAt + 1, at));
    }
  }

  private endsAt(frame: Frame, at: number): boolean {
    if (!this.trustsIndentation || frame.head.kind !== 'function') return frame.depth <= 0;
    if (lineStart(this.text, at) <= frame.braceAt) return frame.depth <= 0;
    const indent = indentAt(this.text, at);
    return indent <= indentAt(this.text, frame.start) && at === lineStart(this.text, at) + indent;
  }

  private addFunction(frame: Frame, signature: Signature, end: number): void {
    const enclosing: Head[] = [];
    for (let outer = frame.parent; outer; outer = outer.parent) enclosing.unshift(outer.head);
    const {
      path,
      callForm: { parameters, variadic, returnType },
      initializersAt,
    } = signature;
    const classes = [
      ...enclosing.flatMap((head) => (head.kind === 'class' ? head.name : [])),
      ...path.slice(0, -1),
    ];
    // The classes around its own count among the namespaces, as in `Device::Scope`.
    const owner = classes.pop();
    const name = path.at(-1)!.replace(/^~/, '');
    this.result.routines.push({
      kind: path.at(-1)!.startsWith('~') ? 'destructor' : name === owner ? 'constructor' : 'function',
      name,
      owner,
      namespaces: [...enclosing.flatMap((head) => (head.kind === 'namespace' ? head.names : [])), ...classes],
      fileLocal: signature.isStatic && owner === undefined,
      damaged: frame.depth !== 0,
      buildCondition: this.buildCondition,
      parameters,
      variadic,
      returnType,
      text: this.text.slice(frame.start, end),
      origin: frame.start,
      body: initializersAt ?? frame.braceAt - frame.start,
    });
  }

  private addTable(frame: Frame, end: number): void {
    const { start, braceAt } = frame;
    const name = tableName(
      this.text.slice(start, braceAt),
      this.text.slice(braceAt, braceAt + MAX_HEAD_LENGTH),
    );
    const callForm = { parameters: [], variadic: false, returnType: 'void' };
    if (name) this.addFunction(frame, { path: [name], callForm, isStatic: true }, end);
  }

  private addMacro(text: string, origin: number): void {
    const [head, name, list] = DEFINE.exec(text) ?? [];
    if (!head || !name) return;
    const innermost = this.conditionals.at(-1);
    // An include guard chooses no build.
    if (innermost?.condition === `!${name}`) innermost.condition = undefined;
    const body = text.slice(head.length);
    // `#define draw SUFFIXED(draw)` renames a function where it is defined too, and so changes nothing.
    if (list === undefined && (NUMBER.test(body) || (body.includes(name) && wordsIn(body).includes(name))))
      return;
    this.pushMacro({
      name,
      parameters: wordsIn(codeOf(list ?? '')).map((parameter) => ({ name: parameter })),
      variadic: list?.includes('...') ?? true,
      text,
      origin,
      body: head.length,
    });
  }

  private pushMacro(macro: Omit<Routine<BodyAt>, 'kind' | 'namespaces' | 'fileLocal' | 'damaged'>): void {
    const { buildCondition } = this;
    this.result.routines.push({
      kind: 'macro',
      namespaces: [],
      fileLocal: false,
      damaged: false,
      buildCondition,
      ...macro,
    });
  }

  /** Another name for a type may be one for a guard, and works as a macro that renames it would. */
  private addAlias(end: number): void {
    const line = this.text.slice(Math.max(lineStart(this.text, end), this.headAt), end).trimStart();
    const { head, name, type } = (USING.exec(line) ?? TYPEDEF.exec(line))?.groups ?? {};
    if (!head || !name || !type) return;
    this.aliases.set(name, type);
    if (type.includes('<'))
      this.result.types.push({ name, bases: [], fields: new Map(), aliasOf: plainTypeName(type) ?? name });
    if (this.frame?.head.kind === 'class') return;
    const origin = end - line.length;
    const text = head + type.replace(/<.*/s, '');
    this.pushMacro({ name, parameters: [], variadic: true, text, origin, body: head.length });
  }

  private addType(
    { name, bases }: Pick<TypeDefinition, 'name' | 'bases'>,
    text: string,
    readFields = fieldsIn,
  ): void {
    const code = codeOf(text);
    this.result.types.push({ name, bases, fields: readFields(code), pointee: pointeeOf(code) });
  }
}

const isContainer = ({ kind }: Head): boolean => kind === 'namespace' || kind === 'class';
