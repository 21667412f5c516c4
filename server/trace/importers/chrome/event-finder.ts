/** Finds where the next event begins, in bytes whose quotes and brackets cannot be trusted. */

import { CaptureError } from '../../model/capture-error';
import { COLON, JsonCursor, MALFORMED, OPEN_BRACE, OPEN_BRACKET, OUT_OF_BYTES, SPACE } from './json-cursor';

/** A search goes this far in one step, and a longer event is not recovered. */
const LONG_EVENT_BYTES = 2 ** 20;
/** Beyond this many passes over the file, a search for events would take time that grows with its square. */
const MOST_PASSES = 32;

/** How an event begins whose phase lies behind damage of its own. */
const EVENT_KEY = /^\{\s*"?(name|cat|ph|pid|tid|ts|dur|args|id)"?\s*:/;
const EVENT_KEY_BYTES = 64;

export interface Found {
  at: number;
  /** False where the search has only stopped. */
  isEvent: boolean;
}

export class EventFinder {
  private spentBytes = 0;

  constructor(private readonly cursor: JsonCursor) {}

  /** Like `search`, but throws `OUT_OF_BYTES` where more bytes could change the answer. */
  next(skipped = 1): Found {
    const { cursor } = this;
    const found = this.search(skipped);
    if (!found.isEvent && !cursor.isLast && found.at < cursor.at + LONG_EVENT_BYTES) throw OUT_OF_BYTES;
    return found;
  }

  /** In the bytes at hand, from this many behind the cursor. */
  search(skipped = 1): Found {
    const { bytes, at: from, length, isLast } = this.cursor;
    const limit = Math.min(length, from + LONG_EVENT_BYTES);
    const reach = bytes.subarray(0, limit);
    for (let at = from + skipped - 1; (at = reach.indexOf(OPEN_BRACE, at + 1)) >= 0;) {
      const isEvent = this.isEventAt(at);
      if (isEvent || (isEvent === undefined && !isLast)) return { at, isEvent: isEvent ?? false };
    }
    return { at: limit, isEvent: false };
  }

  /** Whether the object at the cursor is an event, and not a whole trace. May throw `OUT_OF_BYTES`. */
  isAtEvent(): boolean {
    const { at, length, isLast } = this.cursor;
    const isEvent = this.isEventAt(at);
    if (isEvent === undefined && !isLast && length - at < LONG_EVENT_BYTES) throw OUT_OF_BYTES;
    return isEvent ?? false;
  }

  /** Counts bytes that were read in vain. */
  charge(bytes: number): void {
    const { offset, length } = this.cursor;
    if ((this.spentBytes += bytes) > MOST_PASSES * (offset + length + LONG_EVENT_BYTES))
      throw new CaptureError('this Chrome JSON trace is too damaged for its events to be told apart');
  }

  /** Undefined if the bytes end too soon to tell. */
  private isEventAt(start: number): boolean | undefined {
    const { bytes } = this.cursor;
    const probe = new JsonCursor(bytes.subarray(start));
    try {
      for (let more = probe.firstKey(); more; more = probe.nextKey()) {
        if (probe.lastIs('ph')) return true;
        if (probe.lastIs('traceEvents')) break;
        probe.value();
      }
      return false;
    } catch (error) {
      if (error !== MALFORMED || (probe.length < EVENT_KEY_BYTES && !this.cursor.isLast)) return undefined;
      const before = bytes.subarray(0, start).findLast((byte) => byte > SPACE);
      const isValue = before === COLON || before === OPEN_BRACKET;
      return !isValue && EVENT_KEY.test(probe.bytes.toString('latin1', 0, EVENT_KEY_BYTES));
    } finally {
      this.charge(probe.at);
    }
  }
}
