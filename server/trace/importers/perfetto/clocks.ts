/** Brings the timestamps of all clocks onto one. They stay whole until an early one has been subtracted. */

import type { Nanoseconds } from '../../../protocol/capture';
import type { Budget } from '../../model/limits';
import { firstIndex } from '../../model/search';
import type { Message } from './message';
import { Snapshot, SnapshotClock } from './schema';

const BOOT_TIME = 6;
const FIRST_PRIVATE_ID = 64;
const LAST_PRIVATE_ID = 127;

export class Clock {
  unitNs = 1n;
  /** For a clock whose timestamps count from the one before. */
  runningNs?: bigint;
  /** What to add from each of its own times on, in order. */
  readonly offsets: { fromNs: bigint; offsetNs: bigint }[] = [];

  /** Call it once for each timestamp, in the order of the file. */
  advance(timestamp: bigint): bigint {
    const ns = timestamp * this.unitNs;
    return this.runningNs === undefined ? ns : (this.runningNs += ns);
  }

  /** By the latest snapshot at or before the time, or else the first. */
  onPrimary(ns: bigint): bigint {
    const { offsets } = this;
    const after = firstIndex(0, offsets.length, (at) => offsets[at]!.fromNs > ns);
    return ns + (offsets[Math.max(0, after - 1)]?.offsetNs ?? 0n);
  }

  link(fromNs: bigint, primaryNs: bigint): void {
    // A clock that was set back has made its later snapshots void.
    while (this.offsets.length > 0 && this.offsets.at(-1)!.fromNs >= fromNs) this.offsets.pop();
    this.offsets.push({ fromNs, offsetNs: primaryNs - fromNs });
  }
}

export interface Stamp {
  clock: Clock;
  ns: bigint;
}

/** The clocks that a packet can name: its sequence's own, and those of the machine that wrote it. */
export interface Scope {
  clocks: Map<number, Clock>;
  machine: number;
}

export class Clocks {
  private readonly byMachine = new Map<number, Map<number, Clock>>();
  private primaryId = BOOT_TIME;
  private hasSnapshot = false;
  private originNs?: bigint;
  /** The clocks whose times were taken as they are: the primary one, and any that no snapshot relates to it. */
  private readonly takenAsIs = new Set<Clock>();

  constructor(private readonly budget: Budget) {}

  get hasTimes(): boolean {
    return this.originNs !== undefined;
  }

  /** The time that a timestamp of 0 on the primary clock becomes. */
  get zero(): Nanoseconds {
    return -Number(this.originNs ?? 0n);
  }

  get mixesUnrelatedClocks(): boolean {
    return this.takenAsIs.size > 1;
  }

  clock(id: number | undefined, { clocks: own, machine }: Scope): Clock {
    id ||= this.primaryId;
    if (!this.byMachine.has(machine)) this.byMachine.set(machine, new Map());
    const clocks = id >= FIRST_PRIVATE_ID && id <= LAST_PRIVATE_ID ? own : this.byMachine.get(machine)!;
    if (!clocks.has(id)) {
      this.budget.chargeObject();
      clocks.set(id, new Clock());
    }
    return clocks.get(id)!;
  }

  readSnapshot(snapshot: Message, scope: Scope): void {
    if (!this.hasSnapshot && !this.hasTimes) this.primaryId = snapshot.int(Snapshot.primary) || BOOT_TIME;
    this.hasSnapshot = true;
    const readings = snapshot.messages(Snapshot.clocks).map((entry) => {
      this.budget.chargeObject();
      const id = entry.int(SnapshotClock.id) || this.primaryId;
      const clock = this.clock(id, scope);
      clock.unitNs = entry.unsigned(SnapshotClock.unitNs) || 1n;
      const ns = (entry.unsigned(SnapshotClock.timestamp) ?? 0n) * clock.unitNs;
      clock.runningNs = entry.int(SnapshotClock.isIncremental) ? ns : undefined;
      return { id, clock, ns };
    });
    // The system's clocks have the lowest ids, and drift least from the primary one.
    readings.sort((a, b) => a.id - b.id);
    const anchor =
      readings.find(({ id }) => id === this.primaryId) ??
      readings.find(({ id, clock }) => clock.offsets.length > 0 && !scope.clocks.has(id)) ??
      readings[0];
    if (!anchor) return;
    const primaryNs = this.onPrimary(anchor);
    for (const { clock, ns } of readings) if (clock !== anchor.clock) clock.link(ns, primaryNs);
  }

  time(stamp: Stamp): Nanoseconds {
    const ns = this.onPrimary(stamp);
    return Number(ns - (this.originNs ??= ns));
  }

  private onPrimary({ clock, ns }: Stamp): bigint {
    if (clock.offsets.length === 0) this.takenAsIs.add(clock);
    return clock.onPrimary(ns);
  }
}
