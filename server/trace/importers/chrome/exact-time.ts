import type { Nanoseconds } from '../../../protocol/capture';

const [ZERO, POINT, MINUS] = Buffer.from('0.-') as unknown as [number, number, number];
const NS_PER_SECOND = 1e9;
const NS_DIGITS = 9;
const LARGEST_EXPONENT = 30;

/** The power of ten that turns a unit into nanoseconds. */
export const Unit = { nanoseconds: 0, microseconds: 3 } as const;

const isDigit = (byte: number): boolean => byte >= ZERO && byte <= ZERO + 9;

/** A decimal time in two parts. One double holds today's epoch only to 256 ns, and zones then fail to nest. */
export class ExactTime {
  /** NaN where the file has no number. */
  seconds = NaN;
  nanoseconds = 0;

  get isKnown(): boolean {
    return !Number.isNaN(this.seconds);
  }

  since(originSeconds: number): Nanoseconds {
    return (this.seconds - originSeconds) * NS_PER_SECOND + this.nanoseconds;
  }

  read(bytes: Buffer, start: number, end: number, unit: number): void {
    this.seconds = NaN;
    const sign = bytes[start] === MINUS ? -1 : 1;
    const first = sign < 0 ? start + 1 : start;
    let last = first;
    while (last < end && isDigit(bytes[last]!)) last++;
    const wholeDigits = last - first;
    if (last < end && bytes[last] === POINT) last++;
    while (last < end && isDigit(bytes[last]!)) last++;
    const exponent =
      last === end ? 0 : Number(/^e([+-]?\d+)$/i.exec(bytes.toString('latin1', last, end))?.[1]);
    /** How many digits are still to come before the point of a time in nanoseconds. */
    let places = wholeDigits + exponent + unit;
    if (last === first || !(places <= LARGEST_EXPONENT)) return;

    let seconds = 0;
    let nanoseconds = 0;
    let weight = places < 0 ? 10 ** places : 1;
    for (let at = first; at < last || places > 0; at++) {
      if (at < last && bytes[at] === POINT) continue;
      const digit = at < last ? bytes[at]! - ZERO : 0;
      if (places > NS_DIGITS) seconds = 10 * seconds + digit;
      else if (places > 0) nanoseconds = 10 * nanoseconds + digit;
      else nanoseconds += digit * (weight /= 10);
      places--;
    }
    this.seconds = sign * seconds;
    this.nanoseconds = sign * nanoseconds;
  }
}
