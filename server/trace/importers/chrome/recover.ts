/**
 * Profilers write JSON with `printf`, and so with bare quotes, bare words and the commas of their locale.
 * Such an event is read by what follows each value: the next key, or a closing bracket.
 */

import { MALFORMED } from './json-cursor';

const DEEPEST = 64;

const KEY = /\s*(?:"((?:[^"\\]|\\.){0,256})"|["']?([\w.][\w .-]{0,64})["']?)\s*:\s*/y;
const STRING = /"(?:[^"\\]|\\.){0,65536}"/sy;
const AFTER_MEMBER = String.raw`(?=(?:,\s*"?|")[\w.][^"\\,:{}[\]]{0,64}"\s*:|,\s*\w+:|(?:,\s*)?\}\s*(?:[,{}\]]|$))`;
const AFTER_ELEMENT = String.raw`(?=[,\]])`;
const endsOf = (after: string): Ends => ({
  here: new RegExp(String.raw`\s*${after}`, 'y'),
  ofString: new RegExp(String.raw`"\s*${after}`, 'g'),
  ofBare: new RegExp(after, 'g'),
});
const IN_OBJECT = endsOf(AFTER_MEMBER);
const IN_ARRAY = endsOf(AFTER_ELEMENT);

/** A text that holds one of these has lost its closing quote, and has taken in a field of the event. */
const FIELD = /\b(ph|ts|dur|pid|tid|name|cat|args)"\s*:|"(ph|ts|dur|pid|tid|name|cat|args)\b/;
const PLACING_FIELD = /"(ph|ts|dur|pid|tid)"\s*:/;
const TIME = /^"?-?[\d.]+(e[+-]?\d+)?"?$/i;
/** One such number shows that the commas of its event stand between thousands. */
const HAS_THOUSANDS = /"(ts|dur)"\s*:\s*\d{1,3},\d{3}[,.]\d/;
const WITH_THOUSANDS = /^-?\d{1,3}(,\d{3})+(\.\d+)?$/;
const WITH_DECIMAL_COMMA = /^-?(\d+|\d{1,3}(\.\d{3})+),\d+(e[+-]?\d+)?$/i;

interface Ends {
  here: RegExp;
  ofString: RegExp;
  ofBare: RegExp;
}

export interface RecoveredEvent {
  json: Buffer;
  /** How many of the bytes were the event. */
  writtenLength: number;
}

/** Undefined if the bytes do not begin with an event whose own fields have one reading. */
export function recoverEvent(bytes: Buffer): RecoveredEvent | undefined {
  const parser = new LenientParser(bytes.toString('latin1'));
  try {
    return { json: Buffer.from(parser.object(0), 'latin1'), writtenLength: parser.at };
  } catch (error) {
    if (error !== MALFORMED) throw error;
    return undefined;
  }
}

/** Each method passes a value, and returns it as JSON. */
class LenientParser {
  at = 0;
  private readonly hasThousands: boolean;

  constructor(private readonly text: string) {
    this.hasThousands = HAS_THOUSANDS.test(text);
  }

  object(depth: number): string {
    if (!this.match(/\{/y)) throw MALFORMED;
    const members = new Map<string, string>();
    while (!this.match(/\s*\}/y)) {
      const [, quoted, bare] = this.match(KEY) ?? [];
      const key = quoted ?? bare;
      // A field that comes twice belongs to the next event.
      if (key === undefined || (depth === 0 && members.has(key))) throw MALFORMED;
      members.set(key, depth === 0 ? this.field(key) : this.value(IN_OBJECT, depth));
      this.match(/\s*,/y);
    }
    if (depth === 0 && !members.has('ph')) throw MALFORMED;
    return `{${Array.from(members, ([key, value]) => `"${key}":${value}`).join(',')}}`;
  }

  private field(key: string): string {
    if (key === 'args') return this.arguments();
    const start = this.at;
    const value = this.value(IN_OBJECT, 0, this.hasThousands || key.endsWith('id'));
    const isTime = key === 'ts' || key === 'dur';
    if (isTime ? !TIME.test(value) : FIELD.test(this.text.slice(start + 1, this.at))) throw MALFORMED;
    return value;
  }

  /** Arguments that cannot be read are dropped, if nothing that places the event can stand behind them. */
  private arguments(): string {
    const start = this.at;
    try {
      const value = this.value(IN_OBJECT, 0);
      if (this.finds(IN_OBJECT.here) && !PLACING_FIELD.test(value.replaceAll('\\"', '"'))) return value;
    } catch (error) {
      if (error !== MALFORMED) throw error;
    }
    this.at = start;
    const end = this.finds(/\}(?=\s*\}\s*(,\s*$|$|\]))/g);
    if (!end || PLACING_FIELD.test(this.text.slice(start, end.index))) throw MALFORMED;
    this.at = end.index + 1;
    return '{}';
  }

  private value(ends: Ends, depth: number, hasThousands = this.hasThousands): string {
    if (depth > DEEPEST) throw MALFORMED;
    const first = this.text[this.at];
    if (first === '{') return this.object(depth + 1);
    if (first === '[') return this.array(depth + 1);
    return first === '"' ? this.string(ends) : this.bare(ends, hasThousands);
  }

  private array(depth: number): string {
    const elements: string[] = [];
    this.match(/\[\s*/y);
    while (!this.match(/\]/y)) {
      elements.push(this.value(IN_ARRAY, depth));
      if (!this.match(/\s*(,\s*|(?=\]))/y)) throw MALFORMED;
    }
    return `[${elements.join(',')}]`;
  }

  private string(ends: Ends): string {
    const start = this.at;
    const [whole] = this.match(STRING) ?? [];
    if (whole && this.finds(ends.here)) return whole;
    this.at = start + 1;
    const written = this.upTo(ends.ofString);
    this.at++;
    return quote(written);
  }

  private bare(ends: Ends, hasThousands: boolean): string {
    const written = this.upTo(ends.ofBare).trim();
    if (hasThousands && WITH_THOUSANDS.test(written)) return written.replaceAll(',', '');
    if (WITH_DECIMAL_COMMA.test(written)) return written.replaceAll('.', '').replace(',', '.');
    return /^[\w.+-]+$/.test(written) ? written : written === '' ? 'null' : quote(written);
  }

  private upTo(end: RegExp): string {
    const { index } = this.finds(end) ?? {};
    if (index === undefined) throw MALFORMED;
    return this.text.slice(this.at, (this.at = index));
  }

  private finds(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.at;
    return pattern.exec(this.text);
  }

  private match(pattern: RegExp): RegExpExecArray | null {
    const found = this.finds(pattern);
    if (found) this.at = pattern.lastIndex;
    return found;
  }
}

/** A writer that does not escape its quotes has escaped nothing. */
const quote = (written: string): string => JSON.stringify(written);
