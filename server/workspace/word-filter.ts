const IS_WORD_CHARACTER = Uint8Array.from({ length: 128 }, (_, code) =>
  Number(/\w/.test(String.fromCharCode(code))),
);
const FNV_OFFSET = 0x811c9dc5 | 0;
const FNV_PRIME = 0x01000193;
const GOLDEN_RATIO = 0x9e3779b1;
const MIN_BITS_LOG2 = 9;

export function hashOfWord(word: string): number {
  let hash = FNV_OFFSET;
  for (let at = 0; at < word.length; at++) hash = Math.imul(hash ^ word.charCodeAt(at), FNV_PRIME);
  return hash;
}

/**
 * A Bloom filter of a file's identifiers, at about one bit for each character. With it, the users of a newly
 * found wrapper are found without keeping every file in memory or reading them all again.
 */
export class WordFilter {
  private readonly bits: Uint8Array;
  private readonly shift: number;

  constructor(text: string) {
    const bitsLog2 = Math.max(MIN_BITS_LOG2, Math.ceil(Math.log2(text.length)));
    const bits = (this.bits = new Uint8Array(2 ** bitsLog2 / 8));
    const shift = (this.shift = 32 - bitsLog2);
    let hash = FNV_OFFSET;
    for (let at = 0; at <= text.length; at++) {
      const code = at < text.length ? text.charCodeAt(at) : 0;
      if (code < 128 && IS_WORD_CHARACTER[code]) hash = Math.imul(hash ^ code, FNV_PRIME);
      else if (hash !== FNV_OFFSET) {
        const first = hash >>> shift;
        const second = Math.imul(hash, GOLDEN_RATIO) >>> shift;
        bits[first >> 3]! |= 1 << (first & 7);
        bits[second >> 3]! |= 1 << (second & 7);
        hash = FNV_OFFSET;
      }
    }
  }

  mayHave(hash: number): boolean {
    return this.has(hash >>> this.shift) && this.has(Math.imul(hash, GOLDEN_RATIO) >>> this.shift);
  }

  private has(bit: number): boolean {
    return (this.bits[bit >> 3]! & (1 << (bit & 7))) !== 0;
  }
}
