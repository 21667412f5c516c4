import { firstMarked, marksOf, QUAD, viewOf } from './bytes';

const code = (character: string): number => character.charCodeAt(0);
export const QUOTE = code('"');
export const BACKSLASH = code('\\');
export const COMMA = code(',');
export const COLON = code(':');
export const OPEN_BRACE = code('{');
export const CLOSE_BRACE = code('}');
export const OPEN_BRACKET = code('[');
export const CLOSE_BRACKET = code(']');
/** All up to here counts as white space, so also the zeros that a crash leaves at the end of a file. */
export const SPACE = code(' ');

/** Numbers and words, with what `printf` makes of a NaN: `-nan(ind)`, `1.#INF`. */
const IS_BARE = Uint8Array.from({ length: 256 }, (_, byte) => +/[\w.+#()-]/.test(String.fromCharCode(byte)));

/** Thrown at the end of the bytes at hand. The caller comes back with more, and starts its value again. */
export const OUT_OF_BYTES = new Error('out of bytes');
/** Thrown at bytes that are not JSON. It is made once, because a file may have such bytes in every event. */
export const MALFORMED = new Error('malformed JSON');

/** Walks JSON in place. It builds nothing: a key or value is the bytes from `start` to `end`. */
export class JsonCursor {
  at = 0;
  /** Of the last key or value. A string is without its quotes. */
  start = 0;
  end = 0;
  /** Where `bytes` begins in the file. */
  offset = 0;
  /** Whether `bytes` reaches the end of the file. */
  isLast = false;

  /** Of `bytes`, which are only a window on the file. */
  length: number;
  view: DataView;
  /** By depth, inside the object or array that is being passed. */
  private readonly closers: number[] = [];

  constructor(public bytes: Buffer = Buffer.alloc(0)) {
    this.length = bytes.length;
    this.view = viewOf(bytes);
  }

  /** Drops the bytes that were read, and adds these. */
  refill(chunks: Uint8Array[]): void {
    const pieces = [this.bytes.subarray(this.at), ...chunks];
    const length = pieces.reduce((sum, piece) => sum + piece.length, 0);
    // New memory for each chunk would cost more than the copy does.
    const { buffer } = this.bytes;
    this.bytes = Buffer.from(length <= buffer.byteLength ? buffer : new ArrayBuffer(2 * length), 0, length);
    this.view = viewOf(this.bytes);
    this.offset += this.at;
    this.at = this.length = 0;
    for (const piece of pieces) {
      this.bytes.set(piece, this.length);
      this.length += piece.length;
    }
  }

  /** Runs `read` on other bytes, and comes back. */
  detour(other: Buffer, read: () => void): void {
    const { bytes, view, length, at } = this;
    Object.assign(this, { bytes: other, view: viewOf(other), length: other.length, at: 0 });
    try {
      read();
    } finally {
      Object.assign(this, { bytes, view, length, at });
    }
  }

  /** Moves to the next byte that is not white space, and returns it. */
  peek(): number {
    const { bytes, length } = this;
    for (let at = this.at; at < length; at++) {
      const byte = bytes[at]!;
      if (byte <= SPACE) continue;
      this.at = at;
      return byte;
    }
    this.at = length;
    throw OUT_OF_BYTES;
  }

  /** Enters the object here. Returns whether it has a key, which is then the last thing read. */
  firstKey(): boolean {
    this.expect(OPEN_BRACE);
    return this.key();
  }

  /** After a member's value: reads the next key, or leaves the object. */
  nextKey(): boolean {
    if (this.peek() !== CLOSE_BRACE) this.expect(COMMA);
    return this.key();
  }

  /** Passes a value of any kind. Inside objects and arrays only strings and brackets are heeded. */
  value(): void {
    const first = this.peek();
    if (first === QUOTE) this.string();
    else if (first === OPEN_BRACE || first === OPEN_BRACKET) this.container();
    else this.bare();
  }

  /** Passes a value. Returns false for `null`, which is as if its key were absent. */
  valueUnlessNull(): boolean {
    this.value();
    const isString = this.at !== this.end;
    return isString || !this.lastIs('null');
  }

  /** Passes a value, and returns whether it is this text, with or without quotes. */
  valueIs(text: string): boolean {
    this.value();
    return this.lastIs(text);
  }

  /** Passes the value here if it ends at `end`, or has its closing quote there. Returns whether it did. */
  passValueUpTo(end: number): boolean {
    if (end >= this.length) return false;
    const isString = this.bytes[this.at] === QUOTE;
    const next = this.bytes[end]!;
    if (isString ? next !== QUOTE : IS_BARE[next] === 1) return false;
    this.at = isString ? end + 1 : end;
    return true;
  }

  /** By default, the last key or value. */
  text(start = this.start, end = this.end): string {
    return unescape(this.bytes.toString('utf8', start, end));
  }

  /** Whether the last key or value is written as this ASCII text. */
  lastIs(text: string): boolean {
    const { bytes, start } = this;
    if (this.end - start !== text.length) return false;
    for (let at = 0; at < text.length; at++) if (bytes[start + at] !== text.charCodeAt(at)) return false;
    return true;
  }

  private key(): boolean {
    const first = this.peek();
    if (first === CLOSE_BRACE) {
      this.at++;
      return false;
    }
    if (first !== QUOTE) throw MALFORMED;
    this.string();
    this.expect(COLON);
    return true;
  }

  private expect(byte: number): void {
    if (this.peek() !== byte) throw MALFORMED;
    this.at++;
  }

  private string(): void {
    const { bytes, view, length } = this;
    let at = (this.start = this.at + 1);
    for (; at + QUAD <= length; at += QUAD) {
      const quad = view.getInt32(at, true);
      const marks = marksOf(quad, QUOTE) | marksOf(quad, BACKSLASH);
      if (marks === 0) continue;
      at += firstMarked(marks);
      break;
    }
    for (; at < length; at++) {
      const byte = bytes[at];
      if (byte === BACKSLASH) at++;
      else if (byte === QUOTE) {
        this.end = at;
        this.at = at + 1;
        return;
      }
    }
    throw OUT_OF_BYTES;
  }

  private bare(): void {
    const { bytes, length } = this;
    let at = (this.start = this.at);
    while (at < length && IS_BARE[bytes[at]!] === 1) at++;
    if (at === length) throw OUT_OF_BYTES;
    if (at === this.start) throw MALFORMED;
    this.at = this.end = at;
  }

  private container(): void {
    const start = this.at;
    let depth = 0;
    do {
      const byte = this.peek();
      if (byte === QUOTE) {
        this.string();
        const next = this.peek();
        if (!mayFollowString(next) || (depth > 1 && next === COLON && this.isAtPhase())) throw MALFORMED;
        continue;
      }
      if (byte === OPEN_BRACE) this.closers[depth++] = CLOSE_BRACE;
      else if (byte === OPEN_BRACKET) this.closers[depth++] = CLOSE_BRACKET;
      else if (depthChange(byte) < 0 && byte !== this.closers[--depth]) throw MALFORMED;
      this.at++;
    } while (depth > 0);
    this.start = start;
    this.end = this.at;
  }

  /** A bracket that was left open would take in all later events, unless their `"ph": "X"` gave it away. */
  private isAtPhase(): boolean {
    if (!this.lastIs('ph')) return false;
    this.at++;
    if (this.peek() !== QUOTE) return false;
    this.string();
    return this.end - this.start === 1;
  }
}

/** After one bare quote, all that is outside strings seems to be inside. This shows it by the next key. */
export const mayFollowString = (byte: number): boolean =>
  byte === COMMA || byte === COLON || depthChange(byte) < 0;

export function depthChange(byte: number): number {
  if (byte === OPEN_BRACE || byte === OPEN_BRACKET) return 1;
  return byte === CLOSE_BRACE || byte === CLOSE_BRACKET ? -1 : 0;
}

/** A drive, a Python frame, a file's name or a word follows what would be the escape of a control character. */
const WINDOWS_PATH =
  /^[A-Z]:\\\w\w|^[a-z]:\\\w+\\|\w\\[bf]\w|\\[nrt][\w.-]*\.py\(\d|^[\w./:\\-]+\.[a-z]\w*(:\d+)?$/;

/** Some writers do not escape Windows paths. Such a path, and any text with an invalid escape, stays as written. */
export function unescape(written: string): string {
  if (!written.includes('\\')) return written;
  if (/\\[bfnrt]/.test(written) && !/\\[\\"/]/.test(written) && WINDOWS_PATH.test(written)) return written;
  try {
    return JSON.parse(`"${written}"`) as string;
  } catch {
    return written;
  }
}

/** The members of an object, as text. For the rare events; nested values stay JSON, and `null` is absence. */
export function membersOf(object: Buffer): Map<string, string> {
  const members = new Map<string, string>();
  const cursor = new JsonCursor(object);
  for (let more = cursor.firstKey(); more; more = cursor.nextKey()) {
    const key = cursor.text();
    if (cursor.valueUnlessNull()) members.set(key, cursor.text());
  }
  return members;
}
