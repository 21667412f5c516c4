import { BinaryReader, WireType } from '@bufbuild/protobuf/wire';

/** Its message completes "the packet at byte 100 …". */
export class Malformed extends Error {}

const TYPE_BITS = 3;
export const tagOf = (field: number, type: WireType): number => (field << TYPE_BITS) | type;

/**
 * A protobuf message with no schema. Its fields are located at once, and decoded only when asked for.
 * One that has another wire type than the asker expects counts as absent.
 */
export class Message {
  readonly tags: number[] = [];
  private readonly positions: number[] = [];
  /** Whether its last field ends exactly on its last byte. */
  readonly isWhole: boolean;

  constructor(
    private readonly reader: BinaryReader,
    end: number,
  ) {
    try {
      while (reader.pos < end) this.locateField();
      this.isWhole = reader.pos === end;
    } catch {
      this.isWhole = false;
    }
  }

  static of(bytes: Uint8Array): Message {
    return new Message(new BinaryReader(bytes), bytes.length).checked();
  }

  fields(): number[] {
    return this.tags.map((tag) => tag >>> TYPE_BITS);
  }

  /** A signed integer that a double can hold. */
  int(field: number): number | undefined {
    const reader = this.seek(field, WireType.Varint);
    return reader && Number(reader.int64());
  }

  signed(field: number): bigint | undefined {
    return this.seek(field, WireType.Varint)?.int64() as bigint | undefined;
  }

  /** For ids and timestamps, which take all of 64 bits. */
  unsigned(field: number): bigint | undefined {
    return this.seek(field, WireType.Varint)?.uint64() as bigint | undefined;
  }

  double(field: number): number | undefined {
    return this.seek(field, WireType.Bit64)?.double();
  }

  string(field: number): string | undefined {
    return this.seek(field, WireType.LengthDelimited)?.string();
  }

  bytes(field: number): Uint8Array | undefined {
    return this.seek(field, WireType.LengthDelimited)?.bytes();
  }

  message(field: number): Message | undefined {
    return this.seek(field, WireType.LengthDelimited) && this.nested();
  }

  messages(field: number): Message[] {
    return this.each(field, WireType.LengthDelimited, () => this.nested());
  }

  strings(field: number): string[] {
    return this.each(field, WireType.LengthDelimited, (reader) => reader.string());
  }

  ints(field: number): number[] {
    return this.scalars(field, WireType.Varint, (reader) => Number(reader.int64()));
  }

  ids(field: number): bigint[] {
    return this.scalars(field, WireType.Varint, (reader) => reader.uint64() as bigint);
  }

  fixedIds(field: number): bigint[] {
    return this.scalars(field, WireType.Bit64, (reader) => reader.fixed64() as bigint);
  }

  doubles(field: number): number[] {
    return this.scalars(field, WireType.Bit64, (reader) => reader.double());
  }

  private locateField(): void {
    const { reader } = this;
    const [field, type] = reader.tag();
    this.tags.push(tagOf(field, type));
    this.positions.push(reader.pos);
    // The library's `skip` makes a view of every field that it passes, which is most of its cost.
    if (type === WireType.Varint) reader.uint32();
    else if (type === WireType.LengthDelimited) reader.pos = reader.uint32() + reader.pos;
    else if (type === WireType.Bit64 || type === WireType.Bit32) reader.skip(type);
    else throw new Malformed();
  }

  private checked(): this {
    if (!this.isWhole) throw new Malformed('is not valid protobuf');
    return this;
  }

  private nested(): Message {
    const length = this.reader.uint32();
    return new Message(this.reader, this.reader.pos + length).checked();
  }

  /** Of a field that comes twice, the last counts. */
  private seek(field: number, type: WireType): BinaryReader | undefined {
    const index = this.tags.lastIndexOf(tagOf(field, type));
    if (index < 0) return undefined;
    this.reader.pos = this.positions[index]!;
    return this.reader;
  }

  private each<T>(field: number, type: WireType, read: (reader: BinaryReader) => T): T[] {
    const tag = tagOf(field, type);
    const values: T[] = [];
    for (let index = this.tags.indexOf(tag); index >= 0; index = this.tags.indexOf(tag, index + 1)) {
      this.reader.pos = this.positions[index]!;
      values.push(read(this.reader));
    }
    return values;
  }

  /** Repeated numbers may come one by one, or packed. */
  private scalars<T>(field: number, type: WireType, read: (reader: BinaryReader) => T): T[] {
    const values = this.each(field, type, read);
    for (const packed of this.each(field, WireType.LengthDelimited, (reader) => reader.bytes())) {
      try {
        for (const reader = new BinaryReader(packed); reader.pos < reader.len;) values.push(read(reader));
      } catch {
        throw new Malformed('has a broken list of numbers');
      }
    }
    return values;
  }
}
