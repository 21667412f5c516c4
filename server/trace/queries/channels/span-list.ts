import type { Nanoseconds, TimeWindow } from '../../../protocol/capture';
import type { Activity, SpanRow } from '../../../protocol/channels';
import { NONE, type Thread } from '../../model/trace';
import { IntervalIndex } from '../timeline/interval-index';

const FIRST_CAPACITY = 8;

/** What one thread did, span after span. All are added before the first is sampled. */
export class SpanList {
  private length = 0;
  private start = new Float64Array(FIRST_CAPACITY);
  private end = new Float64Array(FIRST_CAPACITY);
  private activity = new Uint8Array(FIRST_CAPACITY);
  private other = new Int32Array(FIRST_CAPACITY);
  private index?: IntervalIndex;

  constructor(readonly thread: number) {}

  /** Leaves out what has no length or no time, and any part that the span before covers. */
  add(activity: Activity, startNs: Nanoseconds, endNs: Nanoseconds, otherThread = NONE): void {
    const from = Math.max(startNs, this.end[this.length - 1] ?? -Infinity);
    if (!(endNs > from)) return;
    if (this.length === this.start.length) this.grow();
    const span = this.length++;
    this.start[span] = from;
    this.end[span] = endNs;
    this.activity[span] = activity;
    this.other[span] = otherThread;
  }

  sample(window: TimeWindow, threads: Thread[]): SpanRow {
    const { start, end, length } = this;
    this.index ??= new IntervalIndex(
      { start, end },
      new Uint32Array(length).map((_, span) => span),
    );
    const { ids, counts } = this.index.sample(0, length, window);
    const others: SpanRow['others'] = {};
    ids.forEach((span, position) => {
      const other = threads[this.other[span]!];
      if (other) others[position] = other.name;
    });
    return {
      thread: threads[this.thread]?.name ?? '',
      start: Float64Array.from(ids, (span) => start[span]!),
      end: Float64Array.from(ids, (span) => end[span]!),
      activity: Uint8Array.from(ids, (span) => this.activity[span]!),
      count: new Uint32Array(counts),
      others,
    };
  }

  private grow(): void {
    const capacity = 2 * this.length;
    this.start = filled(new Float64Array(capacity), this.start);
    this.end = filled(new Float64Array(capacity), this.end);
    this.activity = filled(new Uint8Array(capacity), this.activity);
    this.other = filled(new Int32Array(capacity), this.other);
  }
}

function filled<Column extends { set(values: ArrayLike<number>): void }>(
  column: Column,
  values: ArrayLike<number>,
): Column {
  column.set(values);
  return column;
}
