/** Reads a text at an offset. */

/** Layout means nothing on a longer line, and a search of a minified one for each of its tokens would never end. */
const MAX_LOOK_BACK = 1000;

/** Where the line that holds `offset` starts. */
export function lineStart(text: string, offset: number): number {
  const from = Math.max(offset - MAX_LOOK_BACK, 0);
  return from + text.slice(from, offset + 1).lastIndexOf('\n') + 1;
}

/** The indentation of the line that holds the code at `offset`. */
export const indentAt = (text: string, offset: number): number =>
  text.slice(lineStart(text, offset), offset + 1).search(/\S/);

/** The match of a sticky pattern at `offset`, or the first of a global one from there on. */
export function matchAt(pattern: RegExp, text: string, offset: number): RegExpExecArray | null {
  pattern.lastIndex = Math.min(offset, text.length);
  return pattern.exec(text);
}
