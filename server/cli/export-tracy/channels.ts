/** Locks, messages and plots. */

import { CALL_STACK, NO_COLOR, toRgb } from '../../trace/importers/tracy/fields';
import { UNITS } from '../../trace/importers/tracy/plots';
import { Groups } from '../../trace/model/groups';
import { NONE, type Lock, type Trace } from '../../trace/model/trace';
import type { Locations } from './locations';
import { storable, type Chunks, type Output } from './output';
import { writeRef, type Strings } from './strings';
import type { Threads } from './threads';

/** Tracy keeps a lock's waiters as the bits of one word. */
export const MOST_LOCK_THREADS = 64;
const OPAQUE = 0xff000000;
const USER_PLOT = 0;

export const fitsTracy = ({ events }: Lock): boolean => new Set(events.thread).size <= MOST_LOCK_THREADS;

export class ChannelWriter {
  private readonly locks: { lock: Lock; name: number; location: number; users: number[] }[];
  private readonly messageTexts: Uint32Array;
  private readonly messagesByThread: Groups;
  private readonly plotKeys: number[];

  /** Comes after all other users of `threads`. */
  constructor(
    private readonly trace: Trace,
    strings: Strings,
    private readonly threads: Threads,
    locations: Locations,
  ) {
    const declarations = new Map<string, number>();
    this.locks = trace.locks
      .filter((lock) => lock.events.length > 0 && fitsTracy(lock))
      .map((lock) => {
        const { name, file, line, events } = lock;
        const key = `${file}:${line}`;
        if (!declarations.has(key))
          declarations.set(key, locations.add({ name, function: name, file, line, color: 0 }));
        const users = [...new Set(events.thread)];
        for (const user of users) threads.indexOf(user);
        return { lock, name: strings.add(name), location: declarations.get(key)!, users };
      });

    const { text, thread } = trace.messages;
    this.messageTexts = text.map((id) => strings.add(trace.strings[id]));
    // Tracy needs a thread for every message.
    const nobody = thread.includes(NONE) ? threads.add('Messages') : 0;
    const owners = Uint32Array.from(thread, (each) => threads.indexOf(each) || nobody);
    this.messagesByThread = Groups.of(owners, threads.count);
    this.plotKeys = trace.plots.map(({ name }) => strings.addLiteral(name));
  }

  /** A message's handle is its row plus one. */
  messagesOf(thread: number): Uint32Array {
    return this.messagesByThread.get(thread).map((row) => row + 1);
  }

  *writeLocks(out: Output): Chunks {
    const { threads } = this;
    out.i64(this.locks.length);
    for (const [id, { lock, name, location, users }] of this.locks.entries()) {
      const { time, thread, action } = lock.events;
      const created = storable(time[0]!);
      out.u32(id);
      out.u24(name);
      out.u16(location);
      out.u8(Number(lock.shared));
      out.u8(1); // valid
      out.i64(created);
      out.i64(0); // never destroyed
      yield* out.each(users, (user) => out.id(threads.idOf(threads.indexOf(user))));
      const writeTime = out.chain(created);
      yield* out.each(time, (each, row) => {
        writeTime(each);
        out.u16(0); // no mark
        out.u8(users.indexOf(thread[row]!));
        out.u8(action[row]!);
      });
    }
  }

  writeMessages(out: Output): Chunks {
    const { time, color } = this.trace.messages;
    const writeTime = out.chain();
    return out.each(time, (each, row) => {
      out.i64(row + 1);
      writeTime(each);
      writeRef(out, this.messageTexts[row]!);
      out.u32(color[row] === 0 ? NO_COLOR : OPAQUE + toRgb(color[row]!));
      out.zeros(CALL_STACK);
    });
  }

  *writePlots(out: Output): Chunks {
    const plots = [...this.trace.plots.entries()].filter(([, { points }]) => points.length > 0);
    out.i64(plots.length);
    for (const [index, { unit, stepped, color, points }] of plots) {
      const { time, value } = points;
      out.u8(USER_PLOT);
      out.u8(UNITS.indexOf(unit));
      out.u8(Number(stepped));
      out.u8(1); // filled
      out.u32(color);
      out.i64(this.plotKeys[index]!);
      out.f64(value.reduce((least, each) => Math.min(least, each)));
      out.f64(value.reduce((most, each) => Math.max(most, each)));
      out.f64(value.reduce((sum, each) => sum + each));
      const writeTime = out.chain();
      yield* out.each(time, (each, row) => {
        writeTime(each);
        out.f64(value[row]!);
      });
    }
  }
}
