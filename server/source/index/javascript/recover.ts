import { unicode } from '../../unicode';
import { blank } from '../patches';

/** Up to the brace of a body that goes on past this line. */
const FUNCTION_HEAD = unicode(/^.*?(?:\)(?:\s*:[^=;{]+)?|=>)\s*\{(?!.+\}\W*$)/);
/** Control statements, and functions that are called or passed on at once, as a module's wrapper is. */
const OTHER_HEAD = unicode(
  /^\s*(?:[(!;}]|(?:if|else|for|while|switch|catch|class)\b|[\w$.]+\((?:.*\bfunction\b|[^{]*=>\s*\{))/,
);
const CLOSING = /^\s*\}[);,]*/;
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
    const closing = margin.length === open?.indent ? CLOSING.exec(line)?.[0] : undefined;
    if (open) {
      const body = blank(text.slice(open.bodyAt, index));
      result += text.slice(result.length, open.bodyAt);
      result += closing ? body + closing.padEnd(line.length) : `${body.slice(0, -1)}}`;
    }
    const head = OTHER_HEAD.test(line) ? undefined : FUNCTION_HEAD.exec(line)?.[0];
    open = head === undefined ? undefined : { indent: margin.length, bodyAt: index + head.length };
  }
  return result + text.slice(result.length);
}
