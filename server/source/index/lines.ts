import type { Position } from '../../protocol/diagnostics';

/** Turns offsets in a text into lines and columns, and back. */
export class Lines {
  private readonly starts = [0];

  constructor(private readonly text: string) {
    for (const { 0: lineBreak, index } of text.matchAll(/\r\n?|\n/g))
      this.starts.push(index + lineBreak.length);
  }

  positionAt(offset: number): Position {
    let [low, high] = [0, this.starts.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (this.starts[middle]! <= offset) low = middle;
      else high = middle;
    }
    return { line: low + 1, column: offset - this.starts[low]! + 1 };
  }

  /** The text of a line, without its line break. */
  line(line: number): string {
    return this.text
      .slice(this.starts[line - 1] ?? this.text.length, this.starts[line])
      .replace(/\r?\n?$/, '');
  }
}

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
