import type { Budget } from '../../model/limits';
import { NONE } from '../../model/trace';
import { ByteSet } from './byte-set';
import type { JsonCursor } from './json-cursor';

export const END_OF_OBJECT = 'end of object';
export const OTHER_KEY = 'other key';

const GUESSED_KEYS = 64;
const LONGEST_GUESS = 64;

/** All that stood between two values, such as `, "ts":`, and what it meant. */
interface Guess<Meaning> {
  bytes: DataView;
  length: number;
  isFirst: boolean;
  meaning: Meaning;
}

/**
 * Reads the keys of events. They are half of a file, and a writer puts them in the same order each time, so the
 * bytes that led to the same key of the event before are tried first.
 */
export class KeyReader<Key extends string> {
  private readonly known: ByteSet;
  private readonly guesses: Guess<Key | typeof END_OF_OBJECT | typeof OTHER_KEY>[];
  private position = 0;

  constructor(
    private readonly keys: readonly Key[],
    private readonly cursor: JsonCursor,
    budget: Budget,
  ) {
    this.known = new ByteSet(budget);
    for (const key of keys) this.known.add(Buffer.from(key), 0, key.length);
    this.guesses = Array.from({ length: GUESSED_KEYS }, () => ({
      bytes: new DataView(new ArrayBuffer(LONGEST_GUESS)),
      length: 0,
      isFirst: false,
      meaning: OTHER_KEY,
    }));
  }

  startEvent(): void {
    this.position = 0;
  }

  /** @param isFirst Whether the cursor is at an opening brace, and not behind a value. */
  next(isFirst: boolean): Key | typeof END_OF_OBJECT | typeof OTHER_KEY {
    const guess = this.guesses[this.position++ % GUESSED_KEYS]!;
    if (guess.isFirst !== isFirst || !this.cursor.accept(guess.bytes, guess.length))
      this.learn(guess, isFirst);
    return guess.meaning;
  }

  private learn(guess: (typeof this.guesses)[number], isFirst: boolean): void {
    const { cursor } = this;
    const { bytes, at: start } = cursor;
    if (isFirst ? cursor.firstKey() : cursor.nextKey()) {
      const index = this.known.find(bytes, cursor.start, cursor.end);
      guess.meaning = index === NONE ? OTHER_KEY : this.keys[index]!;
    } else guess.meaning = END_OF_OBJECT;
    guess.isFirst = isFirst;
    guess.length = cursor.at - start <= LONGEST_GUESS ? cursor.at - start : 0;
    for (let at = 0; at < guess.length; at++) guess.bytes.setUint8(at, bytes[start + at]!);
  }
}
