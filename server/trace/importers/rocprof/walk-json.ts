/** Walks JSON of any size, of which only one element of a list has to fit in memory. */

import { CaptureError } from '../../model/capture-error';
import { grouped } from '../../model/grouped';
import type { Budget } from '../../model/limits';
import {
  CLOSE_BRACKET,
  COMMA,
  JsonCursor,
  MALFORMED,
  OPEN_BRACE,
  OPEN_BRACKET,
  OUT_OF_BYTES,
} from '../chrome/json-cursor';

/** Generators here yield whenever they need more bytes. */
type Walk<Result = void> = Generator<void, Result>;

/** What to do with a value. */
export type Visitor =
  | { members: (key: string) => Visitor | undefined }
  | { elements: () => Visitor | undefined }
  /** Is given its JSON. A `SyntaxError` that it throws is damage to the file. */
  | { text: (json: string) => void };

/** Returns where the file ends, if that is before its value does. */
export async function walkJson(
  chunks: AsyncIterable<Uint8Array>,
  visitor: Visitor,
  budget: Budget,
  format: string,
): Promise<number | undefined> {
  const cursor = new JsonCursor();
  const walk = walkValue(cursor, visitor);
  const waiting: Uint8Array[] = [];
  let waitingBytes = 0;
  const resume = (): boolean => {
    cursor.refill(waiting.splice(0));
    waitingBytes = 0;
    try {
      return walk.next().done === true;
    } catch (error) {
      if (error !== MALFORMED && !(error instanceof SyntaxError)) throw error;
      throw new CaptureError(`this ${format} is damaged near byte ${grouped(cursor.offset + cursor.at)}`);
    }
  };
  for await (const chunk of chunks) {
    const unread = cursor.length - cursor.at;
    budget.check('textBytes', unread);
    waiting.push(chunk);
    // A long value is tried again only with twice the bytes, which keeps the time linear.
    if ((waitingBytes += chunk.length) >= unread && resume()) return undefined;
  }
  return resume() ? undefined : cursor.offset + cursor.length;
}

function* walkValue(cursor: JsonCursor, visitor: Visitor | undefined): Walk {
  const first = yield* whole(cursor, () => cursor.peek());
  if (first === OPEN_BRACE && visitor && 'members' in visitor) {
    let more = yield* whole(cursor, () => cursor.firstKey());
    for (; more; more = yield* whole(cursor, () => cursor.nextKey()))
      yield* walkValue(cursor, visitor.members(cursor.text()));
  } else if (first === OPEN_BRACKET && !(visitor && 'text' in visitor)) {
    // A list that nobody wants can be as long as any.
    for (cursor.at++; ;) {
      const next = yield* whole(cursor, () => cursor.peek());
      if (next === CLOSE_BRACKET) break;
      if (next === COMMA) cursor.at++;
      else yield* walkValue(cursor, (visitor && 'elements' in visitor && visitor.elements()) || PASS);
    }
    cursor.at++;
  } else {
    const start = yield* whole(cursor, () => {
      const { at } = cursor;
      cursor.value();
      return at;
    });
    if (visitor && visitor !== PASS && 'text' in visitor)
      visitor.text(cursor.bytes.toString('utf8', start, cursor.at));
  }
}

/** Takes a value as a whole, and so without recursion. */
const PASS: Visitor = { text: () => undefined };

/** Repeats `read` until it has had all the bytes that it needs. */
function* whole<Result>(cursor: JsonCursor, read: () => Result): Walk<Result> {
  for (;;) {
    const start = cursor.at;
    try {
      return read();
    } catch (error) {
      if (error !== OUT_OF_BYTES) throw error;
      cursor.at = start;
      yield;
    }
  }
}
