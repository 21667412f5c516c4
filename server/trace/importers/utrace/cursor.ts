/** What is wrong in the bytes. Whoever knows their place in the file adds it. */
export class Damage extends Error {}

const MORE = 0x80;
const DIGIT_BITS = 7;
/** Seven digits are 49 bits, which a double holds exactly. */
const MOST_SMALL_DIGITS = 7;
const MOST_DIGITS = 10;

/** Reads little-endian numbers, and never past the end. */
export class Cursor {
  position = 0;

  /** @param what The subject of a message, such as "a batch of timers". */
  constructor(
    private readonly bytes: Buffer,
    private readonly what: string,
  ) {}

  get left(): number {
    return this.bytes.length - this.position;
  }

  uint(width: number): number {
    return this.bytes.readUIntLE(this.skip(width), width);
  }

  take(length: number): Buffer {
    return this.bytes.subarray(this.skip(length), this.position);
  }

  /** Returns the position that it leaves. */
  skip(length: number): number {
    if (length > this.left) throw new Damage(`${this.what} ends too early`);
    this.position += length;
    return this.position - length;
  }

  /** Unsigned LEB128. It is a bigint only where a double might lose digits. */
  varint(): number | bigint {
    const from = this.position;
    let value = 0;
    for (let digit = 0, scale = 1; digit < MOST_SMALL_DIGITS; digit++, scale *= MORE) {
      const byte = this.bytes[this.skip(1)]!;
      value += (byte & ~MORE) * scale;
      if (byte < MORE) return value;
    }
    this.position = from;
    return this.bigVarint();
  }

  private bigVarint(): bigint {
    let value = 0n;
    for (let digit = 0; digit < MOST_DIGITS; digit++) {
      const byte = this.uint(1);
      value |= BigInt(byte & ~MORE) << BigInt(DIGIT_BITS * digit);
      if (byte < MORE) return value;
    }
    throw new Damage(`${this.what} has a number of more than 64 bits`);
  }
}
