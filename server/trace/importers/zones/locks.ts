import type { TableBuilder } from '../../model/table';
import { LOCK_EVENTS, LockAction, NONE } from '../../model/trace';
import type { Part } from './handlers';
import type { Reading } from './reading';

interface LockState {
  location?: number;
  customName?: string;
  shared: boolean;
  /** A release does not name its thread. */
  holder: number;
  events: TableBuilder<typeof LOCK_EVENTS>;
}

export function locks({ builder, events, clock, names, locations, threads }: Reading): Part {
  const all = new Map<number, LockState>();

  function lockOf(id: number): LockState {
    if (!all.has(id)) all.set(id, { shared: false, holder: NONE, events: builder.table(LOCK_EVENTS) });
    return all.get(id)!;
  }

  function acquire(action: number): void {
    const [lock, thread] = [lockOf(events.u32(4)), threads.byId(events.u32(0)).index];
    if (action === LockAction.obtain) lock.holder = thread;
    lock.events.push({ time: clock.next(clock.serial, 8), thread, action });
  }

  function release(action: number): void {
    const [lock, time] = [lockOf(events.u32(0)), clock.next(clock.serial, 4)];
    const thread = action === LockAction.release ? lock.holder : threads.byId(events.u32(12)).index;
    if (thread === NONE) builder.skip('releases of locks that were taken before the recording');
    else lock.events.push({ time, thread, action });
  }

  return {
    handlers: {
      LockAnnounce() {
        const lock = lockOf(events.u32(0));
        lock.location = locations.ofAddress(events.address(12));
        lock.shared = events.u8(20) !== 0;
      },
      LockName() {
        const name = names.take();
        builder.budget.chargeObject(name);
        lockOf(events.u32(0)).customName = name;
      },
      LockWait: () => acquire(LockAction.wait),
      LockObtain: () => acquire(LockAction.obtain),
      LockRelease: () => release(LockAction.release),
      LockSharedWait: () => acquire(LockAction.waitShared),
      LockSharedObtain: () => acquire(LockAction.obtainShared),
      LockSharedRelease: () => release(LockAction.releaseShared),
    },

    finish() {
      for (const [id, { location, customName, shared, events: table }] of all) {
        const { name = `Lock ${id}`, file, line } = location === undefined ? {} : locations.byId(location);
        builder.locks.push({ name: customName || name, file, line, shared, events: table.finish() });
      }
    },
  };
}
