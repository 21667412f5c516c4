import { totalmem } from 'node:os';
import { CaptureError } from './capture-error';

const MIB = 2 ** 20;

export interface Limits {
  /** Of the file's content once it is decompressed. */
  expandedBytes: number;
  zones: number;
  /** Of a zone's name, function or path, in characters. */
  nameLength: number;
  /** Of any other one text, such as a message or an embedded source file. */
  textBytes: number;
  /** Of the trace itself. The indexes that queries build on it need about half as much again. */
  memoryBytes: number;
}

/** docs/formats.md states these. */
export const DEFAULT_LIMITS: Limits = {
  expandedBytes: 16_384 * MIB,
  zones: 250_000_000,
  nameLength: 65_536,
  textBytes: 64 * MIB,
  // Outside a container the constraint is zero or undefined, depending on the version of Node.
  memoryBytes: Math.min(totalmem(), process.constrainedMemory() || Infinity) / 2,
};

const number = (value: number): string => value.toLocaleString('en-US', { maximumFractionDigits: 1 });

const REFUSALS: Record<keyof Limits, (limit: number) => string> = {
  expandedBytes: (limit) => `it expands to more than the limit of ${number(limit / MIB)} MiB`,
  zones: (limit) => `it has more zones than the limit of ${number(limit)}`,
  nameLength: (limit) => `a name in it is longer than the limit of ${number(limit)} characters`,
  textBytes: (limit) => `a text in it is longer than the limit of ${number(limit / MIB)} MiB`,
  memoryBytes: (limit) => `it needs more memory than the limit of ${number(limit / MIB)} MiB`,
};

export class LimitError extends CaptureError {}

/** Holds one capture to its limits. Typed arrays escape Node's heap limit, so their bytes are counted here. */
export class Budget {
  bytes = 0;

  constructor(readonly limits: Limits = DEFAULT_LIMITS) {}

  check(limit: keyof Limits, amount: number): void {
    if (amount > this.limits[limit]) throw new LimitError(REFUSALS[limit](this.limits[limit]));
  }

  /** Call before allocating. */
  charge(bytes: number): void {
    this.bytes += bytes;
    this.check('memoryBytes', this.bytes);
  }

  chargeObject(...texts: string[]): void {
    this.charge(texts.reduce((bytes, text) => bytes + 2 * text.length, OBJECT_BYTES));
  }
}

/** A rough size for a small object, with its entry in a list or map. */
const OBJECT_BYTES = 100;
