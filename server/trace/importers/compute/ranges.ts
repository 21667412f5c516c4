/** The ranges with which a program annotates itself: NVTX, ROCTX and debug markers. */

import { groupBy } from '../../../collections';
import type { Nanoseconds } from '../../../protocol/capture';
import type { EventLog, LoggedTrack } from '../../model/event-log';
import { inOrderOf } from '../../model/table';
import type { TraceBuilder } from '../../model/trace-builder';

/** PyTorch's `emit_nvtx` puts these behind an operator's name. */
const PYTORCH_FIELD = /, (?=(?:seq|stashed seq|op_id|sizes|input_op_ids) = )/;

export interface Range {
  text: string;
  start: Nanoseconds;
  /** NaN if it never ended. */
  end: Nanoseconds;
  color?: number;
  /** Lines for its section's text. */
  note?: string;
}

interface Span {
  label: number;
  start: Nanoseconds;
  end: Nanoseconds;
}

interface FreeRange extends Span {
  detail: number;
  thread: LoggedTrack;
}

export class Ranges {
  private readonly free: FreeRange[] = [];
  /** The labels of which some range does not nest in its thread. */
  private readonly unnested = new Set<number>();

  constructor(
    private readonly log: EventLog,
    private readonly builder: TraceBuilder,
  ) {}

  /** One that was pushed and popped. */
  addNested(track: LoggedTrack, range: Range): void {
    const { label, detail } = this.describe(range);
    track.zone(label, range.start, range.end, detail);
  }

  /** One that was started and stopped, and so may overlap others or end on another thread. */
  addFree(thread: LoggedTrack, range: Range, endsElsewhere = false): void {
    const { label, detail } = this.describe(range);
    this.builder.budget.chargeObject();
    this.free.push({ label, detail, thread, start: range.start, end: range.end });
    if (endsElsewhere) this.unnested.add(label);
  }

  /** Free ranges join their thread, and so hold its calls, if all of their name nest there. The others are async. */
  finish(asyncTrackOf: (thread: LoggedTrack) => LoggedTrack): void {
    const rangesOf = groupBy(this.free, ({ thread }) => [thread]);
    for (const thread of new Set(this.free.map(({ thread }) => thread)))
      this.findUnnested(thread, rangesOf(thread));
    for (const { thread, label, start, end, detail } of this.free)
      (this.unnested.has(label) ? asyncTrackOf(thread) : thread).zone(label, start, end, detail);
  }

  private describe({ text, color, note = '' }: Range): { label: number; detail: number } {
    const [name = '', ...fields] = text.split(PYTORCH_FIELD);
    const lines = fields.length === 0 ? note : [...fields, note].join('\n').trimEnd();
    const { builder } = this;
    return {
      label: this.log.label({ name: name || '(unnamed)', color }),
      detail: lines ? builder.details.push({ name: 0, text: builder.addString(lines), color: 0 }) : 0,
    };
  }

  private findUnnested(thread: LoggedTrack, ranges: Span[]): void {
    const { label, start, end, length } = thread.events.finish();
    const sorted = ranges.filter((range) => range.end >= range.start).sort(outerFirst);
    const rows = inOrderOf(start);
    const open: Span[] = [];
    const enter = (span: Span): void => {
      for (let top = open.at(-1); top && top.end < span.end; top = open.at(-1)) {
        if (top.end > span.start && top.start < span.start) this.unnested.add(top.label).add(span.label);
        open.pop();
      }
      open.push(span);
    };
    let next = 0;
    for (let at = 0; at < length; at++) {
      const row = rows[at]!;
      for (; next < sorted.length && sorted[next]!.start <= start[row]!; next++) enter(sorted[next]!);
      if (end[row]! >= start[row]!) enter({ label: label[row]!, start: start[row]!, end: end[row]! });
    }
    sorted.slice(next).forEach(enter);
  }
}

const outerFirst = (a: Span, b: Span): number => a.start - b.start || b.end - a.end;
