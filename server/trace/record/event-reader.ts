import { decompressBlock } from 'lz4js';
import { type EventKind, type EventType, eventTypes } from './event-table';

/** No block expands to more. */
const BLOCK_BYTES = 256 * 1024;
/** LZ4's bound for a block that it cannot compress. */
export const LARGEST_BLOCK = BLOCK_BYTES + Math.floor(BLOCK_BYTES / 255) + 16;
/** How far back an LZ4 match can reach. */
const HISTORY_BYTES = 65_536;

/** The stream breaks Tracy's protocol. The message is a clause, such as "an event has the unknown type 200". */
export class ProtocolError extends Error {}

/**
 * A cursor over the events of one connection. Give it every block in order, and call `next` until it is false.
 * Offsets count from the current event's first field. Times are as sent: ticks, and mostly differences.
 */
export class EventReader {
  kind: EventKind = 'KeepAlive';
  /** The length of the current event's fields. */
  fieldBytes = 0;
  /** Whether it begins a CPU or GPU zone, in any of the many ways. */
  beginsZone = false;

  private readonly types: EventType[];
  /** lz4js finds earlier bytes only in its output, so they stay in front of the block. */
  private readonly window = Buffer.alloc(HISTORY_BYTES + 4 * BLOCK_BYTES);
  private readonly view = new DataView(this.window.buffer, this.window.byteOffset, this.window.length);
  private fieldsAt = 0;
  private payloadAt = 0;
  private nextAt = HISTORY_BYTES;
  private end = HISTORY_BYTES;

  constructor(readonly protocol: number) {
    this.types = eventTypes(protocol);
  }

  /** Expands a block, and returns its length. */
  load(block: Uint8Array): number {
    if (this.end + BLOCK_BYTES > this.window.length) {
      this.window.copyWithin(0, this.end - HISTORY_BYTES, this.end);
      this.end = HISTORY_BYTES;
    }
    const start = this.end;
    // It checks no bounds: a damaged block shows as a length that is too great.
    const end = decompressBlock(block, this.window, 0, block.length, start);
    if (!(end - start <= BLOCK_BYTES)) throw new ProtocolError('a block expands to more than 256 KiB');
    this.nextAt = start;
    this.end = end;
    return end - start;
  }

  next(): boolean {
    let at = this.nextAt;
    if (at === this.end) return false;
    const type = this.types[this.window[at]!];
    if (!type) throw new ProtocolError(`an event has the unknown type ${this.window[at]!}`);
    this.kind = type.kind;
    this.fieldBytes = type.fieldBytes;
    this.beginsZone = type.beginsZone;
    this.fieldsAt = ++at;
    this.payloadAt = at += type.fieldBytes + type.lengthBytes;
    if (type.lengthBytes > 0 && at <= this.end)
      at += this.window.readUIntLE(at - type.lengthBytes, type.lengthBytes) + type.lengthBias;
    if (at > this.end) throw new ProtocolError(`a ${type.kind} event runs past the end of its block`);
    this.nextAt = at;
    return true;
  }

  u8(offset: number): number {
    return this.view.getUint8(this.fieldsAt + offset);
  }

  u16(offset: number): number {
    return this.view.getUint16(this.fieldsAt + offset, true);
  }

  u32(offset: number): number {
    return this.view.getUint32(this.fieldsAt + offset, true);
  }

  i32(offset: number): number {
    return this.view.getInt32(this.fieldsAt + offset, true);
  }

  /** Exact up to 2^53. A clock's absolute ticks can be greater: take those with `bigI64`. */
  i64(offset: number): number {
    return this.i32(offset + 4) * 2 ** 32 + this.u32(offset);
  }

  bigI64(offset: number): bigint {
    return this.view.getBigInt64(this.fieldsAt + offset, true);
  }

  f32(offset: number): number {
    return this.view.getFloat32(this.fieldsAt + offset, true);
  }

  f64(offset: number): number {
    return this.view.getFloat64(this.fieldsAt + offset, true);
  }

  /** An address in the program, with all its 64 bits. */
  address(offset: number): Address {
    const high = this.u32(offset + 4);
    return high < 2 ** 21
      ? high * 2 ** 32 + this.u32(offset)
      : this.view.getBigUint64(this.fieldsAt + offset, true);
  }

  /** The text's address in the four `MessageLiteral` events. From protocol 82 on, its low byte is a tag. */
  literalAddress(): Address {
    const offset = this.fieldBytes - 8;
    if (this.protocol < 82) return this.address(offset);
    return toAddress(this.view.getBigUint64(this.fieldsAt + offset, true) >> 8n);
  }

  /** It lasts until the next block. */
  payload(): Buffer {
    return this.window.subarray(this.payloadAt, this.nextAt);
  }

  /** The whole event, as it was sent. It lasts until the next block. */
  bytes(): Buffer {
    return this.window.subarray(this.fieldsAt - 1, this.nextAt);
  }

  text(): string {
    return this.window.toString('utf8', this.payloadAt, this.nextAt);
  }
}

/** A number where that is exact, which is quick, and else a bigint. So equal addresses are equal keys. */
export type Address = number | bigint;

export const toAddress = (value: bigint): Address => (value < 2n ** 53n ? Number(value) : value);
