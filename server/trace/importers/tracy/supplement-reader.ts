import { CaptureError } from '../../model/capture-error';
import { isPossibleTime } from '../../model/limits';
import type { Schema, Table } from '../../model/table';
import { BLOCK_BYTES } from './codecs';
import type { Reading } from './reading';
import { type Index, pathOf, TABLES, VERSION } from './supplement';

export const damaged = (): CaptureError =>
  new CaptureError('this Tracy capture is damaged in the part that GPU Zones added when it exported it');

type Test = (value: unknown) => boolean;

const isText: Test = (value) => typeof value === 'string';
const isBoolean: Test = (value) => typeof value === 'boolean';
// prettier-ignore
const oneOf = (...values: unknown[]): Test => (value) => values.includes(value);
// prettier-ignore
const optional = (test: Test): Test => (value) => value === undefined || test(value);
// prettier-ignore
const listOf = (test: Test): Test => (value) => Array.isArray(value) && value.every(test);
// prettier-ignore
const shape = (tests: Record<string, Test>): Test => (value) =>
  value instanceof Object &&
  Object.entries(tests).every(([key, test]) => test((value as Record<string, unknown>)[key]));

const kind = oneOf('gpu', 'cpu', 'async');
const isIndex = shape({
  endNs: Number.isSafeInteger,
  notes: listOf(isText),
  remarks: listOf(isText),
  strayNames: listOf(isText),
  sites: listOf(shape({ kind, role: oneOf(undefined, 'annotation', 'wait'), name: optional(isText) })),
  tracks: listOf(
    shape({
      heading: shape({
        name: isText,
        kind,
        detail: optional(isText),
        process: optional(shape({ id: isText, name: isText, isApp: optional(isBoolean) })),
        group: optional(Number.isFinite),
        isInOrderStream: optional(isBoolean),
      }),
      lanes: listOf(Number.isSafeInteger),
      hasSubmits: isBoolean,
    }),
  ),
  frameSets: listOf(shape({ name: isText, firstNumber: Number.isSafeInteger })),
});

/** Takes a supplement's embedded files apart, and trusts none of them. */
export class SupplementReader {
  private readonly files = new Map<string, Uint8Array>();

  constructor(private readonly reading: Reading) {}

  get isEmpty(): boolean {
    return this.files.size === 0;
  }

  /** Reads the file that is next in the payload. A table grows with its track, past the limit for one text. */
  read(path: string): void {
    const { payload, builder } = this.reading;
    builder.budget.chargeObject(path);
    const pieces: Uint8Array[] = [];
    for (let left = payload.u32(); left > 0; left -= BLOCK_BYTES) {
      pieces.push(payload.bytes(Math.min(left, BLOCK_BYTES)));
      builder.budget.charge(pieces.at(-1)!.length);
    }
    this.files.set(path, Buffer.concat(pieces));
  }

  /** Undefined for one that a later release wrote. */
  index(): Index | undefined {
    let index: unknown;
    try {
      index = JSON.parse(new TextDecoder().decode(this.files.get(pathOf('index'))));
    } catch {
      throw damaged();
    }
    if (!shape({ version: oneOf(VERSION) })(index)) return undefined;
    if (!isIndex(index)) throw damaged();
    return index as Index;
  }

  table<Name extends keyof typeof TABLES>(name: Name, number = 0): Table<(typeof TABLES)[Name]> {
    const bytes = this.files.get(pathOf(name, number)) ?? new Uint8Array(0);
    const types = Object.entries<Schema[string]>(TABLES[name]);
    const length = bytes.length / types.reduce((sum, [, Type]) => sum + Type.BYTES_PER_ELEMENT, 0);
    if (!Number.isInteger(length)) throw damaged();
    let at = 0;
    const columns = types.map(([column, Type]) => {
      const values = new Type(length);
      new Uint8Array(values.buffer).set(bytes.subarray(at, (at += values.byteLength)));
      if (values.some((value) => !Number.isNaN(value) && !isPossibleTime(value))) throw damaged();
      return [column, values];
    });
    return { ...Object.fromEntries(columns), length } as Table<(typeof TABLES)[Name]>;
  }
}
