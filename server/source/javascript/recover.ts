import { blank } from './syntax';

const FUNCTION_HEAD = /(?:\)(?:\s*:[^=;]+)?|=>)\s*\{\s*$/;
/** Control statements, and functions that are called or passed on at once, as a module's wrapper is. */
const OTHER_HEAD =
  /^\s*(?:[(!;}]|(?:if|else|for|while|switch|catch|class)\b|[\w$.]+\(.*(?:\bfunction\b|=>\s*\{))/;
const LINE = /^([ \t]*)\S.*/gm;

/**
 * Blanks the bodies of functions, going by indentation. One open bracket can make the grammar misread all the
 * rest of a file, and this way only the function that is being typed suffers.
 */
export function withoutBodies(text: string): string {
  let result = '';
  let open: { indent: number; bodyAt: number } | undefined;
  for (const { 0: line, 1: margin = '', index } of text.matchAll(LINE)) {
    if (open && margin.length > open.indent) continue;
    if (open) {
      const isClosed = margin.length === open.indent && line[margin.length] === '}';
      const body = blank(text.slice(open.bodyAt, index));
      result += text.slice(result.length, open.bodyAt) + (isClosed ? body : `${body.slice(0, -1)}}`);
    }
    const isHead = FUNCTION_HEAD.test(line) && !OTHER_HEAD.test(line);
    open = isHead ? { indent: margin.length, bodyAt: index + line.length } : undefined;
  }
  return result + text.slice(result.length);
}
