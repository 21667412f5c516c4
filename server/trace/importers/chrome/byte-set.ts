import type { Budget } from '../../model/limits';
import { TableBuilder } from '../../model/table';
import { NONE } from '../../model/trace';

const FNV_OFFSET = 0x811c9dc5 | 0;
const FNV_PRIME = 0x01000193;
const FIRST_SLOTS = 256;
const ENTRIES = { hash: Int32Array, start: Uint32Array, length: Uint32Array };

/** Numbers runs of bytes from 0, so that a text that comes a million times is decoded once. */
export class ByteSet {
  private readonly entries: TableBuilder<typeof ENTRIES>;
  /** Open addressing, never more than half full. */
  private slots = new Int32Array(FIRST_SLOTS).fill(NONE);
  private store = Buffer.alloc(0);
  private stored = 0;

  constructor(private readonly budget: Budget) {
    this.entries = new TableBuilder(ENTRIES, budget);
  }

  get size(): number {
    return this.entries.length;
  }

  /** NONE for bytes that were never added. */
  find(bytes: Buffer, start: number, end: number): number {
    return this.slots[this.slotOf(hashOf(bytes, start, end), bytes, start, end)]!;
  }

  add(bytes: Buffer, start: number, end: number): number {
    const hash = hashOf(bytes, start, end);
    const slot = this.slotOf(hash, bytes, start, end);
    if (this.slots[slot] !== NONE) return this.slots[slot]!;

    const id = this.entries.push({ hash, start: this.keep(bytes, start, end), length: end - start });
    this.slots[slot] = id;
    if (2 * this.size > this.slots.length) this.growSlots();
    return id;
  }

  /** The slot that has these bytes, or else the free one for them. */
  private slotOf(hash: number, bytes: Buffer, start: number, end: number): number {
    const { slots, store } = this;
    const entries = this.entries.columns;
    const mask = slots.length - 1;
    for (let slot = hash & mask; ; slot = (slot + 1) & mask) {
      const id = slots[slot]!;
      if (id === NONE) return slot;
      if (entries.hash[id] !== hash || entries.length[id] !== end - start) continue;
      let at = start;
      for (let own = entries.start[id]!; at < end && store[own] === bytes[at]; own++) at++;
      if (at === end) return slot;
    }
  }

  private keep(bytes: Buffer, start: number, end: number): number {
    const place = this.stored;
    this.stored += end - start;
    if (this.stored > this.store.length) {
      this.budget.charge(2 * this.stored - this.store.length);
      this.store = Buffer.concat([this.store], 2 * this.stored);
    }
    bytes.copy(this.store, place, start, end);
    return place;
  }

  private growSlots(): void {
    this.budget.charge(this.slots.byteLength);
    const slots = (this.slots = new Int32Array(2 * this.slots.length).fill(NONE));
    const mask = slots.length - 1;
    for (let id = 0; id < this.size; id++) {
      let slot = this.entries.columns.hash[id]! & mask;
      while (slots[slot] !== NONE) slot = (slot + 1) & mask;
      slots[slot] = id;
    }
  }
}

function hashOf(bytes: Buffer, start: number, end: number): number {
  let hash = FNV_OFFSET;
  for (let at = start; at < end; at++) hash = Math.imul(hash ^ bytes[at]!, FNV_PRIME);
  return hash;
}
