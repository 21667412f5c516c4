/**
 * Most of an event repeats earlier ones byte for byte: its keys and spacing, and its phase, category and thread.
 * Each such stretch is parsed once. From then on it is recognised by a mere comparison of bytes.
 */

import { NONE } from '../../model/trace';
import { Literal } from './bytes';
import { type JsonCursor, OPEN_BRACE } from './json-cursor';
import type { Word, Words } from './words';

/** The values that change from event to event. `none` is the end of the event. An enum, as the build inlines those. */
// prettier-ignore
export enum Value {
  none, ignored, time, name, duration, id, scopedId, scope, bindId, flowsIn, flowsOut, callStack,
  file, line, function, location, pythonStack, excluded, exactStart, exactEnd, correlation,
}

// prettier-ignore
const FIELDS = Object.entries({
  ts: Value.time, name: Value.name, dur: Value.duration, id: Value.id, id2: Value.scopedId, scope: Value.scope,
  bind_id: Value.bindId, flow_in: Value.flowsIn, flow_out: Value.flowsOut, sf: Value.callStack, stack: Value.callStack,
  '.file': Value.file, '.line': Value.line, loc: Value.location,
});
// prettier-ignore
const ARGUMENTS = Object.entries({
  src_file: Value.file, kernel_file: Value.file, src_line: Value.line, line: Value.line, file: Value.location,
  src_func: Value.function, function: Value.function, 'Call stack': Value.pythonStack,
  BeginNs: Value.exactStart, EndNs: Value.exactEnd, excluded: Value.excluded, correlation: Value.correlation,
  correlation_id: Value.correlation,
});

/** These bound the work and the memory for a file that follows no pattern. */
const MOST_STRETCHES = 32_768;
const MOST_FOLLOWERS = 32;
const LONGEST_STRETCH = 512;

const UNSEEN = new Literal('');

/** All that stands between two changing values, such as `, "pid": 1, "tid": 7, "ts": `, and what it says. */
export class Stretch {
  literal = UNSEEN;
  /** What has come after it, the more recent mostly first. */
  followers: Stretch[] = [];
  leadsTo = Value.none;
  endsInArguments = false;

  /** Whether any of the fields below is set. */
  saysSomething = false;
  phase: Word = NONE;
  category: Word = NONE;
  pid: Word = NONE;
  tid: Word = NONE;
  bindsToEnclosing = false;
  /** From its own start. */
  argumentsStart = NONE;
  argumentsEnd = NONE;
}

export class Stretches {
  /** What the first stretch of an event follows. */
  readonly outside = new Stretch();
  private readonly known = new Map<string, Stretch>();

  constructor(
    private readonly cursor: JsonCursor,
    private readonly words: Words,
  ) {}

  /** Passes the stretch at the cursor. */
  after(last: Stretch): Stretch {
    const { cursor } = this;
    const { view, at, length } = cursor;
    const { followers } = last;
    for (let index = 0; index < followers.length; index++) {
      const stretch = followers[index]!;
      if (!stretch.literal.isAt(view, at, length)) continue;
      cursor.at = at + stretch.literal.length;
      if (index > 1) {
        followers[index] = followers[index >> 1]!;
        followers[index >> 1] = stretch;
      }
      return stretch;
    }
    return this.learn(last);
  }

  private learn(last: Stretch): Stretch {
    const { cursor, known } = this;
    const start = cursor.at;
    const parsed = this.parse(last);
    if (cursor.at - start > LONGEST_STRETCH) return parsed;

    if (known.size === MOST_STRETCHES) {
      known.clear();
      this.outside.followers = [];
    }
    const written = cursor.bytes.toString('latin1', start, cursor.at);
    const key = last.endsInArguments ? `args ${written}` : written;
    let stretch = known.get(key);
    if (!stretch) {
      known.set(key, (stretch = parsed));
      stretch.literal = new Literal(written);
    }
    const { followers } = last;
    if (!followers.includes(stretch)) followers[Math.min(followers.length, MOST_FOLLOWERS - 1)] = stretch;
    return stretch;
  }

  private parse(last: Stretch): Stretch {
    const { cursor } = this;
    const start = cursor.at;
    const stretch = new Stretch();
    if (last.endsInArguments) {
      if (cursor.nextKey()) return this.endAtArgument(stretch);
      stretch.argumentsEnd = cursor.at - start;
      stretch.saysSomething = true;
    }
    for (
      let more = last === this.outside ? cursor.firstKey() : cursor.nextKey();
      more;
      more = cursor.nextKey()
    ) {
      if (cursor.peek() === OPEN_BRACE && cursor.lastIs('args')) {
        const opening = cursor.at;
        if (!cursor.firstKey()) continue;
        stretch.argumentsStart = opening - start;
        stretch.saysSomething = true;
        return this.endAtArgument(stretch);
      }
      if (!this.readSteadyField(stretch)) return this.endAtValue(stretch, FIELDS);
      stretch.saysSomething = true;
    }
    return stretch;
  }

  /** Reads the value of the last key and returns true, if that is a key with few values. */
  private readSteadyField(stretch: Stretch): boolean {
    const { cursor, words } = this;
    if (cursor.lastIs('ph')) stretch.phase = words.read(stretch.phase);
    else if (cursor.lastIs('cat')) stretch.category = words.read(stretch.category);
    else if (cursor.lastIs('pid')) stretch.pid = words.read(stretch.pid);
    else if (cursor.lastIs('tid')) stretch.tid = words.read(stretch.tid);
    else if (cursor.lastIs('bp')) stretch.bindsToEnclosing = cursor.valueIs('e') || stretch.bindsToEnclosing;
    // A stretch that ended before `null` here would also match before an object, and pass that over.
    else if (cursor.lastIs('args')) cursor.value();
    else return false;
    return true;
  }

  private endAtArgument(stretch: Stretch): Stretch {
    stretch.endsInArguments = true;
    return this.endAtValue(stretch, ARGUMENTS);
  }

  private endAtValue(stretch: Stretch, meanings: [key: string, Value][]): Stretch {
    const { cursor } = this;
    stretch.leadsTo = meanings.find(([key]) => cursor.lastIs(key))?.[1] ?? Value.ignored;
    cursor.peek();
    return stretch;
  }
}
