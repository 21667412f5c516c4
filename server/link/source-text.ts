import { MultiMap } from '../collections';
import { frontEndFor, lexiconOf } from '../source/index/front-ends';
import type { Lexicon } from '../source/index/lexicon';
import { readSourceAsync } from '../source/workspace/files';

/** Longer lines are generated data. Cutting them bounds the cost of every pattern. */
const MAX_LINE_LENGTH = 500;

/** Source code by line, without comments. Indices count from 0. */
export class SourceText {
  readonly lines: string[];
  /** `lines` without white space, so that line ends and indentation make no difference to a comparison. */
  readonly keys: string[];
  readonly lexicon: Lexicon;
  private joined?: string;
  private byString?: MultiMap<string, number>;

  constructor(text: string, path: string) {
    // A capture may point into any language, and most have C's comments.
    this.lexicon = frontEndFor(path)?.lexicon ?? lexiconOf('cpp');
    this.lines = this.lexicon
      .replace(text.replace(/\r\n?/g, '\n'), (token, isComment) =>
        isComment ? token.replace(/.+/g, '') : token,
      )
      .split('\n')
      .map((line) => line.slice(0, MAX_LINE_LENGTH));
    this.keys = this.lines.map((line) => line.replace(/\s+/g, ''));
  }

  indicesWhere(test: (line: string, index: number) => boolean): number[] {
    const indices: number[] = [];
    for (let index = 0; index < this.lines.length; index++)
      if (test(this.lines[index]!, index)) indices.push(index);
    return indices;
  }

  indicesWithString(text: string): number[] {
    if (!this.byString) {
      this.byString = new MultiMap();
      for (const [index, line] of this.lines.entries())
        for (const literal of this.lexicon.stringsIn(line)) this.byString.add(literal, index);
    }
    return this.byString.get(text);
  }

  /** Equal for two texts with the same code, line for line. */
  get code(): string {
    return (this.joined ??= this.keys.join('\n').trimEnd());
  }
}

/** Undefined for a file that is empty or is not source code. */
export async function readSourceText(path: string): Promise<SourceText | undefined> {
  const source = await readSourceAsync(path);
  return source && typeof source === 'string' ? new SourceText(source, path) : undefined;
}

export function nearest(indices: number[], target: number): number | undefined {
  return indices.toSorted((a, b) => Math.abs(a - target) - Math.abs(b - target))[0];
}

/** How strongly a file's text suggests that a zone comes from it, weakest first. */
export enum Confidence {
  /** The function is there but has a common name, and there is no marker for the zone. */
  Weak,
  /** A marker known only by a word that many files have, or an unusual function with no marker. */
  Plausible,
  /** An unusual name, two clues that concur, or the code around the zone in the embedded copy. */
  Strong,
  /** The same code as the embedded copy, line for line. */
  Identical,
}

export interface LineMatch {
  /** The zone's line as the file is today, counted from 0. */
  index: number;
  confidence: Confidence;
}
