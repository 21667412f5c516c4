/**
 * Finds the events in a file of any size. The generators here yield whenever they need more bytes, so only one
 * event at a time has to fit in memory.
 */

import { grouped } from '../../model/grouped';
import type { Budget } from '../../model/limits';
import type { Damage } from '../../model/trace';
import type { ChromeEvent } from './event';
import { EventFinder } from './event-finder';
import { EventReader } from './event-reader';
import {
  BACKSLASH,
  CLOSE_BRACKET,
  COMMA,
  depthChange,
  JsonCursor,
  MALFORMED,
  mayFollowString,
  OPEN_BRACE,
  OPEN_BRACKET,
  OUT_OF_BYTES,
  QUOTE,
  SPACE,
} from './json-cursor';
import { recoverEvent } from './recover';

type Reading<Result = void> = Generator<void, Result>;

/** Members beside `traceEvents` that hold recorded data, and not just facts about the machine. */
const PASSED_OVER = new Map([
  ['systemTraceEvents', 'embedded system traces'],
  ['powerTraceAsString', 'embedded power traces'],
  ['samples', 'lists of samples'],
]);

const EVENT_FIELD = /"(ph|ts|dur|pid|tid)"/;
const TAIL_BYTES = 64;

const formatByte = (position: number): string => `byte ${grouped(position)}`;

/** What there is to say of the file, apart from its events. */
export interface Ending {
  passedOver: Map<string, number>;
  cutShort?: string;
  damage?: Damage;
}

export class ChromeDocument {
  private readonly cursor = new JsonCursor();
  private readonly finder = new EventFinder(this.cursor);
  private readonly reader: EventReader;
  private readonly reading: Reading;
  private readonly waiting: Uint8Array[] = [];
  private waitingBytes = 0;
  private readonly passedOver = new Map<string, number>();
  /** False where a writer may stop: the format lets a bare list of events go without its closing bracket. */
  private isUnfinished = false;
  private isInEvent = false;
  private damage?: Damage;

  /** @param visit Called each time that `event` has become the next one. */
  constructor(
    event: ChromeEvent,
    private readonly budget: Budget,
    private readonly visit: () => void,
  ) {
    this.reader = new EventReader(this.cursor, event, budget);
    this.reading = this.documents();
  }

  /** The chunk stays the caller's. */
  write(chunk: Uint8Array): void {
    this.waitingBytes += chunk.length;
    const unread = this.cursor.length - this.cursor.at;
    this.budget.check('textBytes', unread);
    // A long event is tried again only with twice the bytes, which keeps the time linear.
    if (this.waitingBytes >= unread) this.resume(chunk);
    else this.waiting.push(new Uint8Array(chunk));
  }

  end(): Ending {
    const { cursor, passedOver } = this;
    cursor.isLast = true;
    this.resume();
    const isCutShort = this.isUnfinished || this.isInEvent;
    return {
      passedOver,
      damage: this.damage,
      cutShort: isCutShort ? `at ${formatByte(cursor.offset + cursor.length)}` : undefined,
    };
  }

  private resume(...latest: Uint8Array[]): void {
    this.cursor.refill([...this.waiting.splice(0), ...latest]);
    this.waitingBytes = 0;
    this.reading.next();
  }

  /** Traces that were joined with `cat`, or appended run after run, are read as one. */
  private *documents(): Reading {
    const { cursor } = this;
    for (;;) {
      try {
        const first = yield* this.whole(() => cursor.peek());
        if (first === OPEN_BRACKET) yield* this.list();
        // Events may stand one to a line, without even an opening bracket.
        else if (first === OPEN_BRACE && (yield* this.whole(() => this.finder.isAtEvent())))
          yield* this.restOfList();
        else yield* this.object(first === OPEN_BRACE);
      } catch (error) {
        if (error !== MALFORMED) throw error;
        const damage = this.noteDamage();
        if (yield* this.skipToEvent()) damage.lostEvents++;
        yield* this.restOfList();
      }
    }
  }

  /** After damage, an object is taken up in its middle. */
  private *object(isAtStart: boolean): Reading {
    const { cursor } = this;
    this.isUnfinished = isAtStart;
    let more = yield* this.whole(() => (isAtStart ? cursor.firstKey() : cursor.nextKey()));
    while (more) {
      const key = cursor.text();
      if (key === 'ph') this.noteDamage().lostEvents++;
      const first = yield* this.whole(() => cursor.peek());
      if (key === 'traceEvents' && first === OPEN_BRACKET) yield* this.list();
      else if (first === QUOTE || depthChange(first) > 0) yield* this.passOver(PASSED_OVER.get(key));
      else yield* this.whole(() => cursor.value());
      more = yield* this.whole(() => cursor.nextKey());
    }
    this.isUnfinished = false;
  }

