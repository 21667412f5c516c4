/** Matches brackets, in text whose comments and literals are masked. */

import { unicode } from '../unicode';
import type { Span } from './zone-program';

/** A bracket, or an operator that only looks like one. Rust's `<<T as Trait>::Item>` has no such operator. */
const BRACKET_OR_ANGLE = unicode(/\boperator\s*[<>=]+|->|<<(?!\w+ as )|[<>]=|[()[\]{}<>]/g);

/** How much deeper the text is after this character. */
export const depthChange = (character: string): number =>
  '([{'.includes(character) ? 1 : ')]}'.includes(character) ? -1 : 0;

export const bracketsIn = (masked: string): string[] => masked.match(/[()[\]{}]/g) ?? [];

/** The offset after the bracket that closes the one at `open`, or the text's length. */
export function afterGroup(masked: string, open: number): number {
  for (let at = open, depth = 0; at < masked.length; at++) {
    const change = depthChange(masked[at]!);
    if ((depth += change) === 0 && change < 0) return at + 1;
  }
  return masked.length;
}

/** The parts between the commas of the bracket at `open`. The last ends at the closing bracket, or with the text. */
export function itemsAt(masked: string, open: number): Span[] {
  const items: Span[] = [];
  let [start, end] = [open + 1, open + 1];
  while (end < masked.length && depthChange(masked[end]!) >= 0) {
    if (masked[end] === ',') items.push({ start, end });
    if (masked[end] === ',') start = end + 1;
    end = depthChange(masked[end]!) > 0 ? afterGroup(masked, end) : end + 1;
  }
  return [...items, { start, end }];
}

/** The text of each item that is not empty. It is taken from `text`, which may be the unmasked source. */
export const argumentsAt = (masked: string, open: number, text = masked): string[] =>
  itemsAt(masked, open).flatMap(({ start, end }) => text.slice(start, end).trim() || []);

export const bracesBalance = (masked: string): boolean =>
  masked.split('{').length === masked.split('}').length;

export interface Brackets {
  /** For the offset of each opening bracket, that of the closing one. */
  closing: Map<number, number>;
  balanced: boolean;
}

/** Each kind is paired by itself, so that a call which is half typed leaves the braces around it as they were. */
export function pairBrackets(masked: string): Brackets {
  const closing = new Map<number, number>();
  const open: Record<string, number[]> = { '(': [], '[': [], '{': [] };
  let balanced = true;
  for (const { 0: bracket, index } of masked.matchAll(/[()[\]{}]/g)) {
    if (open[bracket]?.push(index)) continue;
    const start = open['([{'[')]}'.indexOf(bracket)]!]!.pop();
    if (start === undefined) balanced = false;
    else closing.set(start, index);
  }
  return { closing, balanced: balanced && Object.values(open).every(({ length }) => length === 0) };
}

/** For each offset, that of the innermost bracket which is open there, or -1. */
export function openersOf(masked: string): Int32Array {
  const open: number[] = [];
  return new Int32Array(masked.length).map((_, at) => {
    const opener = open.at(-1) ?? -1;
    if (depthChange(masked[at]!) > 0) open.push(at);
    else if (depthChange(masked[at]!) < 0) open.pop();
    return opener;
  });
}

/** Blanks what stands inside brackets and type arguments, which leaves the top level to search. */
export function topLevel(masked: string): string {
  let result = '';
  let [depth, brackets] = [0, 0];
  BRACKET_OR_ANGLE.lastIndex = 0;
  for (let match; (match = BRACKET_OR_ANGLE.exec(masked));) {
    const { 0: token, index } = match;
    // Inside a bracket, as in the body of a method, `<` and `>` may compare.
    if (token.length > 1 || (brackets > 0 && '<>'.includes(token))) continue;
    brackets = Math.max(brackets + Number('([{'.includes(token)) - Number(')]}'.includes(token)), 0);
    if ('([{<'.includes(token)) {
      if (depth++ === 0) result += masked.slice(result.length, index + 1);
    } else if (depth > 0 && --depth === 0) result = result.padEnd(index);
  }
  return depth > 0 ? result.padEnd(masked.length) : result + masked.slice(result.length);
}

/** Splits a list of declarations or types, in which `<` is a bracket too. */
export function splitAtCommas(masked: string): string[] {
  let start = 0;
  return topLevel(masked)
    .split(',')
    .flatMap(({ length }) => masked.slice(start, (start += length + 1) - 1).trim() || []);
}
