/** Async zones, by the id of their operation. Many operations share a track. */

import type { EventLog, LoggedTrack } from '../../model/event-log';
import { AsyncLog, type Owner } from '../../model/async-log';
import { NONE } from '../../model/trace';
import type { TraceBuilder } from '../../model/trace-builder';
import { type Event, UNNAMED } from './event';
import type { Tracks } from './tracks';

/** Chromium's timer queries, and the only GPU time that it records. */
const GPU_DEVICE_CATEGORY = 'disabled-by-default-gpu.device';

export class Operations {
  private readonly indexes = new Map<bigint | string, number>();
  /** A number for each name that a legacy operation has begun. */
  private readonly begun = new Map<string, number>();
  private readonly zones: AsyncLog;
  private readonly trackOf = new Map<number, LoggedTrack>();

  constructor(
    private readonly builder: TraceBuilder,
    log: EventLog,
    private readonly tracks: Tracks,
  ) {
    this.zones = new AsyncLog(log, builder);
  }

  /** An operation stays on the track of its first begin. */
  begin(id: bigint | string, event: Event, trackName = event.name ?? UNNAMED): void {
    const owner = this.ownerOf(id);
    if (!this.trackOf.has(owner.operation)) {
      const isGpu = event.categories().includes(GPU_DEVICE_CATEGORY);
      const track = this.tracks.ofOperations(event.pid(), isGpu ? 'GPU device' : trackName);
      if (isGpu) this.tracks.markAs('gpu', track);
      this.trackOf.set(owner.operation, track);
    }
    if (event.legacy) {
      const key = `${owner.operation} ${event.name}`;
      if (!this.begun.has(key)) {
        this.builder.budget.chargeObject(key);
        this.begun.set(key, this.begun.size);
      }
      owner.name = this.begun.get(key)!;
    }
    this.zones.begin(owner, event.time, event.label(), event.detail());
  }

  /** An end closes the innermost zone of its name, or the innermost of all if its operation has no such name. */
  end(id: bigint | string, event: Event): void {
    const owner = this.ownerOf(id);
    if (event.name !== undefined) owner.name = this.begun.get(`${owner.operation} ${event.name}`) ?? NONE;
    this.zones.end(owner, event.time, event.detail());
  }

  finish(): void {
    const strayCount = this.zones.finish(({ operation }) => this.trackOf.get(operation)!);
    this.builder.skip('ends of async zones that have no begin', strayCount);
  }

  private ownerOf(id: bigint | string): Owner {
    if (!this.indexes.has(id)) {
      this.builder.budget.chargeObject(String(id));
      this.indexes.set(id, this.indexes.size);
    }
    return { operation: this.indexes.get(id)!, process: NONE, name: NONE, category: NONE };
  }
}
