import type { Nanoseconds } from '../../../protocol/capture';
import { ZERO_NS } from '../../model/trace';
import type { EventReader } from '../../record/event-reader';
import type { Welcome } from '../../record/welcome';

const WORD = 2 ** 32;

/** A count of 64 bits. A clock can be beyond what a double holds exactly, and a bigint is too slow for every event. */
export class Ticks {
  private high = ZERO_NS;
  /** Signed, so that small differences of either sign leave `high` alone. */
  private low = ZERO_NS;

  static of(value: bigint): Ticks {
    const ticks = new Ticks();
    ticks.high = Number(value >> 32n);
    ticks.low = Number(BigInt.asUintN(32, value));
    return ticks;
  }

  reset(): this {
    this.high = this.low = 0;
    return this;
  }

  add(difference: number): this {
    this.low += difference;
    return this;
  }

  /** Adds the 64-bit field of the current event. */
  addField(events: EventReader, offset: number): this {
    const low = events.i32(offset);
    this.high += events.i32(offset + 4) + (low >>> 31);
    this.low += low;
    return this;
  }

  since(origin: Ticks): number {
    return (this.high - origin.high) * WORD + (this.low - origin.low);
  }

  copy(): Ticks {
    return Object.assign(new Ticks(), this);
  }
}

/** From protocol 82 on, a difference comes in 16, 32 or 64 bits, less all that the shorter forms can hold. */
const PACKED_SINCE = 82;
const BEYOND_16_BITS = 2 ** 16;
const BEYOND_32_BITS = 2 ** 16 + 2 ** 32;

/** The program's clock. Most events hold a difference to the last of their chain, so none may be passed over. */
export class Clock {
  /** Starts again with each `ThreadContext`. */
  readonly thread = new Ticks();
  readonly serial = new Ticks();
  readonly scheduler = new Ticks();
  latestNs: Nanoseconds = ZERO_NS;
  private readonly absolute = new Ticks();
  private readonly origin: Ticks;
  private readonly nsPerTick: number;

  constructor(
    private readonly events: EventReader,
    welcome: Welcome,
  ) {
    this.origin = Ticks.of(welcome.initBegin);
    this.nsPerTick = welcome.nsPerTick;
  }

  toNs(ticks: Ticks): Nanoseconds {
    return Math.trunc(ticks.since(this.origin) * this.nsPerTick);
  }

  /** The time in a field that belongs to no chain. */
  at(offset: number): Nanoseconds {
    return this.next(this.absolute.reset(), offset);
  }

  next(chain: Ticks, offset: number): Nanoseconds {
    return this.reach(chain.addField(this.events, offset));
  }

  /** As `next`, for the events that have shorter forms. */
  nextPacked(chain: Ticks, offset: number, bytes: number): Nanoseconds {
    const { events } = this;
    if (bytes === 2) return this.reach(chain.add(events.u16(offset)));
    if (bytes === 4) return this.reach(chain.add(events.u32(offset) + BEYOND_16_BITS));
    if (events.protocol >= PACKED_SINCE && events.i32(offset + 4) >= 0) chain.add(BEYOND_32_BITS);
    return this.next(chain, offset);
  }

  private reach(ticks: Ticks): Nanoseconds {
    const time = this.toNs(ticks);
    // The scheduler's times are false in some virtual machines.
    if (time > this.latestNs && ticks !== this.scheduler) this.latestNs = time;
    return time;
  }
}
