import { LOCK_EVENTS, LockAction } from '../../model/trace';
import { LOCATION, U8, U32, U64 } from './fields';
import type { Reading } from './reading';

export function readLocks({ payload, builder, strings, threads, locations }: Reading): void {
  payload.place = 'its locks';
  payload.each(() => {
    payload.skip(U32); // id
    const customName = strings.text(strings.readIndex());
    const { name, file, line } = locations.byId(payload.u16());
    const shared = payload.u8() !== 0;
    payload.skip(U8); // valid
    let time = payload.i64();
    payload.skip(U64); // time of destruction
    const users = payload.list(() => threads.byId(payload.key()));

    const events = builder.table(LOCK_EVENTS);
    payload.each(() => {
      time += payload.i64();
      payload.skip(LOCATION); // LockMark
      const thread = users[payload.u8()];
      // Tracy numbers the actions as the model does.
      const action = payload.u8();
      if (thread === undefined || action > LockAction.releaseShared) throw payload.fault('an unknown event');
      events.push({ time, thread, action });
    });
    builder.locks.push({ name: customName || name, file, line, shared, events: events.finish() });
  });
}
