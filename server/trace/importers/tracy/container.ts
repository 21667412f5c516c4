import type { Budget } from '../../model/limits';
import type { CaptureFile, Progress } from '../importer';
import { BLOCK_BYTES, lz4, zstd, type Codec, type StreamDecoder } from './codecs';
import { CutShort, Damaged } from './errors';

const MAGIC_BYTES = 4;
const SIZE_BYTES = 4;
/** Neither codec adds more than a few hundred bytes to a block that it cannot compress. */
const LARGEST_BLOCK = BLOCK_BYTES + 1024;

/** Up to 0.10 a file has one stream, and its first bytes name the codec. */
const SINGLE_STREAM_CODECS = new Map([
  ['tlZ\x04', lz4],
  ['tZst', zstd],
]);
/** From 0.11 these bytes are followed by the codec's number and the count of streams. */
const MULTI_STREAM_MAGIC = 'tr\xfdP';
const CODECS = [lz4, zstd];

const magicOf = (head: Uint8Array): string => String.fromCharCode(...head.subarray(0, MAGIC_BYTES));

export function isTracyContainer(head: Uint8Array): boolean {
  const magic = magicOf(head);
  return magic === MULTI_STREAM_MAGIC || SINGLE_STREAM_CODECS.has(magic);
}

/** The compressed blocks of a file, which are dealt in turn to its streams. */
export class Container {
  /** No more than this can come out. It is unknown, and so infinite, for a file that is cut short. */
  readonly mostBytes: number;
  private readonly blockSizes: number[] = [];
  private nextIndex = 0;

  static async open(file: CaptureFile, budget: Budget, progress: Progress): Promise<Container> {
    const { codec, streamCount, headerBytes } = readHeader(file);
    const streams = await Promise.all(Array.from({ length: streamCount }, async () => codec(streamCount)));
    return new Container(file, streams, headerBytes, budget, progress);
  }

  private constructor(
    private readonly file: CaptureFile,
    private readonly streams: StreamDecoder[],
    private position: number,
    budget: Budget,
    private readonly progress: Progress,
  ) {
    // Walking the sizes first refuses a file that expands too far before any of it is expanded.
    while (position + SIZE_BYTES <= file.size) {
      const size = Buffer.from(file.read(position, SIZE_BYTES)).readUInt32LE();
      if (size === 0 || size > LARGEST_BLOCK) {
        throw new Damaged(`the block at byte ${position} has an impossible size`);
      }
      position += SIZE_BYTES + size;
      if (position <= file.size) this.blockSizes.push(size);
      budget.check('expandedBytes', this.blockSizes.length * BLOCK_BYTES);
    }
    this.mostBytes = position === file.size ? this.blockSizes.length * BLOCK_BYTES : Infinity;
  }

  /** The next block, expanded. It lasts until the next call. */
  next(): Uint8Array | undefined {
    const index = this.nextIndex;
    const size = this.blockSizes[index];
    if (size === undefined) return undefined;

    const stream = this.streams[index % this.streams.length]!;
    const block = stream.expand(this.file.read(this.position + SIZE_BYTES, size));
    const isLast = index === this.blockSizes.length - 1;
    if (block.length < (isLast ? 1 : BLOCK_BYTES)) {
      throw new Damaged(`the block at byte ${this.position} cannot be decompressed`);
    }
    this.nextIndex++;
    this.position += SIZE_BYTES + size;
    this.progress(this.nextIndex / this.blockSizes.length);
    return block;
  }

  close(): void {
    for (const stream of this.streams) stream.close?.();
  }
}

function readHeader(file: CaptureFile): { codec: Codec; streamCount: number; headerBytes: number } {
  const header = file.read(0, MAGIC_BYTES + 2);
  const onlyCodec = SINGLE_STREAM_CODECS.get(magicOf(header));
  if (onlyCodec) return { codec: onlyCodec, streamCount: 1, headerBytes: MAGIC_BYTES };

  const [codecNumber, streamCount] = header.subarray(MAGIC_BYTES);
  if (codecNumber === undefined || streamCount === undefined) throw new CutShort('its header');
  const codec = CODECS[codecNumber];
  if (!codec || streamCount === 0) throw new Damaged('its header names no known compression');
  return { codec, streamCount, headerBytes: header.length };
}