  private *list(): Reading {
    this.cursor.at++;
    yield* this.restOfList();
  }

  private *restOfList(): Reading {
    yield* this.events();
    this.cursor.at++;
  }

  /** Stops at the closing bracket. */
  private *events(): Reading {
    for (let stop; (stop = this.eventsAtHand());) {
      if (stop === MALFORMED || (this.isInEvent && this.cursor.isLast && this.canRecover()))
        yield* this.recover();
      else yield;
    }
  }

  /** Returns what stopped it before the closing bracket. The cursor is then at the start of the event. */
  private eventsAtHand(): Error | undefined {
    const { cursor } = this;
    let eventStart = 0;
    this.isInEvent = false;
    try {
      for (let next = cursor.peek(); next !== CLOSE_BRACKET; next = cursor.peek()) {
        if (next === COMMA) cursor.at++;
        else if (next === OPEN_BRACE) {
          eventStart = cursor.at;
          this.isInEvent = true;
          this.reader.read();
          this.isInEvent = false;
          this.visit();
        } else return MALFORMED;
      }
      return undefined;
    } catch (error) {
      if (error !== OUT_OF_BYTES && error !== MALFORMED) throw error;
      if (this.isInEvent) {
        if (error === MALFORMED || cursor.isLast) this.finder.charge(cursor.at - eventStart);
        cursor.at = eventStart;
      }
      return error as Error;
    }
  }

  /** Whether the event here, in which the file ends, is broken and not cut short. */
  private canRecover(): boolean {
    const { cursor } = this;
    const { at, isEvent } = this.finder.search();
    return isEvent || recoverEvent(cursor.bytes.subarray(cursor.at, at)) !== undefined;
  }

  /** Reads the broken event here as it was meant, or else passes on to the next. */
  private *recover(): Reading {
    const { cursor } = this;
    const damage = this.noteDamage();
    const next = yield* this.whole(() => this.finder.next());
    const recovered = recoverEvent(cursor.bytes.subarray(cursor.at, next.at));
    this.isInEvent = false;
    if (recovered) {
      cursor.detour(recovered.json, () => this.reader.read());
      this.visit();
      cursor.at += recovered.writtenLength;
    } else {
      damage.lostEvents++;
      cursor.at = next.at;
      yield* this.skipToEvent();
    }
  }

  /** Returns whether it passed a piece of another event. */
  private *skipToEvent(): Reading<boolean> {
    const { cursor } = this;
    let hasPassedEvent = false;
    for (;;) {
      const { at, isEvent } = yield* this.whole(() => this.finder.next(0));
      hasPassedEvent ||= EVENT_FIELD.test(cursor.bytes.toString('latin1', cursor.at, at));
      cursor.at = at;
      if (isEvent) return hasPassedEvent;
      if (cursor.isLast && at === cursor.length) break;
    }
    // The brackets that close the file have been skipped too.
    this.isUnfinished &&= !/[\]}]\s*$/.test(cursor.bytes.subarray(-TAIL_BYTES).toString('latin1'));
    return hasPassedEvent;
  }

  private noteDamage(): Damage {
    const { cursor } = this;
    this.damage ??= { places: 0, lostEvents: 0, first: formatByte(cursor.offset + cursor.at) };
    this.damage.places++;
    return this.damage;
  }

  /** A string, object or array of any length. It is counted as `what`, unless it is empty. */
  private *passOver(what?: string): Reading {
    const { cursor } = this;
    const start = cursor.offset + cursor.at;
    let [depth, isInString, isEscaped, isAfterString] = [0, false, false, false];
    do {
      while (cursor.at === cursor.length) yield;
      const byte = cursor.bytes[cursor.at++]!;
      if (isAfterString && byte > SPACE) {
        if (!mayFollowString(byte)) throw MALFORMED;
        isAfterString = false;
      }
      if (isEscaped) isEscaped = false;
      else if (byte === QUOTE) [isInString, isAfterString] = [!isInString, isInString];
      else if (isInString) isEscaped = byte === BACKSLASH;
      else depth += depthChange(byte);
    } while (depth > 0 || isInString);
    if (what && cursor.offset + cursor.at - start > '[]'.length)
      this.passedOver.set(what, (this.passedOver.get(what) ?? 0) + 1);
  }

  /** Repeats `read` until it has had all the bytes that it needs. */
  private *whole<Result>(read: () => Result): Reading<Result> {
    for (;;) {
      const start = this.cursor.at;
      try {
        return read();
      } catch (error) {
        if (error !== OUT_OF_BYTES) throw error;
        this.cursor.at = start;
        yield;
      }
    }
  }
}
