import type { Nanoseconds } from '../../protocol/capture';
import { BLOCK_BYTES } from '../../trace/importers/tracy/codecs';
import { U8, U16, U24, U32, U64 } from '../../trace/importers/tracy/fields';
import { CaptureError } from '../../trace/model/capture-error';
import { compress } from './lz4';

/** Pieces of the file. A writer yields one whenever its output is full, so that the whole is never in memory. */
export type Chunks = Iterable<Uint8Array>;

const CHUNK_BYTES = 8 * BLOCK_BYTES;
/** Tracy keeps a time in 48 bits, with a sign. */
const LATEST_NS = 2 ** 47 - 1;

/** Takes the fields of the payload, and gives them back as compressed blocks. */
export class Output {
  private buffer = Buffer.alloc(2 * CHUNK_BYTES);
  private view = new DataView(this.buffer.buffer);
  private length = 0;

  get isFull(): boolean {
    return this.length >= CHUNK_BYTES;
  }

  u8(value: number): void {
    const at = this.advance(U8);
    this.view.setUint8(at, value);
  }

  u16(value: number): void {
    const at = this.advance(U16);
    this.view.setUint16(at, value, true);
  }

  u24(value: number): void {
    const at = this.advance(U24);
    this.buffer.writeUIntLE(value, at, U24);
  }

  u32(value: number): void {
    const at = this.advance(U32);
    this.view.setUint32(at, value, true);
  }

  i64(value: number): void {
    this.u32(value);
    this.u32(Math.floor(value / 2 ** 32));
  }

  id(value: bigint): void {
    const at = this.advance(U64);
    this.view.setBigUint64(at, value, true);
  }

  f32(value: number): void {
    const at = this.advance(U32);
    this.view.setFloat32(at, value, true);
  }

  f64(value: number): void {
    const at = this.advance(U64);
    this.view.setFloat64(at, value, true);
  }

  zeros(count: number): void {
    const at = this.advance(count);
    this.buffer.fill(0, at, at + count);
  }

  bytes(bytes: Uint8Array): void {
    const at = this.advance(bytes.length);
    this.buffer.set(bytes, at);
  }

  text(text: string): void {
    const bytes = Buffer.from(text);
    this.i64(bytes.length);
    this.bytes(bytes);
  }

  /** Starts a chain of times, each of which is written as its difference from the one before. */
  chain(from: Nanoseconds = 0): (time: Nanoseconds) => void {
    let last = from;
    return (time) => {
      const whole = storable(time);
      this.i64(whole - last);
      last = whole;
    };
  }

  /** A count, and then that many records. */
  *list(count: number, write: (index: number) => void): Chunks {
    this.i64(count);
    for (let index = 0; index < count; index++) {
      write(index);
      if (this.isFull) yield this.take();
    }
  }

  each<Item>(items: ArrayLike<Item>, write: (item: Item, index: number) => void): Chunks {
    return this.list(items.length, (index) => write(items[index]!, index));
  }

  /** Only the last block of a file may be short, so what is left over stays until the end. */
  take(isEnd = false): Uint8Array {
    const taken = isEnd ? this.length : this.length - (this.length % BLOCK_BYTES);
    const pieces: Uint8Array[] = [];
    for (let at = 0; at < taken; at += BLOCK_BYTES) {
      const block = compress(this.buffer.subarray(at, Math.min(at + BLOCK_BYTES, taken)));
      const size = Buffer.alloc(U32);
      size.writeUInt32LE(block.length);
      pieces.push(size, block);
    }
    this.buffer.copyWithin(0, taken, this.length);
    this.length -= taken;
    return Buffer.concat(pieces);
  }

  private advance(count: number): number {
    const at = this.length;
    this.length += count;
    if (this.length > this.buffer.length) {
      const larger = Buffer.alloc(2 * this.length);
      larger.set(this.buffer);
      this.buffer = larger;
      this.view = new DataView(larger.buffer);
    }
    return at;
  }
}

export function storable(time: Nanoseconds): Nanoseconds {
  if (Math.abs(time) <= LATEST_NS) return Math.round(time);
  throw new CaptureError("it has times past 39 hours, which Tracy's files cannot hold. Export it as .json");
}

export function checkCount(count: number, most: number, what: string): void {
  if (count <= most) return;
  const [has, limit] = [count, most].map((number) => number.toLocaleString('en'));
  throw new CaptureError(
    `it has ${has} ${what}, and Tracy's files hold ${limit}. Export fewer with --frames, or export it as .json`,
  );
}
