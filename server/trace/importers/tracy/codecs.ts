import { decompressBlock } from 'lz4js';
import { ZSTDDecoder } from 'zstddec/stream';
import { LimitError } from '../../model/limits';

/** What every block but the last expands to. */
export const BLOCK_BYTES = 65_536;

/** Expands the blocks of one stream, each of which may refer to those before it. */
export interface StreamDecoder {
  /** The result lasts until the next call. It is empty for a block that is damaged. */
  expand(block: Uint8Array): Uint8Array;
  close?(): void;
}

export type Codec = (streamCount: number) => StreamDecoder | Promise<StreamDecoder>;

const NOTHING = new Uint8Array(0);

export const lz4: Codec = () => {
  // lz4js finds earlier bytes only in its output, so the previous block stays in the first half.
  const window = new Uint8Array(2 * BLOCK_BYTES);
  return {
    expand(block) {
      window.copyWithin(0, BLOCK_BYTES);
      // It checks no bounds: a damaged block shows as a length that is too great, or NaN.
      const end = decompressBlock(block, window, 0, block.length, BLOCK_BYTES);
      return end <= window.length ? window.subarray(BLOCK_BYTES, end) : NOTHING;
    },
  };
};

/** An empty last block. Tracy never ends its zstd frames. */
const END_OF_FRAME = Uint8Array.of(1, 0, 0);

/** The decoder's memory ends at 2 GiB, and each stream keeps a window of earlier bytes in it. */
const MOST_WINDOW_BYTES = 15 * 2 ** 27;
const LARGEST_WINDOW_BYTES = 2 ** 27;

/** From a zstd frame's header (RFC 8878, 3.1.1.1.2). Tracy's windows are powers of two. */
const windowBytes = (firstBlock: Uint8Array): number => 2 ** (10 + ((firstBlock[5] ?? 0) >> 3));

export const zstd: Codec = async (streamCount) => {
  const decoder = new ZSTDDecoder();
  await decoder.init();

  const waiting: Uint8Array[] = [];
  const output = decoder.decodeStreaming(
    (function* () {
      while (waiting.length > 0) yield waiting.shift()!;
    })(),
  );

  // zstddec ignores errors and then yields nothing for ever, so it gets exactly one step for each block.
  function expand(block: Uint8Array): Uint8Array {
    waiting.push(block);
    const step = output.next();
    return step.done || waiting.length > 0 || step.value.length > BLOCK_BYTES ? NOTHING : step.value;
  }

  let isFirst = true;
  return {
    expand(block) {
      if (isFirst) checkWindows(windowBytes(block), streamCount);
      isFirst = false;
      return expand(block);
    },
    close() {
      try {
        expand(END_OF_FRAME);
        output.next();
      } catch {
        // It has freed its memory, and complains of a stream that was empty or read only in part.
      }
    },
  };
};

function checkWindows(bytes: number, streamCount: number): void {
  // A larger window is damage, which the decoder finds.
  if (bytes > LARGEST_WINDOW_BYTES || bytes * streamCount <= MOST_WINDOW_BYTES) return;
  throw new LimitError(
    `it has ${streamCount} zstd streams, and at its level of compression the limit is ` +
      `${MOST_WINDOW_BYTES / bytes}. Save it with fewer streams or a lower level`,
  );
}
