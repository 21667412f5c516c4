/** A trace declares its own types of event, so every field is found by name. */

import { Cursor } from './cursor';

export const TypeFlag = { mayHaveAux: 2, noSerial: 4 } as const;
const FieldBit = { width: 0x03, signed: 0x10, array: 0x80 } as const;
const DEFINITION_ID_FAMILY = 2;
const FIRST_PROTOCOL_WITH_FAMILIES = 6;

interface Field {
  index: number;
  offset: number;
  width: number;
  isSigned: boolean;
  isArray: boolean;
}

export interface EventType {
  id: number;
  /** Logger and event, as in `CpuProfiler.EventSpec`. */
  name: string;
  flags: number;
  fields: Map<string, Field>;
  fixedBytes: number;
}

/** One block of a string or an array. */
export interface AuxBlock {
  fieldIndex: number;
  bytes: Buffer;
}

export const AUX_HEADER_BYTES = 4;
export const auxFieldIndex = (header: number): number => (header >>> 8) & 0x1f;
export const auxLength = (header: number): number => header >>> 13;

export function readDeclaration(record: Buffer, protocol: number): EventType {
  const cursor = new Cursor(record, 'the declaration of an event');
  const [id, fieldCount, flags] = [cursor.uint(2), cursor.uint(1), cursor.uint(1)];
  const nameLengths = [cursor.uint(1), cursor.uint(1)];
  const descriptors = Array.from({ length: fieldCount }, () => readDescriptor(cursor, protocol));
  const name = nameLengths.map((length) => cursor.take(length).toString('latin1')).join('.');

  const fields = new Map<string, Field>();
  let fixedBytes = 0;
  descriptors.forEach(({ offset, type, nameLength }, index) => {
    const width = 1 << (type & FieldBit.width);
    const isArray = (type & FieldBit.array) !== 0;
    const isSigned = (type & FieldBit.signed) !== 0;
    fields.set(cursor.take(nameLength).toString('latin1'), { index, offset, width, isSigned, isArray });
    if (!isArray) fixedBytes = Math.max(fixedBytes, offset + width);
  });
  return { id, name, flags, fields, fixedBytes };
}

function readDescriptor(
  cursor: Cursor,
  protocol: number,
): { offset: number; type: number; nameLength: number } {
  // The byte after the family is garbage.
  const family = protocol >= FIRST_PROTOCOL_WITH_FAMILIES ? cursor.take(2)[0] : 0;
  const offset = cursor.uint(2);
  cursor.skip(2); // a size, which the type also gives
  const [first, last] = [cursor.uint(1), cursor.uint(1)];
  return family === DEFINITION_ID_FAMILY
    ? { offset, type: last, nameLength: 0 }
    : { offset, type: first, nameLength: last };
}

/** This version of the engine declares an event without a field that the reader needs. */
export class MissingField extends Error {}

export class Event {
  /**
   * @param thread The stream that carries it.
   * @param order Its serial, unwrapped, or else that of the last event of its thread that had one.
   */
  constructor(
    readonly type: EventType,
    private readonly fixed: Buffer,
    private readonly aux: AuxBlock[],
    readonly thread: number,
    readonly order: number,
  ) {}

  has(name: string): boolean {
    return this.type.fields.has(name);
  }

  number(name: string): number {
    const { offset, width, isSigned } = this.scalar(name);
    if (width === 8) return Number(this.fixed.readBigUInt64LE(offset));
    return isSigned ? this.fixed.readIntLE(offset, width) : this.fixed.readUIntLE(offset, width);
  }

  bigint(name: string): bigint {
    const { offset, width } = this.scalar(name);
    return width === 8 ? this.fixed.readBigUInt64LE(offset) : BigInt(this.number(name));
  }

  /** Empty if the event has no such field. */
  bytes(name: string): Buffer {
    const index = this.type.fields.get(name)?.index;
    const blocks = this.aux.filter(({ fieldIndex }) => fieldIndex === index).map(({ bytes }) => bytes);
    return blocks.length === 1 ? blocks[0]! : Buffer.concat(blocks);
  }

  /** Empty if the event has no such field. */
  text(name: string): string {
    const text = this.bytes(name).toString(this.type.fields.get(name)?.width === 2 ? 'utf16le' : 'utf8');
    return text.endsWith('\0') ? text.slice(0, -1) : text;
  }

  private scalar(name: string): Field {
    const field = this.type.fields.get(name);
    if (!field || field.isArray) throw new MissingField(name);
    return field;
  }
}

/** What to do with the events of each name. A handler reads all its fields before it changes anything. */
export type Handlers = Record<string, (event: Event) => void>;
