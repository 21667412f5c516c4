/** Names with values in them, such as `Blur 1920x1080` for the zone `Blur` and the format `Blur %dx%d`. */

// The only entry point that neither loads a native module nor compiles code from its input.
import { Decoder } from 'cbor-x/decode-no-eval';
import type { TraceBuilder } from '../../model/trace-builder';
import type { Event } from './event';

const CONVERSION = /%([-+ #0]*)(\d{0,2})(?:\.(\d{0,2}))?(?:hh?|ll?|z|I64)?([%a-zA-Z])/g;
const DEFAULT_DECIMALS = 6;
const MOST_REMEMBERED = 65_536;

export interface NameSpec {
  /** What all its uses have in common. */
  name: string;
  format: string;
  fieldNames: string[];
}

type Value = string | number | bigint | boolean;
const isValue = (value: unknown): value is Value =>
  ['string', 'number', 'bigint', 'boolean'].includes(typeof value);

export class Labels {
  private readonly decoder = new Decoder({ useRecords: false, mapsAsObjects: false });
  private readonly rows = new Map<string, number>();

  constructor(private readonly builder: TraceBuilder) {}

  /** @param nameField Either that or the format may be empty. */
  readSpec(event: Event, nameField: string): NameSpec {
    const format = event.text('NameFormat');
    const fieldNames = this.values(event.bytes('FieldNames')).map(String);
    const name = event.text(nameField) || format;
    this.builder.budget.chargeObject(name, format, ...fieldNames);
    return { name, format, fieldNames };
  }

  /** The row of `Trace.details` for one use of a spec. */
  detail({ name, format, fieldNames }: NameSpec, metadata: Buffer): number {
    const values = this.values(metadata);
    if (values.length === 0) return 0;
    const formatted = printf(format, values);
    const label = format.startsWith(name) ? formatted : `${name} ${formatted}`.trim();
    const text = values.map((value, index) => `${fieldNames[index] ?? index + 1}: ${value}`).join(', ');
    this.builder.budget.check('nameLength', label.length);

    const key = `${label}\0${text}`;
    let row = this.rows.get(key);
    if (row === undefined) {
      const { builder } = this;
      row = builder.details.push({ name: builder.addString(label), text: builder.addString(text), color: 0 });
      if (this.rows.size === MOST_REMEMBERED) this.rows.clear();
      this.rows.set(key, row);
    }
    return row;
  }

  /** CBOR values, one after the other or as one array. */
  private values(bytes: Buffer): Value[] {
    if (bytes.length === 0) return [];
    try {
      const values = this.decoder.decodeMultiple(bytes) as unknown as unknown[];
      return values.flat().map((value) => (isValue(value) ? value : '?'));
    } catch {
      this.builder.skip('unreadable values in names');
      return [];
    }
  }
}

function printf(format: string, values: Value[]): string {
  let next = 0;
  return format.replace(
    CONVERSION,
    (whole, flags: string, width: string, decimals: string | undefined, type: string) => {
      if (type === '%') return type;
      const value = values[next++];
      if (value === undefined) return whole;
      const text = convert(value, type, Number(decimals ?? DEFAULT_DECIMALS));
      if (flags.includes('-')) return text.padEnd(Number(width));
      return text.padStart(Number(width), flags.includes('0') && !text.startsWith('-') ? '0' : ' ');
    },
  );
}

function convert(value: Value, type: string, decimals: number): string {
  if (typeof value === 'string') return value;
  const number = typeof value === 'boolean' ? Number(value) : value;
  if (type === 'f') return Number(number).toFixed(decimals);
  if (type === 'x' || type === 'p') return number.toString(16);
  return type === 'X' ? number.toString(16).toUpperCase() : String(number);
}
