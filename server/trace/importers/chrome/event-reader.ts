import type { Budget } from '../../model/limits';
import { NONE } from '../../model/trace';
import type { ChromeEvent, Span } from './event';
import { Unit } from './exact-time';
import { type JsonCursor, OPEN_BRACE } from './json-cursor';
import { type Stretch, Stretches, Value } from './stretches';
import { Words } from './words';

/** Fills the event from the object at the cursor: a stretch that was seen before, a value, a stretch, and so on. */
export class EventReader {
  private readonly words: Words;
  private readonly stretches: Stretches;

  constructor(
    private readonly cursor: JsonCursor,
    private readonly event: ChromeEvent,
    budget: Budget,
  ) {
    this.words = new Words(cursor, event.texts, budget);
    this.stretches = new Stretches(cursor, this.words);
  }

  read(): void {
    const { cursor, event, stretches } = this;
    event.clear();
    if (event.bytes !== cursor.bytes) event.lieIn(cursor.bytes);
    let stretch = stretches.outside;
    for (;;) {
      const start = cursor.at;
      stretch = stretches.after(stretch);
      if (stretch.saysSomething) this.take(stretch, start);
      if (stretch.leadsTo === Value.none) return;
      this.readValue(stretch.leadsTo);
    }
  }

  private take(stretch: Stretch, start: number): void {
    const { event } = this;
    if (stretch.phase !== NONE) event.phaseWord = stretch.phase;
    if (stretch.category !== NONE) event.category = stretch.category;
    if (stretch.pid !== NONE) event.pid = stretch.pid;
    if (stretch.tid !== NONE) event.tid = stretch.tid;
    if (stretch.bindsToEnclosing) event.bindsToEnclosing = true;
    if (stretch.argumentsStart !== NONE) event.args.start = start + stretch.argumentsStart;
    if (stretch.argumentsEnd !== NONE) event.args.end = start + stretch.argumentsEnd;
  }

  // prettier-ignore
  private readValue(value: Value): void {
    const { cursor, event } = this;
    switch (value) {
      case Value.ignored: cursor.value(); break;
      case Value.time: event.time.read(cursor, Unit.microseconds); break;
      case Value.name: event.name = this.words.read(event.name); break;
      case Value.duration: this.readDuration(); break;
      case Value.id: this.readSpan(event.id); break;
      default: this.readRareValue(value);
    }
  }

  // prettier-ignore
  private readRareValue(value: Value): void {
    const { cursor, event, words } = this;
    event.hasRareFields = true;
    switch (value) {
      case Value.file: event.file = words.read(event.file); break;
      case Value.line: event.line = words.read(event.line); break;
      case Value.function: event.function = words.read(event.function); break;
      case Value.location: event.location = words.read(event.location); break;
      case Value.pythonStack: event.pythonStack = words.read(); break;
      case Value.excluded: event.excluded = words.read(); break;
      case Value.exactStart: event.exactStart.read(cursor, Unit.nanoseconds); break;
      case Value.exactEnd: event.exactEnd.read(cursor, Unit.nanoseconds); break;
      case Value.scopedId: this.readScopedId(); break;
      case Value.scope: event.scope = words.read(); break;
      case Value.bindId: this.readSpan(event.bindId); break;
      case Value.correlation: this.readSpan(event.bindId); event.isCorrelated = true; break;
      case Value.flowsIn: event.flowsIn = cursor.valueIs('true'); break;
      case Value.flowsOut: event.flowsOut = cursor.valueIs('true'); break;
      case Value.callStack: if (cursor.valueUnlessNull()) event.hasCallStack = true; break;
      default: cursor.value();
    }
  }

  /** Without a duration a zone is open. With one that is no number it has ended, but at no possible time. */
  private readDuration(): void {
    const { cursor, event } = this;
    event.duration.read(cursor, Unit.microseconds);
    if (!event.duration.isKnown && !cursor.lastIs('null')) event.duration.seconds = Infinity;
  }

  private readSpan(span: Span): void {
    const { cursor } = this;
    if (cursor.valueUnlessNull()) span.set(cursor.start, cursor.end);
  }

  private readScopedId(): void {
    const { cursor, event } = this;
    if (cursor.peek() !== OPEN_BRACE) {
      cursor.value();
      return;
    }
    for (let more = cursor.firstKey(); more; more = cursor.nextKey()) {
      event.idIsLocal = cursor.lastIs('local');
      this.readSpan(event.id);
    }
  }
}
