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
