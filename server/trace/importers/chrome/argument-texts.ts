import type { TraceBuilder } from '../../model/trace-builder';
import { NONE } from '../../model/trace';
import { ByteSet } from './byte-set';
import type { ChromeEvent } from './event';
import { COLON, JsonCursor, membersOf, NEWLINE, SPACE } from './json-cursor';

/** Arguments either repeat within a few frames or, holding an id, never. */
const REMEMBERED = 16_384;

/** Turns `args` into a section's text, with a line `key: value` for each. */
export class ArgumentTexts {
  private readonly seen: ByteSet;
  private readonly details: number[] = [];
  private readonly cursor = new JsonCursor();
  private lines = Buffer.alloc(0);

  constructor(
    private readonly event: ChromeEvent,
    private readonly builder: TraceBuilder,
  ) {
    this.seen = new ByteSet(builder.budget);
  }

  /** The row of the trace's details for the current event. */
  detail(): number {
    const { event, seen, builder } = this;
    if (!event.hasArguments) return 0;
    const { argumentsStart: start, argumentsEnd: end } = event;
    const known = seen.find(event.cursor.bytes, start, end);
    if (known !== NONE) return this.details[known]!;

    const detail = builder.details.addRow();
    builder.details.columns.text[detail] = builder.addString(this.text());
    if (seen.size < REMEMBERED) this.details[seen.add(event.cursor.bytes, start, end)] = detail;
    return detail;
  }

  /** Of the current event. It is put together as bytes, which makes one string and not four for each argument. */
  text(): string {
    const { event, cursor } = this;
    if (!event.hasArguments) return '';
    const room = event.argumentsEnd - event.argumentsStart;
    if (this.lines.length < room) this.lines = Buffer.allocUnsafe(2 * room);
    const { lines } = this;
    cursor.bytes = event.cursor.bytes;
    cursor.at = event.argumentsStart;
    let length = 0;
    for (let more = cursor.firstKey(); more; more = cursor.nextKey()) {
      length = this.append(length);
      lines[length++] = COLON;
      lines[length++] = SPACE;
      cursor.value();
      length = this.append(length);
      lines[length++] = NEWLINE;
    }
    const text = lines.toString('utf8', 0, length - 1);
    return text.includes('\\') ? this.unescapedText() : text;
  }

  private unescapedText(): string {
    return Array.from(membersOf(this.event.arguments), ([key, value]) => `${key}: ${value}`).join('\n');
  }

  /** Adds the cursor's last key or value, with one space for each line break and its indentation. */
  private append(length: number): number {
    const { lines } = this;
    const { bytes, start, end } = this.cursor;
    for (let at = start; at < end; at++) {
      if (bytes[at]! >= SPACE) lines[length++] = bytes[at]!;
      else {
        lines[length++] = SPACE;
        while (at + 1 < end && bytes[at + 1]! <= SPACE) at++;
      }
    }
    return length;
  }
}
