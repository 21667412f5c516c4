import type { Budget } from '../../model/limits';
import type { CaptureFile, Progress } from '../input';
import { BLOCK_BYTES, checkZstdWindows, LARGEST_BLOCK, NOTHING, type Codec } from './codecs';
import { CutShort, Damaged } from './errors';
import { startExpansion, type Blocks, type Expansion } from './expansion';

const MAGIC_BYTES = 4;
const SIZE_BYTES = 4;

/** Up to 0.10 a file has one stream, and its first bytes name the codec. */
const SINGLE_STREAM_CODECS = new Map<string, Codec>([
  ['tlZ\x04', 'lz4'],
  ['tZst', 'zstd'],
]);
/** From 0.11 these bytes are followed by the codec's number and the count of streams. */
const MULTI_STREAM_MAGIC = 'tr\xfdP';
const CODECS: Codec[] = ['lz4', 'zstd'];

const magicOf = (head: Uint8Array): string => String.fromCharCode(...head.subarray(0, MAGIC_BYTES));

export function isTracyContainer(head: Uint8Array): boolean {
  const magic = magicOf(head);
  return magic === MULTI_STREAM_MAGIC || SINGLE_STREAM_CODECS.has(magic);
}

/** The compressed blocks of a file, which are dealt in turn to its streams. */
export class Container {
  private nextIndex = 0;
  private readonly room = new Uint8Array(LARGEST_BLOCK);

  static async open(file: CaptureFile, budget: Budget, progress: Progress): Promise<Container> {
    const { codec, streamCount, headerBytes } = readHeader(file);
    // Threads get ready while the blocks are looked for.
    const expansion = startExpansion(codec, streamCount, file.size);
    try {
      const container = new Container(file, findBorders(file, headerBytes, budget), expansion, progress);
      for (let stream = 0; codec === 'zstd' && stream < streamCount; stream++) {
        checkZstdWindows(container.read(stream) ?? NOTHING, streamCount);
      }
      await expansion.begin(container.read);
      return container;
    } catch (error) {
      expansion.close();
      throw error;
    }
  }

  private constructor(
    private readonly file: CaptureFile,
    private readonly borders: number[],
    private readonly expansion: Expansion,
    private readonly progress: Progress,
  ) {}

  /** No more than this can come out. */
  get mostBytes(): number {
    return this.blockCount * BLOCK_BYTES;
  }

  get endsInBlock(): boolean {
    return this.borders.at(-1) !== this.file.size;
  }

  /** The next block, expanded. It lasts until the next call. */
  next(): Uint8Array | undefined {
    const { nextIndex, blockCount } = this;
    if (nextIndex === blockCount) return undefined;

    const block = this.expansion.take(nextIndex, this.read);
    if (block.length < (nextIndex === blockCount - 1 ? 1 : BLOCK_BYTES)) {
      throw new Damaged(`the block at byte ${this.borders[nextIndex]!} cannot be decompressed`);
    }
    this.progress(++this.nextIndex / blockCount);
    return block;
  }

  close(): void {
    this.expansion.close();
  }

  private get blockCount(): number {
    return this.borders.length - 1;
  }

  private readonly read: Blocks = (index) => {
    if (index >= this.blockCount) return undefined;
    const from = this.borders[index]! + SIZE_BYTES;
    return this.file.read(from, this.borders[index + 1]! - from, this.room);
  };
}

/** Where each whole block begins, and the last ends. A file that expands too far is refused here, unexpanded. */
function findBorders(file: CaptureFile, position: number, budget: Budget): number[] {
  const borders = [position];
  while (position + SIZE_BYTES <= file.size) {
    const size = file.read(position, SIZE_BYTES).reduceRight((high, byte) => 256 * high + byte, 0);
    if (size === 0 || size > LARGEST_BLOCK) {
      throw new Damaged(`the block at byte ${position} has an impossible size`);
    }
    position += SIZE_BYTES + size;
    if (position <= file.size) borders.push(position);
    budget.check('expandedBytes', (borders.length - 1) * BLOCK_BYTES);
  }
  return borders;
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
