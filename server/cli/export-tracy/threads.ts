import { NONE, type Trace } from '../../trace/model/trace';
import { checkCount, type Chunks, type Output } from './output';
import type { Strings } from './strings';

const MOST_THREADS = 2 ** 16 - 1;
const IS_ID = /^[1-9]\d{0,18}$/;
/** Above the ids that systems give out. Tracy reads the upper half of an id as a process. */
const FIRST_MADE_UP_ID = 4_000_000_000n;

/** The file's threads. Each is known by its 16-bit index, where 0 is none. */
export class Threads {
  private readonly ids = [0n];
  private readonly names = [0];
  private readonly taken = new Set<bigint>();
  private readonly byTraceThread = new Map<number, number>();
  private madeUpId = FIRST_MADE_UP_ID;

  constructor(
    private readonly trace: Trace,
    private readonly strings: Strings,
  ) {}

  get count(): number {
    return this.ids.length;
  }

  idOf(index: number): bigint {
    return this.ids[index]!;
  }

  /** For a thread of the trace. */
  indexOf(thread: number): number {
    if (thread === NONE) return 0;
    let index = this.byTraceThread.get(thread);
    if (index === undefined) {
      const { name, id } = this.trace.threads[thread]!;
      this.byTraceThread.set(thread, (index = this.add(name, id)));
    }
    return index;
  }

  /** Keeps the id if it is a number that no other thread has, as one of another process may. */
  add(name: string, wanted = ''): number {
    checkCount(this.count, MOST_THREADS, 'threads and tracks or more');
    let id = IS_ID.test(wanted) ? BigInt(wanted) : this.madeUpId++;
    while (this.taken.has(id)) id = this.madeUpId++;
    this.taken.add(id);
    this.names.push(this.strings.add(name || `Thread ${id}`));
    return this.ids.push(id) - 1;
  }

  *write(out: Output): Chunks {
    yield* out.list(this.count - 1, (before) => {
      out.id(this.ids[before + 1]!);
      out.i64(this.names[before + 1]!);
    });
    out.i64(0); // names that the scheduler gave
    yield* out.each(this.ids, (id) => out.id(id));
    yield* out.each([0n], (id) => out.id(id)); // the scheduler's threads
  }
}
