import type { TableBuilder } from '../../model/table';
import type { TraceBuilder } from '../../model/trace-builder';
import type { ChromeEvent } from './event';
import { membersOf } from './json-cursor';

const PAGE_BYTES = 2 ** 20;
const PLACES = { page: Uint32Array, start: Uint32Array };

/** A line `key: value` for each member of an object. Whatever follows the object is ignored. */
export function argumentLines(object: Buffer): string[] {
  return Array.from(membersOf(object), ([key, value]) => `${key}: ${value.replace(/[\r\n]\s*/g, ' ')}`);
}

/** Keeps `args` as the bytes that they were. Of millions of sections, only a few are ever asked for their text. */
export class ArgumentTexts {
  private readonly pages: Buffer[] = [];
  private page = Buffer.alloc(0);
  private used = 0;
  /** Row for row with the trace's details. A page counts from 1, so that 0 is a detail that is not ours. */
  private readonly places: TableBuilder<typeof PLACES>;

  constructor(
    private readonly event: ChromeEvent,
    private readonly builder: TraceBuilder,
  ) {
    this.places = builder.table(PLACES);
    builder.lazyText = textReader(this.pages, this.places);
  }

  /** The row of the trace's details for the current event. */
  detail(): number {
    const { event, places } = this;
    if (!event.hasArguments) return 0;
    const { argumentsStart: start, argumentsEnd: end } = event;
    if (this.used + end - start > this.page.length) this.addPage(end - start);

    const detail = this.builder.details.addRow();
    while (places.length <= detail) places.addRow();
    places.columns.page[detail] = this.pages.length;
    places.columns.start[detail] = this.used;
    // For a few dozen bytes, a loop is faster than `copy`.
    const { page } = this;
    const { bytes } = event.cursor;
    let { used } = this;
    for (let at = start; at < end; at++) page[used++] = bytes[at]!;
    this.used = used;
    return detail;
  }

  private addPage(atLeast: number): void {
    const size = Math.max(PAGE_BYTES, atLeast);
    this.builder.budget.charge(size);
    this.pages.push((this.page = Buffer.alloc(size)));
    this.used = 0;
  }
}

/** Stands apart so that the trace does not keep the whole reader alive. */
function textReader(pages: Buffer[], places: TableBuilder<typeof PLACES>): (detail: number) => string {
  return (detail) => {
    const { page, start } = places.columns;
    return page[detail] ? argumentLines(pages[page[detail] - 1]!.subarray(start[detail])).join('\n') : '';
  };
}
