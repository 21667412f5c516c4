/** Async zones. Many operations share a track, so their begins and ends are paired here, by operation. */

import type { EventLog, LoggedTrack } from '../../model/event-log';
import { inOrderOf, type TableBuilder } from '../../model/table';
import { NONE } from '../../model/trace';
import type { TraceBuilder } from '../../model/trace-builder';
import { type Event, UNNAMED } from './event';
import type { Tracks } from './tracks';

/** An end has no label. */
const EDGES = { operation: Uint32Array, time: Float64Array, label: Int32Array, detail: Uint32Array };

/** Chromium's timer queries, and the only GPU time that it records. */
const GPU_DEVICE_CATEGORY = 'disabled-by-default-gpu.device';

export class Operations {
  private readonly indexes = new Map<bigint | string, number>();
  private readonly edges: TableBuilder<typeof EDGES>;
  private readonly trackOf = new Map<number, LoggedTrack>();

  constructor(
    private readonly builder: TraceBuilder,
    private readonly log: EventLog,
    private readonly tracks: Tracks,
  ) {
    this.edges = builder.table(EDGES);
  }

  /** An operation stays on the track of its first begin. */
  begin(id: bigint | string, event: Event, trackName = event.name ?? UNNAMED): void {
    const operation = this.indexOf(id);
    if (!this.trackOf.has(operation)) {
      const isGpu = event.categories().includes(GPU_DEVICE_CATEGORY);
      const track = this.tracks.ofOperations(event.pid(), isGpu ? 'GPU device' : trackName);
      if (isGpu) this.tracks.markAsGpu(track);
      this.trackOf.set(operation, track);
    }
    this.edges.push({ operation, time: event.time, label: event.label(), detail: event.detail() });
  }

  end(id: bigint | string, event: Event): void {
    this.edges.push({ operation: this.indexOf(id), time: event.time, label: NONE, detail: event.detail() });
  }

  finish(): void {
    const { operation, time, label, detail } = this.edges.finish();
    const order = inOrderOf(time);
    const ends = new Float64Array(time.length).fill(NaN);
    const strands = new Uint32Array(time.length);
    const open = Array.from(this.indexes, (): number[] => []);
    order.forEach((row, rank) => {
      const begins = open[operation[row]!]!;
      if (label[row] !== NONE) {
        strands[row] = begins.length > 0 ? strands[begins[0]!]! : rank;
        begins.push(row);
        return;
      }
      const begin = begins.pop();
      if (begin === undefined) {
        this.builder.skip('ends of async zones that have no begin');
        return;
      }
      ends[begin] = time[row]!;
      detail[begin] = this.log.joinDetails(detail[begin]!, detail[row]!);
    });
    for (const row of order)
      if (label[row] !== NONE)
        this.trackOf
          .get(operation[row]!)!
          .zoneInStrand(strands[row]!, label[row]!, time[row]!, ends[row]!, detail[row]);
  }

  private indexOf(id: bigint | string): number {
    if (!this.indexes.has(id)) {
      this.builder.budget.chargeObject(String(id));
      this.indexes.set(id, this.indexes.size);
    }
    return this.indexes.get(id)!;
  }
}
