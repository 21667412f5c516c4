/** Reads a text as a row of hashed words. Every byte of a project passes through here. */

import type { WordFilter } from './word-filter';

/** Names may have letters of any script, and those all come after this. */
const NO_BREAK_SPACE = 0xa0;
const IS_WORD_CHARACTER = new Uint8Array(2 ** 16).fill(1, NO_BREAK_SPACE + 1);
for (let code = 0; code < NO_BREAK_SPACE; code++)
  IS_WORD_CHARACTER[code] = Number(/[\w$]/.test(String.fromCharCode(code)));

const FIRST_DIGIT = 0x30;
const LAST_DIGIT = 0x39;
const FNV_OFFSET = 0x811c9dc5 | 0;
const FNV_PRIME = 0x01000193;
const SLOTS_LOG2 = 18;
const SLOT_SHIFT = 32 - SLOTS_LOG2;
/** Most files fit, and need no buffer of their own. */
const SHARED_CODES = new Uint16Array(2 ** 20);
/** To search for more names, one by one, takes longer than to sieve the text. */
const MOST_NAMES_TO_SEARCH = 16;

/** A quick look that spares most texts the sieve. */
export const mayHaveOneOf = (text: string, names: string[]): boolean =>
  names.length > MOST_NAMES_TO_SEARCH || names.some((name) => text.includes(name));

export function hashOfWord(word: string): number {
  let hash = FNV_OFFSET;
  for (let at = 0; at < word.length; at++) hash = Math.imul(hash ^ word.charCodeAt(at), FNV_PRIME);
  return hash;
}

/** Finds the wanted words of a text, and asks only once about each of the others. */
export class WordSieve {
  /** The words that are not wanted: each has a slot by one hash, and is told there by another. */
  private readonly unwanted = new Int32Array(2 ** SLOTS_LOG2);

  constructor(private readonly isWanted: (word: string) => boolean) {}

  /** To be called when `word` has become wanted. */
  reconsider(word: string): void {
    this.unwanted[hashOfWord(word) >>> SLOT_SHIFT] = 0;
  }

  /**
   * Each is given as often as it stands there.
   * @param filter Is given every word on the way.
   */
  wantedIn(text: string, filter?: WordFilter): string[] {
    const { unwanted } = this;
    const isWordCharacter = IS_WORD_CHARACTER;
    const found: string[] = [];
    const codes = codesOf(text);
    for (let at = 0, { length } = text; at < length; at++) {
      let code = codes[at]!;
      if (isWordCharacter[code] === 0) continue;
      const start = at;
      let hash = FNV_OFFSET;
      let check = 0;
      do {
        hash = Math.imul(hash ^ code, FNV_PRIME);
        check = (check + hash) | 0;
        code = codes[++at]!;
      } while (isWordCharacter[code] === 1);
      if (codes[start]! <= LAST_DIGIT && codes[start]! >= FIRST_DIGIT) continue;
      filter?.add(hash);
      if (unwanted[hash >>> SLOT_SHIFT] === check) continue;
      const word = text.slice(start, at);
      if (this.isWanted(word)) found.push(word);
      else unwanted[hash >>> SLOT_SHIFT] = check;
    }
    return found;
  }
}

/** The text with a zero after it. A string comes in many forms, and reading one costs twice as much. */
function codesOf(text: string): Uint16Array {
  const codes = text.length < SHARED_CODES.length ? SHARED_CODES : new Uint16Array(text.length + 1);
  Buffer.from(codes.buffer).write(text, 'utf16le');
  codes[text.length] = 0;
  return codes;
}
