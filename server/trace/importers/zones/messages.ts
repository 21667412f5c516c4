import { memoised } from '../../../collections';
import { Severity, type StringId } from '../../model/trace';
import type { Address } from '../../record/event-reader';
import { colorAt, forAll, type Part } from './handlers';
import type { Reading } from './reading';
import { sortRows } from './rows';

/** From here on, a byte after the time and the colour has the message's source and severity. */
const METADATA_SINCE = 82;
const TIME_BYTES = 8;
const COLOR_BYTES = 3;

export function messages({ builder, events, clock, names, threads }: Reading): Part {
  const literals = new Map<Address, StringId>();

  function add(text: StringId, hasColor: boolean): void {
    const hasMetadata = events.protocol >= METADATA_SINCE;
    const metadata = hasMetadata ? events.u8(TIME_BYTES + (hasColor ? COLOR_BYTES : 0)) : 0;
    builder.messages.push({
      time: clock.at(0),
      text,
      color: hasColor ? colorAt(events, TIME_BYTES) : 0,
      thread: threads.running.index,
      // Tracy numbers the severities as the model does.
      severity: hasMetadata ? Math.min(metadata >> 4, Severity.fatal) : Severity.info,
      fromProfiler: metadata & 1,
    });
  }

  function literal(): StringId {
    const address = events.literalAddress();
    return memoised(literals, address, () => builder.addString(''));
  }

  return {
    handlers: {
      ...forAll(['Message', 'MessageCallstack'], () => add(names.idOf(names.take()), false)),
      ...forAll(['MessageColor', 'MessageColorCallstack'], () => add(names.idOf(names.take()), true)),
      ...forAll(['MessageLiteral', 'MessageLiteralCallstack'], () => add(literal(), false)),
      ...forAll(['MessageLiteralColor', 'MessageLiteralColorCallstack'], () => add(literal(), true)),
    },

    finish() {
      for (const [address, id] of literals) builder.strings[id] = names.get('StringData', address);
      sortRows(builder.messages, 'time');
    },
  };
}
