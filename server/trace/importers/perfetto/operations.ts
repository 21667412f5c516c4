/** Async zones. Many operations share a track, so their begins and ends are paired here, by operation. */

import type { Nanoseconds } from '../../../protocol/capture';
import type { LoggedTrack } from '../../model/event-log';
import { inOrderOf, type TableBuilder } from '../../model/table';
import { NONE } from '../../model/trace';
import type { TraceBuilder } from '../../model/trace-builder';

/** An end has no label. */
const EDGES = { operation: Uint32Array, time: Float64Array, label: Int32Array, detail: Uint32Array };

export class Operations {
  private readonly indexes = new Map<bigint | string, number>();
  private readonly edges: TableBuilder<typeof EDGES>;
  private readonly tracks = new Map<number, LoggedTrack>();

  constructor(private readonly builder: TraceBuilder) {
    this.edges = builder.table(EDGES);
  }

  /** An operation stays on the track of its first begin, which is returned. */
  begin(
    id: bigint | string,
    track: () => LoggedTrack,
    label: number,
    time: Nanoseconds,
    detail: number,
  ): LoggedTrack {
    const operation = this.indexOf(id);
    if (!this.tracks.has(operation)) this.tracks.set(operation, track());
    this.edges.push({ operation, time, label, detail });
    return this.tracks.get(operation)!;
  }

  end(id: bigint | string, time: Nanoseconds): LoggedTrack | undefined {
    const operation = this.indexOf(id);
    this.edges.push({ operation, time, label: NONE, detail: 0 });
    return this.tracks.get(operation);
  }

  finish(): void {
    const { operation, time, label, detail } = this.edges.finish();
    const ends = new Float64Array(time.length).fill(NaN);
    const open = Array.from(this.indexes, (): number[] => []);
    for (const row of inOrderOf(time)) {
      const begins = open[operation[row]!]!;
      if (label[row] !== NONE) begins.push(row);
      else if (begins.length > 0) ends[begins.pop()!] = time[row]!;
      else this.builder.skip('ends of async zones that have no begin');
    }
    label.forEach((each, row) => {
      if (each !== NONE) this.tracks.get(operation[row]!)!.zone(each, time[row]!, ends[row]!, detail[row]);
    });
  }

  private indexOf(id: bigint | string): number {
    if (!this.indexes.has(id)) {
      this.builder.budget.chargeObject(String(id));
      this.indexes.set(id, this.indexes.size);
    }
    return this.indexes.get(id)!;
  }
}
