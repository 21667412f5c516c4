import type { Nanoseconds } from '../../../protocol/capture';

const ZERO = '0'.charCodeAt(0);
const POINT = '.'.charCodeAt(0);
const NS_PER_SECOND = 1e9;
const DECIMAL = /^(-?)(?=\.?\d)(\d*)\.?(\d*)(?:e([+-]?\d{1,2}))?$/i;

/** In nanoseconds. */
export const Unit = { nanoseconds: 1, microseconds: 1000 } as const;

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
    let at = start;
    let whole = 0;
    for (let digit; at < end && (digit = bytes[at]! - ZERO) >>> 0 <= 9; at++) whole = 10 * whole + digit;
    const hasDigits = at > start;
    let fraction = 0;
    let scale = 1;
    if (at < end && bytes[at] === POINT)
      for (let digit; ++at < end && (digit = bytes[at]! - ZERO) >>> 0 <= 9; scale *= 10)
        fraction = 10 * fraction + digit;
    if (at < end || !hasDigits || whole > Number.MAX_SAFE_INTEGER) {
      this.readAnyNumber(bytes.toString('latin1', start, end), unit);
      return;
    }

    const perSecond = NS_PER_SECOND / unit;
    this.seconds = Math.floor(whole / perSecond);
    this.nanoseconds = (whole - this.seconds * perSecond) * unit + (fraction * unit) / scale;
  }

  /** With a sign, an exponent, or more digits than a double has. */
  private readAnyNumber(text: string, unit: number): void {
    this.seconds = NaN;
    const [, sign, whole = '', fraction = '', exponent = '0'] = DECIMAL.exec(text) ?? [];
    if (sign === undefined) return;
    const digits = whole + fraction;
    const point = whole.length + Number(exponent) - Math.log10(NS_PER_SECOND / unit);
    const split = Math.max(0, point);
    const seconds = Number(`${sign}0${digits.slice(0, split).padEnd(split, '0')}`);
    if (!Number.isSafeInteger(seconds)) return;
    this.seconds = seconds;
    this.nanoseconds = Number(
      `${sign}0.${digits.slice(split)}0e${point - split + Math.log10(NS_PER_SECOND)}`,
    );
  }
}
