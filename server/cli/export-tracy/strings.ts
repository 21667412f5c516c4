import { memoised } from '../../collections';
import { STRING_REF } from '../../trace/importers/tracy/fields';
import type { Trace } from '../../trace/model/trace';
import { checkCount, type Chunks, type Output } from './output';

/** An index takes 24 bits, and 0 is none. */
const MOST_STRINGS = 2 ** 24 - 1;
const REF_TO_INDEX = 3;
const MAIN_FRAME_SET = 'Frame';

/** The file's pool of strings. A string's number is its index plus one, and serves as its handle too. */
export class Strings {
  private readonly numbers = new Map<string, number>();
  /** A number stands for a detail's text, which is made again when it is written: there may be millions. */
  private readonly pool: (string | number)[] = [];
  private readonly literals = [this.add(MAIN_FRAME_SET)];

  constructor(private readonly trace: Trace) {}

  /** Gives 0 for no text. */
  add(text = ''): number {
    if (text === '') return 0;
    return memoised(this.numbers, text, () => this.push(text));
  }

  addTextOf(detail: number): number {
    const { strings, details, lazyText } = this.trace;
    return this.add(strings[details.text[detail]!]) || (lazyText?.(detail) ? this.push(detail) : 0);
  }

  /** A key of its own, by which Tracy tells one plot or frame set from another. */
  addLiteral(text: string): number {
    return this.literals.push(this.add(text) || this.push('')) - 1;
  }

  *write(out: Output): Chunks {
    yield* out.each(this.pool, (entry, index) => {
      out.i64(index + 1);
      out.text(typeof entry === 'string' ? entry : this.trace.lazyText!(entry));
    });
    yield* out.each(this.literals, (handle, key) => {
      out.i64(key);
      out.i64(handle);
    });
  }

  private push(entry: string | number): number {
    checkCount(this.pool.length + 1, MOST_STRINGS, 'texts or more');
    return this.pool.push(entry);
  }
}

export function writeRef(out: Output, number: number): void {
  if (number === 0) {
    out.zeros(STRING_REF);
    return;
  }
  out.i64(number - 1);
  out.u8(REF_TO_INDEX);
}
