import { NONE, Severity } from '../../model/trace';
import { CALL_STACK, NO_COLOR, toRgb } from './fields';
import type { Key } from './payload';
import type { Reading } from './reading';
import { SINCE } from './version';

/** Each message's row, by the handle with which its thread claims it later. */
export type MessageRows = Map<Key, number>;

export function readMessages({ payload, version, builder, strings }: Reading): MessageRows {
  payload.place = 'its messages';
  const hasSeverity = version >= SINCE.messageSeverity;
  const rows: MessageRows = new Map();
  let time = 0;
  payload.each(() => {
    const handle = payload.key();
    time += payload.i64();
    const text = strings.readRef();
    const storedColor = payload.u32();
    const color = storedColor === NO_COLOR ? 0 : toRgb(storedColor);
    payload.skip(CALL_STACK);
    const fromProfiler = hasSeverity ? payload.u8() : 0;
    // Tracy numbers the severities as the model does.
    const severity = hasSeverity ? Math.min(payload.u8(), Severity.fatal) : Severity.info;
    builder.budget.chargeObject();
    rows.set(handle, builder.messages.push({ time, text, color, thread: NONE, severity, fromProfiler }));
  });
  return rows;
}
