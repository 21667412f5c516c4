import type { Budget } from '../../model/limits';
import { NONE } from '../../model/trace';
import { ByteSet } from './byte-set';
import type { ChromeEvent, Span } from './event';
import { type Word, WordMap } from './words';

/** What must be equal for two equal ids to mean the same thing, apart from a name. */
interface Space {
  category: Word;
  scope: Word;
  pid: Word;
  number: number;
}

/** A `bind_id` holds for the whole file. */
const BOUND_SPACE = NONE;

/** Numbers the ids of flows, of async operations or of counters from 0. There may be millions, so none becomes a string. */
export class Ids {
  private readonly written: ByteSet;
  private readonly spaces = new Map<string, Space>();
  private readonly lastByName = new WordMap<Space>();

  constructor(
    private readonly event: ChromeEvent,
    private readonly budget: Budget,
  ) {
    this.written = new ByteSet(budget);
  }

  /** The number for the current event's `id`. With a `name`, that id holds only among events of that name. */
  ofId(name: Word = NONE): number {
    const { category, scope, idIsLocal, id, pid } = this.event;
    return this.numberOf(id, this.spaceOf(category, scope, idIsLocal ? pid : NONE, name));
  }

  /** A counter's `id`, which it need not have, holds among those of its name and process. */
  ofCounter(): number {
    const { id, pid, name } = this.event;
    return this.numberOf(id, this.spaceOf(NONE, NONE, pid, name));
  }

  /** The number for the current event's `bind_id`. */
  ofBindId(): number {
    return this.numberOf(this.event.bindId, BOUND_SPACE);
  }

  private numberOf({ start, end }: Span, space: number): number {
    return this.written.numberOf(this.event.view, start, end, space);
  }

  private spaceOf(category: Word, scope: Word, pid: Word, name: Word): number {
    const last = this.lastByName.get(name);
    if (last?.category === category && last.scope === scope && last.pid === pid) return last.number;
    const key = `${category} ${scope} ${pid} ${name}`;
    let space = this.spaces.get(key);
    if (!space) {
      this.budget.chargeObject(key);
      this.spaces.set(key, (space = { category, scope, pid, number: this.spaces.size }));
    }
    return this.lastByName.set(name, space).number;
  }
}
