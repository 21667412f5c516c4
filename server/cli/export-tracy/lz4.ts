import { compressBlock } from 'lz4js';

const HASH_SLOTS = 2 ** 16;
/** A length of this or more goes on in the bytes that follow. */
const LONG = 15;
const LEAST_MATCH = 4;
const OFFSET_BYTES = 2;
/** The format lets no match start in a block's last 12 bytes, and Tracy's decoder insists. lz4js allows it. */
const TAIL_BYTES = 12;

const hashes = new Uint32Array(HASH_SLOTS);

/** One raw LZ4 block. lz4js finds the matches, and the literals that end the block are written here. */
export function compress(bytes: Uint8Array): Uint8Array {
  const block = new Uint8Array(bytes.length + Math.ceil(bytes.length / 255) + 16);
  const length = compressBlock(bytes, block, 0, Math.max(0, bytes.length - TAIL_BYTES), hashes.fill(0));
  const { start, covered } = lastSequence(block, length);

  const literals = bytes.subarray(covered);
  let at = start;
  block[at++] = Math.min(literals.length, LONG) << 4;
  for (let rest = literals.length - LONG; rest >= 0; rest -= 255) block[at++] = Math.min(rest, 255);
  block.set(literals, at);
  return block.subarray(0, at + literals.length);
}

/** Where the sequence without a match starts, and how many bytes the sequences before it expand to. */
function lastSequence(block: Uint8Array, length: number): { start: number; covered: number } {
  let at = 0;
  const readLength = (inToken: number): number => {
    let total = inToken;
    for (let more = inToken === LONG; more; more = block[at++] === 255) total += block[at]!;
    return total;
  };
  for (let covered = 0; ;) {
    const start = at;
    const token = block[at++]!;
    const literals = readLength(token >> 4);
    at += literals + OFFSET_BYTES;
    if (at > length) return { start, covered };
    covered += literals + LEAST_MATCH + readLength(token & LONG);
  }
}
