/** Which variable a name means at a place, and which code can run between two places. */

import { memoised } from '../../../collections';
import type { Span } from '../../index/zone-program';
import { unicode, wordsIn } from '../../unicode';
import type { Code } from './code';
import { reachedFrom } from './effects';
import { between, covers } from './fix';
import { callsIn, pathsIn, rootOf } from './phrases';

export interface Declaration {
  name: string;
  at: number;
  /** What is written before the name, as far as the statement or the parameter goes back. */
  type: string;
}

const AFTER_TYPE = unicode(
  /(?:\b(?!(?:return|else|throw|goto|case|new|delete|await|yield|in|of|is|as|if|do|while|match|ref|out|co_\w+)\b)[A-Za-z_]\w*|[\w*>]>|\[\])(?:\??[ \t]+[*&]*|[*&]+[ \t]*)$|(?:^|[;{}]|\bconst)\s*[\w:]+ [*&] $/,
);
const IN_PATTERN = unicode(/\b(?:let|const|var|auto&*)\s*[\w:]*\s*[([{][^=;]*$|\bfor\s+[\w\s(,&]*$/);
const IN_RUST_ARM = unicode(/^[\w\s,)}\]]*(?:\bif\b[^;{]*)?=>/);

const knownDeclarations = new WeakMap<Code, Declaration[]>();

export function declarationsIn(code: Code, span: Span): Declaration[] {
  const declarations = memoised(knownDeclarations, code, () => findDeclarations(code));
  return declarations.filter(({ at }) => covers(span, at));
}

function findDeclarations(code: Code): Declaration[] {
  const parameters = code.routine.parameters.map(({ name }) => name);
  const { start: body } = code.body;
  return [...code.masked.matchAll(unicode(/(?<![\w.]|->)[A-Za-z_]\w*/g))].flatMap(
    ({ 0: name, index: at }) => {
      const before = code.masked.slice(Math.max(0, at - 80), at);
      const after = code.masked.slice(at + name.length, at + name.length + 80);
      const isDeclared =
        at < body
          ? parameters.includes(name)
          : (AFTER_TYPE.test(before) &&
              !/&\s*mut\s+$/.test(before) &&
              unicode(/^\s*(?:[;({[,)]|:(?!:)|=(?!=)|(?:in|of)\b)/).test(after)) ||
            (/,\s*[*&]*$/.test(before) &&
              /^\s*(?:;|=(?![=>]))/.test(after) &&
              code.masked[code.opener(at)] === '{') ||
            (IN_PATTERN.test(before) && !unicode(/\bin\b[^;{}]*$/).test(before)) ||
            (code.language === 'rust' && IN_RUST_ARM.test(after));
      return isDeclared ? [{ name, at, type: /[^;{}(,\n]*$/.exec(before)![0].trim() }] : [];
    },
  );
}

/** Absent for a field, a global and whatever else the routine does not declare. */
export function declarationOf(code: Code, name: string, at: number): Declaration | undefined {
  return declarationsIn(code, between(0, at)).findLast((each) => {
    if (each.name !== name) return false;
    const block = code
      .blocksAround(each.at)
      .find(({ start }) => !unicode(/\b(?:let|const|var)$/).test(code.before(start)));
    return !block || each.at < code.body.start || covers(block, at);
  });
}

/** Whether each name in `text`, which stands at `from`, would mean the same variable at `to`. */
export function meansTheSame(code: Code, text: string, from: number, to: number): boolean {
  const names = [...pathsIn(text).map(rootOf), ...callsIn(text).map(({ name }) => name)];
  const [block] = code.blocksAround(to);
  // In JavaScript and C#, a declaration also hides the name in the lines above it.
  const hoisted =
    block && /javascript|csharp/.test(code.language) ? declarationsIn(code, between(to, block.end)) : [];
  const imports = code
    .blocksAround(from)
    .some(
      (each) =>
        !covers(each, to) &&
        unicode(/\b(?:use|using)\s+(?!var\b)\w/).test(code.maskedAt(between(each.start, from))),
    );
  return (
    !imports &&
    names.every((name) => declarationOf(code, name, from)?.at === declarationOf(code, name, to)?.at) &&
    !hoisted.some(({ name, at }) => names.includes(name) && code.blocksAround(at)[0]?.start === block?.start)
  );
}

/** The code that can run between two places: without the blocks that return, and with all of a loop around the second. */
export function codeBetween(code: Code, from: number, to: number): string {
  const loop = code
    .blocksAround(to)
    .findLast(
      ({ start }) =>
        start > from && unicode(/\b(?:for|foreach|while|do|loop)\b[^{}]*$/).test(code.before(start)),
    );
  const end = code.jumpsInto(between(from, to), to) ? code.text.length : (loop?.end ?? to);
  let text = '';
  for (let at = from; at < end; at++) {
    const block = code.masked[at] === '{' ? between(at, code.afterGroup(at)) : undefined;
    const leaves =
      block &&
      (block.end <= to || block.start >= to) &&
      code.endsWith(block, /^(?:co_)?return$/) &&
      !unicode(/\b(?:goto|break|continue|throw)\b/).test(code.maskedAt(block)) &&
      !code.isInLambda(at + 1);
    text += leaves ? ';' : code.masked[at]!;
    if (leaves) at = block.end - 1;
  }
  return text;
}

/** A name that neither the routine nor a macro of its file uses. */
export function unusedName(code: Code, name: string): string {
  const texts = [code, ...reachedFrom(code, code.masked).filter(({ routine }) => routine.kind === 'macro')];
  const taken = new Set(texts.flatMap(({ masked }) => wordsIn(masked)));
  const isTaken = (each: string): boolean => taken.has(each) || code.file.text.includes(`#define ${each}`);
  let candidate = name;
  for (let number = 2; isTaken(candidate); number++) candidate = `${name}${number}`;
  return candidate;
}
