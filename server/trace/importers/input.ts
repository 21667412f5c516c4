import { pipeline, Readable } from 'node:stream';
import { constants, createGunzip } from 'node:zlib';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { CaptureError } from '../model/capture-error';
import type { TraceBuilder } from '../model/trace-builder';
import type { CaptureFile, Progress } from './importer';

export const DEFAULT_CHUNK_BYTES = 2 ** 20;
const HEAD_BYTES = 65_536;
const GZIP_MAGIC = [0x1f, 0x8b];

/** A capture's content, whether or not the file is compressed with gzip. Reading it reports the progress. */
export class CaptureInput {
  private readonly isGzip: boolean;

  constructor(
    readonly file: CaptureFile,
    private readonly builder: TraceBuilder,
    readonly progress: Progress,
    private readonly chunkBytes = DEFAULT_CHUNK_BYTES,
  ) {
    const magic = file.read(0, GZIP_MAGIC.length);
    this.isGzip = GZIP_MAGIC.every((byte, index) => magic[index] === byte);
  }

  async head(): Promise<Uint8Array> {
    const parts: Uint8Array[] = [];
    let length = 0;
    for await (const chunk of this.content(HEAD_BYTES, () => undefined)) {
      parts.push(chunk);
      if ((length += chunk.length) >= HEAD_BYTES) break;
    }
    return Buffer.concat(parts).subarray(0, HEAD_BYTES);
  }

  /** The content in pieces of any size, which are the caller's to keep. */
  chunks(): AsyncIterable<Uint8Array> {
    return this.content(this.chunkBytes, this.progress);
  }

  /** The content as text, in whatever encoding its byte-order mark names. */
  async *text(): AsyncIterable<string> {
    const decoder = new TextDecoder(getBOMEncoding(await this.head()) ?? 'utf-8');
    for await (const chunk of this.chunks()) yield decoder.decode(chunk, { stream: true });
    yield decoder.decode();
  }

  /** The same text as UTF-8 with no byte-order mark, for a reader that scans bytes. */
  async *utf8(): AsyncIterable<Uint8Array> {
    if (!getBOMEncoding(await this.head())) yield* this.chunks();
    else for await (const text of this.text()) yield Buffer.from(text);
  }

  /** For a format that cannot be read in order. Content that is compressed is expanded into memory. */
  async randomAccess(): Promise<CaptureFile> {
    if (!this.isGzip) return this.file;
    const parts: Uint8Array[] = [];
    for await (const chunk of this.chunks()) {
      this.builder.budget.charge(chunk.length);
      parts.push(chunk);
    }
    const bytes = Buffer.concat(parts);
    return { size: bytes.length, read: (position, length) => bytes.subarray(position, position + length) };
  }

  private async *content(chunkBytes: number, progress: Progress): AsyncIterable<Uint8Array> {
    const stored = this.stored(chunkBytes, progress);
    let expanded = 0;
    for await (const chunk of this.isGzip ? this.gunzip(stored) : stored) {
      this.builder.budget.check('expandedBytes', (expanded += chunk.length));
      yield chunk;
    }
  }

  private *stored(chunkBytes: number, progress: Progress): Iterable<Uint8Array> {
    const { file } = this;
    for (let position = 0; position < file.size; position += chunkBytes) {
      progress(position / file.size);
      yield file.read(position, chunkBytes);
    }
  }

  private async *gunzip(compressed: Iterable<Uint8Array>): AsyncIterable<Uint8Array> {
    // Told to flush at the end, zlib gives all that a cut file holds. The format's reader then finds it cut.
    const gunzip = createGunzip({ chunkSize: DEFAULT_CHUNK_BYTES, finishFlush: constants.Z_SYNC_FLUSH });
    pipeline(Readable.from(compressed, { objectMode: false }), gunzip, () => undefined);
    try {
      yield* gunzip as AsyncIterable<Uint8Array>;
    } catch (error) {
      const cause = (error as Error).message;
      throw new CaptureError(`its gzip compression is damaged near byte ${gunzip.bytesWritten}: ${cause}`);
    }
  }
}
