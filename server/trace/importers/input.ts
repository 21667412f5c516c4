import { createGunzip } from 'node:zlib';
import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { CaptureError } from '../model/capture-error';
import { grouped } from '../model/grouped';
import type { TraceBuilder } from '../model/trace-builder';

const DEFAULT_CHUNK_BYTES = 2 ** 20;
const HEAD_BYTES = 65_536;
/** Deflate expands a thousandfold at most, so this bounds what one step can put in memory. */
const GZIP_STEP_BYTES = 65_536;
const GZIP_MAGIC = [0x1f, 0x8b];

/** A capture's content, whether or not the file is compressed with gzip. Reading it reports the progress. */
export class CaptureInput {
  private readonly isGzip: boolean;
  private firstBytes?: Promise<Uint8Array>;
  /** Whether a part of it has expanded as no capture does. */
  private isSuspect = false;
  private measuring?: Promise<void>;

  constructor(
    readonly file: CaptureFile,
    private readonly builder: TraceBuilder,
    readonly progress: Progress,
    private readonly chunkBytes = DEFAULT_CHUNK_BYTES,
  ) {
    const magic = file.read(0, GZIP_MAGIC.length);
    this.isGzip = GZIP_MAGIC.every((byte, index) => magic[index] === byte);
  }

  head(): Promise<Uint8Array> {
    return (this.firstBytes ??= this.readHead());
  }

  async headText(): Promise<string> {
    return legacyHookDecode(await this.head(), 'utf-8');
  }

  /** The content in pieces of any size, which are the caller's to keep. */
  async *chunks(): AsyncIterable<Uint8Array> {
    for await (const chunk of this.content(this.chunkBytes, this.progress)) {
      if (this.isSuspect) await (this.measuring ??= this.measure());
      yield chunk;
    }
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

  /** Like `utf8`, but each piece may overwrite the one before, which spares the garbage collector. */
  async *lentUtf8(): AsyncIterable<Uint8Array> {
    if (this.isGzip || getBOMEncoding(await this.head())) yield* this.utf8();
    else yield* this.content(this.chunkBytes, this.progress, Buffer.allocUnsafe(this.chunkBytes));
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

  /** Expanding is many times quicker than parsing, so this soon refuses a file that expands too far. */
  private async measure(): Promise<void> {
    const content = this.content(GZIP_STEP_BYTES, () => undefined)[Symbol.asyncIterator]();
    while (!(await content.next()).done);
  }

  private async readHead(): Promise<Uint8Array> {
    const parts: Uint8Array[] = [];
    let length = 0;
    for await (const chunk of this.content(HEAD_BYTES, () => undefined)) {
      parts.push(chunk);
      if ((length += chunk.length) >= HEAD_BYTES) break;
    }
    return Buffer.concat(parts, Math.min(length, HEAD_BYTES));
  }

  private async *content(
    chunkBytes: number,
    progress: Progress,
    room?: Uint8Array,
  ): AsyncIterable<Uint8Array> {
    const stored = this.stored(
      this.isGzip ? Math.min(chunkBytes, GZIP_STEP_BYTES) : chunkBytes,
      progress,
      room,
    );
    let expanded = 0;
    for await (const chunk of this.isGzip ? this.gunzip(stored) : stored) {
      this.builder.budget.check('expandedBytes', (expanded += chunk.length));
      yield chunk;
    }
  }

  private *stored(chunkBytes: number, progress: Progress, room?: Uint8Array): Iterable<Uint8Array> {
    const { file } = this;
    for (let position = 0; position < file.size; position += chunkBytes) {
      progress(position / file.size);
      yield file.read(position, chunkBytes, room);
    }
  }

  /** Takes zlib's output as it comes, because a stream that fails drops what it has not yet handed over. */
  private async *gunzip(compressed: Iterable<Uint8Array>): AsyncIterable<Uint8Array> {
    const gunzip = createGunzip({ chunkSize: DEFAULT_CHUNK_BYTES });
    const expanded: Uint8Array[] = [];
    let failure: NodeJS.ErrnoException | undefined;
    let wake = (): void => undefined;
    gunzip.on('data', (chunk: Uint8Array) => expanded.push(chunk));
    gunzip.on('error', (error) => (failure = error));
    gunzip.on('close', () => wake());
    const after = (act: () => void): Promise<void> =>
      new Promise((resolve) => {
        wake = resolve;
        if (gunzip.closed) resolve();
        else act();
      });
    try {
      for (const chunk of compressed) {
        await after(() => gunzip.write(chunk, () => wake()));
        const expandedBytes = expanded.reduce((sum, { length }) => sum + length, 0);
        this.isSuspect ||= this.builder.budget.isSuspect(chunk.length, expandedBytes);
        yield* expanded.splice(0);
        if (gunzip.destroyed) break;
      }
      await after(() => gunzip.end());
      yield* expanded;
    } finally {
      gunzip.destroy();
    }
    const place = `byte ${grouped(gunzip.bytesWritten)}`;
    if (failure?.code === 'Z_BUF_ERROR')
      this.builder.notes.cutShort ??= `at ${place} of its gzip compression`;
    else if (failure)
      throw new CaptureError(`its gzip compression is damaged near ${place}: ${failure.message}`);
  }
}

/** The bytes of a file. */
export interface CaptureFile {
  size: number;
  /** Returns fewer bytes only at the end of the file. It may put them in `room`, which must be long enough. */
  read(position: number, length: number, room?: Uint8Array): Uint8Array;
  /** Absent for a capture that is not on disk. For finding the files beside it and wording a refusal, never for choosing a reader. */
  path?: string;
}

export type Progress = (fraction: number) => void;
