/** Cuts streams of bytes into events. */

import type { Budget } from '../../model/limits';
import { Cursor, Damage } from './cursor';
import { AUX_HEADER_BYTES, auxFieldIndex, auxLength, Event, readDeclaration, TypeFlag } from './event';
import type { AuxBlock, EventType } from './event';

const DECLARATION_ID = 0;
const RECORD_HEADER_BYTES = 4;
const FIRST_TYPE_ID = 16;
const SERIAL_BYTES = 3;
const SERIAL_SPARE_BITS = 8;

/** Thread streams shift these left by one. */
const AUX_BLOCK = 1;
const AUX_END = 3;

/** The bytes that follow each marker of a scope. */
const PLAIN_MARKERS: Partial<Record<number, number>> = { 4: 0, 5: 0 };
const ALL_MARKERS: Partial<Record<number, number>> = { ...PLAIN_MARKERS, 6: 8, 7: 8, 8: 7, 9: 7 };
const FIRST_PROTOCOL_WITH_KNOWN_TIMED_MARKERS = 7;

/** What the streams of one trace share. */
export class Streams {
  readonly types = new Map<number, EventType>();
  readonly markers: Partial<Record<number, number>>;
  private latestSerial?: number;

  constructor(
    private readonly protocol: number,
    readonly budget: Budget,
    readonly take: (event: Event) => void,
  ) {
    this.markers = protocol >= FIRST_PROTOCOL_WITH_KNOWN_TIMED_MARKERS ? ALL_MARKERS : PLAIN_MARKERS;
  }

  /** For the declarations and the important events. Returns whether the stream ends with a whole record. */
  readRecords(bytes: Buffer, stream: number, onUndeclared: () => void): boolean {
    const cursor = new Cursor(bytes, 'a record');
    while (cursor.left >= RECORD_HEADER_BYTES) {
      const [id, length] = [cursor.uint(2), cursor.uint(2)];
      if (length > cursor.left) return false;
      const record = cursor.take(length);
      const type = this.types.get(id);
      if (id === DECLARATION_ID) this.declare(readDeclaration(record, this.protocol));
      else if (type) this.take(importantEvent(type, record, stream));
      else onUndeclared();
    }
    return cursor.left === 0;
  }

  /** Packets are written roughly in order of time, so a serial belongs to the wrap-around that is nearest the last one. */
  unwrap(serial: number): number {
    const latest = this.latestSerial ?? serial;
    const distance = ((serial - latest) << SERIAL_SPARE_BITS) >> SERIAL_SPARE_BITS;
    return (this.latestSerial = latest + distance);
  }

  private declare(type: EventType): void {
    this.budget.chargeObject(type.name, ...type.fields.keys());
    this.types.set(type.id, type);
  }
}

function importantEvent(type: EventType, record: Buffer, stream: number): Event {
  const cursor = new Cursor(record, 'an event');
  const fixed = cursor.take(type.fixedBytes);
  const aux: AuxBlock[] = [];
  while (cursor.left > 0) {
    const marker = record[cursor.position];
    if (marker === AUX_END) cursor.skip(1);
    else if (marker === AUX_BLOCK) {
      const header = cursor.uint(AUX_HEADER_BYTES);
      aux.push({ fieldIndex: auxFieldIndex(header), bytes: cursor.take(auxLength(header)) });
    } else throw new Damage('an event has bytes that belong to no field');
  }
  return new Event(type, fixed, aux, stream, 0);
}

/** One thread's events, any of which may be spread over several packets. */
export class ThreadStream {
  /** Events have no length, so nothing can be read behind one that is not understood. */
  isLost = false;
  /** The bytes that have not become events. */
  unread = 0;
  private parts: Buffer[] = [];
  private retryAt = 0;
  private order = -Infinity;

  constructor(
    readonly id: number,
    private readonly streams: Streams,
  ) {}

  add(payload: Buffer): void {
    this.unread += payload.length;
    if (this.isLost) return;
    this.parts.push(payload);
    if (this.unread >= this.retryAt) this.drain();
  }

  drain(): void {
    if (this.isLost) return;
    const bytes = Buffer.concat(this.parts);
    let position = 0;
    for (let end: number | undefined = 0; end !== undefined; end = this.readEvent(bytes, position))
      position = end;
    this.parts = [bytes.subarray(position)];
    this.unread = bytes.length - position;
    this.streams.budget.check('textBytes', this.unread);
    // Waiting for twice as much keeps a huge event from being scanned once for each packet.
    this.retryAt = 2 * this.unread;
  }

  /** Returns the end of the event or marker, if it is whole and understood. */
  private readEvent(bytes: Buffer, from: number): number | undefined {
    const idBytes = 1 + ((bytes[from] ?? 0) & 1);
    let end = from + idBytes;
    if (end > bytes.length) return undefined;
    const id = bytes.readUIntLE(from, idBytes) >> 1;
    const markerBytes = this.streams.markers[id];
    if (markerBytes !== undefined) return end + markerBytes <= bytes.length ? end + markerBytes : undefined;

    const type = id >= FIRST_TYPE_ID ? this.streams.types.get(id) : undefined;
    this.isLost = !type;
    if (!type) return undefined;
    const serialAt = end;
    const fixedAt = serialAt + (type.flags & TypeFlag.noSerial ? 0 : SERIAL_BYTES);
    end = fixedAt + type.fixedBytes;
    const aux: AuxBlock[] = [];
    if (type.flags & TypeFlag.mayHaveAux) end = this.readAux(bytes, end, aux);
    if (end > bytes.length) return undefined;

    if (fixedAt > serialAt)
      this.order = Math.max(this.order, this.streams.unwrap(bytes.readUIntLE(serialAt, SERIAL_BYTES)));
    const fixed = bytes.subarray(fixedAt, fixedAt + type.fixedBytes);
    this.streams.take(new Event(type, fixed, aux, this.id, this.order));
    return end;
  }

  /** Returns the end of the blocks, which is Infinity if they have none in `bytes`. */
  private readAux(bytes: Buffer, from: number, aux: AuxBlock[]): number {
    let position = from;
    while (bytes[position] !== AUX_END << 1) {
      if (position + AUX_HEADER_BYTES > bytes.length) return Infinity;
      this.isLost = bytes[position] !== AUX_BLOCK << 1;
      if (this.isLost) return Infinity;
      const header = bytes.readUInt32LE(position);
      const start = position + AUX_HEADER_BYTES;
      position = start + auxLength(header);
      aux.push({ fieldIndex: auxFieldIndex(header), bytes: bytes.subarray(start, position) });
    }
    return position + 1;
  }
}
