/** Pairs ATrace's begins and ends on each thread. */

import type { Nanoseconds, TimeRange } from '../../../../protocol/capture';
import type { TableBuilder } from '../../../model/table';
import type { TraceBuilder } from '../../../model/trace-builder';
import type { ThreadId } from '../descriptors';
import type { Markers } from './markers';

/** `name` is an index into the thread's names. An open slice has no end, and one that a loss cut ends before it starts. */
const SLICES = { start: Float64Array, end: Float64Array, name: Uint32Array };
const CUT = -Infinity;
const AROUND_LOSS = 'begins and ends of slices from a time in which events were lost';

export interface Slice extends TimeRange {
  name: string;
}

export class SlicedThread {
  /** The ends that closed nothing. */
  readonly strayEnds: Nanoseconds[] = [];
  readonly names: string[] = [];
  private readonly slices: TableBuilder<typeof SLICES>;
  private readonly nameIndexes = new Map<string, number>();
  private readonly open: number[] = [];
  /** After a loss, nobody knows how many slices are open. */
  private hasLostEvents = false;

  constructor(
    readonly id: ThreadId,
    private readonly builder: TraceBuilder,
  ) {
    this.slices = builder.table(SLICES);
  }

  get isInSlice(): boolean {
    return this.open.length > 0;
  }

  begin(name: string, time: Nanoseconds): void {
    if (!this.nameIndexes.has(name)) {
      this.builder.budget.chargeObject();
      this.nameIndexes.set(name, this.names.push(name) - 1);
    }
    this.builder.budget.check('depth', this.open.length + 1);
    this.open.push(this.slices.push({ start: time, end: NaN, name: this.nameIndexes.get(name)! }));
  }

  end(time: Nanoseconds): void {
    const row = this.open.pop();
    if (row !== undefined) this.slices.columns.end[row] = time;
    else if (this.hasLostEvents) this.builder.skip(AROUND_LOSS);
    else {
      this.builder.budget.charge(Float64Array.BYTES_PER_ELEMENT);
      this.strayEnds.push(time);
    }
  }

  cut(): void {
    this.builder.skip(AROUND_LOSS, this.open.length);
    for (const row of this.open.splice(0)) this.slices.columns.end[row] = CUT;
    this.hasLostEvents = true;
  }

  /** In order of start. Those that never ended are among them. */
  forEach(visit: (name: number, start: Nanoseconds, end: Nanoseconds) => void): void {
    const { start, end, name, length } = this.slices.finish();
    for (let row = 0; row < length; row++) if (end[row] !== CUT) visit(name[row]!, start[row]!, end[row]!);
  }

  /** The whole slices whose names match, in order of start. */
  named(pattern: RegExp): Slice[] {
    const matches = this.names.map((name) => pattern.test(name));
    if (!matches.includes(true)) return [];
    const { start, end, name, length } = this.slices.finish();
    const found: Slice[] = [];
    for (let row = 0; row < length; row++) {
      if (!matches[name[row]!] || !(end[row]! >= start[row]!)) continue;
      this.builder.budget.chargeObject();
      found.push({ name: this.names[name[row]!]!, startNs: start[row]!, endNs: end[row]! });
    }
    return found;
  }
}

/** In order of their first slices. */
export function sliceThreads(markers: Markers, gaps: TimeRange[], builder: TraceBuilder): SlicedThread[] {
  const threads: SlicedThread[] = [];
  const byTid = new Map<number, { thread: SlicedThread; gapsPassed: number }>();
  // The first gap lies before the trace, and cuts nothing.
  let gapsPassed = 0;
  markers.forEach((marker, time, tid) => {
    if (marker.type !== 'begin' && marker.type !== 'end') return;
    while (time > (gaps[gapsPassed + 1]?.startNs ?? Infinity)) gapsPassed++;
    if (time < gaps[gapsPassed]!.endNs) {
      builder.skip(AROUND_LOSS);
      return;
    }

    const { pid } = marker;
    let known = byTid.get(tid);
    // The system gives the id of a thread that has gone to another.
    const isReused = marker.type === 'begin' && known?.thread.id.pid !== pid && !known?.thread.isInSlice;
    if (!known || isReused) {
      builder.budget.chargeObject();
      byTid.set(tid, (known = { thread: new SlicedThread({ pid, tid }, builder), gapsPassed: 0 }));
      threads.push(known.thread);
    }
    if (known.gapsPassed < gapsPassed) known.thread.cut();
    known.gapsPassed = gapsPassed;
    if (marker.type === 'begin') known.thread.begin(marker.name, time);
    else known.thread.end(time);
  });
  for (const known of byTid.values()) if (known.gapsPassed < gaps.length - 1) known.thread.cut();
  return threads;
}
