/** Reads code as a set of hashed words. Every byte of a project passes through here. */

import type { Span } from './zone-program';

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

/** The hashes of a text's words, in rising order. */
export type Words = Int32Array;

export function hashOfWord(word: string): number {
  let hash = FNV_OFFSET;
  for (let at = 0; at < word.length; at++) hash = Math.imul(hash ^ word.charCodeAt(at), FNV_PRIME);
  return hash;
}

/** Hashes are spread evenly, so the search starts near its goal and touches little memory. */
export function hasWord(words: Words, hash: number): boolean {
  let at = Math.floor((hash / 2 ** 32 + 0.5) * words.length);
  while (at > 0 && words[at]! > hash) at--;
  while (at < words.length - 1 && words[at]! < hash) at++;
  return words.length > 0 && words[at] === hash;
}

/** Lists the words of texts, and picks out those that are wanted. It asks only once about each of the others. */
export class WordScanner {
  /** A table of the words that are not wanted. One hash picks a word's slot, and a second identifies it there. */
  private readonly unwanted = new Int32Array(2 ** SLOTS_LOG2);
  /** For each slot, the last text in which its word stood. */
  private readonly seenIn = new Int32Array(2 ** SLOTS_LOG2);
  private texts = 0;

  constructor(private readonly isWanted: (word: string) => boolean) {}

  /** @param prose What is not to be read. */
  scan(text: string, prose: Iterable<Span> = []): { words: Words; wanted: string[] } {
    const { unwanted, seenIn } = this;
    const isWordCharacter = IS_WORD_CHARACTER;
    const number = ++this.texts;
    const hashes: number[] = [];
    const wanted = new Set<string>();
    const codes = codesOf(text);
    for (const { start, end } of prose) codes.fill(0, start, end);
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
      const slot = hash >>> SLOT_SHIFT;
      if (unwanted[slot] !== check) {
        const word = text.slice(start, at);
        if (this.isWanted(word)) wanted.add(word);
        else unwanted[slot] = check;
      } else if (seenIn[slot] === number) continue;
      else seenIn[slot] = number;
      hashes.push(hash);
    }
    const words = new Int32Array(hashes).sort();
    let count = 0;
    for (const hash of words) if (count === 0 || hash !== words[count - 1]) words[count++] = hash;
    return { words: words.slice(0, count), wanted: [...wanted] };
  }
}

/** The text with a zero after it. A string comes in many forms, and reading one costs twice as much. */
function codesOf(text: string): Uint16Array {
  const codes = text.length < SHARED_CODES.length ? SHARED_CODES : new Uint16Array(text.length + 1);
  Buffer.from(codes.buffer).write(text, 'utf16le');
  codes[text.length] = 0;
  return codes;
}
