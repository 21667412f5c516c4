const GOLDEN_RATIO = 0x9e3779b1;
const MIN_BITS_LOG2 = 9;

/**
 * A Bloom filter of a file's words, at about one bit for each character. With it, the users of a newly found
 * wrapper are found without keeping every file in memory or reading them all again.
 */
export class WordFilter {
  private readonly bits: Uint8Array;
  private readonly shift: number;

  constructor(textLength: number) {
    const bitsLog2 = Math.max(MIN_BITS_LOG2, Math.ceil(Math.log2(textLength)));
    this.bits = new Uint8Array(2 ** bitsLog2 / 8);
    this.shift = 32 - bitsLog2;
  }

  add(hash: number): void {
    const { bits, shift } = this;
    const first = hash >>> shift;
    const second = Math.imul(hash, GOLDEN_RATIO) >>> shift;
    bits[first >> 3]! |= 1 << (first & 7);
    bits[second >> 3]! |= 1 << (second & 7);
  }

  mayHave(hash: number): boolean {
    return this.has(hash >>> this.shift) && this.has(Math.imul(hash, GOLDEN_RATIO) >>> this.shift);
  }

  private has(bit: number): boolean {
    return (this.bits[bit >> 3]! & (1 << (bit & 7))) !== 0;
  }
}
