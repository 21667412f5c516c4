/** Events on their way from the thread that reads them to the one that records them. */

import type { ChromeEvent } from './event';
import type { ExactTime } from './exact-time';

/** Its arrays share one buffer. */
export interface Batch {
  /** The part of the file in which the events lie. */
  bytes: Uint8Array<ArrayBuffer>;
  /** Of the words that no earlier batch had. */
  texts: string[];
  fields: Int32Array<ArrayBuffer>;
  times: Float64Array<ArrayBuffer>;
}

/** An event takes one row of each array, and a second for its rare fields. */
const FIELDS_PER_ROW = 10;
const TIMES_PER_ROW = 4;
const FIRST_ROWS = 1024;

const Flag = { hasRareFields: 1, bindsToEnclosing: 2 } as const;
const RareFlag = { idIsLocal: 1, flowsIn: 2, flowsOut: 4, hasCallStack: 8, isCorrelated: 16 } as const;

/** Buffers go back and forth between the threads, because new ones would keep the garbage collector busy. */
export const reusedOrNew = (spare: ArrayBuffer | undefined, bytes: number): ArrayBuffer =>
  spare && spare.byteLength >= bytes ? spare : new ArrayBuffer(2 * bytes);

export class BatchWriter {
  private fields = new Int32Array(FIRST_ROWS * FIELDS_PER_ROW);
  private times = new Float64Array(FIRST_ROWS * TIMES_PER_ROW);
  private rows = 0;
  private textsSent = 0;
  /** The bytes in which the events lie, and where each goes in the batch. A recovered event has its own. */
  private readonly parts = new Map<Buffer, number>();
  private partsLength = 0;
  private lastPart?: Buffer;
  private offset = 0;

  constructor(private readonly event: ChromeEvent) {}

  /** Takes the current event. */
  add(): void {
    const { event } = this;
    if (event.bytes !== this.lastPart) this.enter(event.bytes);
    let at = this.addRow(event.time, event.duration);
    const { fields, offset } = this;
    fields[at++] = event.phaseWord;
    fields[at++] = event.name;
    fields[at++] = event.category;
    fields[at++] = event.pid;
    fields[at++] = event.tid;
    fields[at++] = offset + event.args.start;
    fields[at++] = offset + event.args.end;
    fields[at++] = offset + event.id.start;
    fields[at++] = offset + event.id.end;
    fields[at] =
      (event.hasRareFields ? Flag.hasRareFields : 0) | (event.bindsToEnclosing ? Flag.bindsToEnclosing : 0);
    if (event.hasRareFields) this.addRareFields();
  }

  /** Must be called before the event's bytes change. */
  take(spare?: ArrayBuffer): Batch {
    const { event, rows } = this;
    const texts = event.texts.slice(this.textsSent);
    this.textsSent = event.texts.length;
    this.rows = 0;
    const times = this.times.subarray(0, rows * TIMES_PER_ROW);
    const fields = this.fields.subarray(0, rows * FIELDS_PER_ROW);
    const buffer = reusedOrNew(spare, times.byteLength + fields.byteLength + this.partsLength);
    const batch = {
      texts,
      times: new Float64Array(buffer, 0, times.length),
      fields: new Int32Array(buffer, times.byteLength, fields.length),
      bytes: new Uint8Array(buffer, times.byteLength + fields.byteLength, this.partsLength),
    };
    batch.times.set(times);
    batch.fields.set(fields);
    for (const [part, offset] of this.parts) batch.bytes.set(part, offset);
    this.parts.clear();
    this.partsLength = 0;
    this.lastPart = undefined;
    return batch;
  }

  private enter(part: Buffer): void {
    if (!this.parts.has(part)) {
      this.parts.set(part, this.partsLength);
      this.partsLength += part.length;
    }
    this.lastPart = part;
    this.offset = this.parts.get(part)!;
  }

  private addRareFields(): void {
    const { event } = this;
    let at = this.addRow(event.exactStart, event.exactEnd);
    const { fields } = this;
    fields[at++] = event.scope;
    fields[at++] = event.file;
    fields[at++] = event.line;
    fields[at++] = event.function;
    fields[at++] = event.location;
    fields[at++] = event.pythonStack;
    fields[at++] = event.excluded;
    fields[at++] = this.offset + event.bindId.start;
    fields[at++] = this.offset + event.bindId.end;
    fields[at] =
      (event.idIsLocal ? RareFlag.idIsLocal : 0) |
      (event.isCorrelated ? RareFlag.isCorrelated : 0) |
      (event.flowsIn ? RareFlag.flowsIn : 0) |
      (event.flowsOut ? RareFlag.flowsOut : 0) |
      (event.hasCallStack ? RareFlag.hasCallStack : 0);
  }

  /** Returns where its fields go. */
  private addRow(first: ExactTime, second: ExactTime): number {
    if (this.rows * TIMES_PER_ROW === this.times.length) this.grow();
    const { times } = this;
    let at = this.rows * TIMES_PER_ROW;
    times[at++] = first.seconds;
    times[at++] = first.nanoseconds;
    times[at++] = second.seconds;
    times[at] = second.nanoseconds;
    return this.rows++ * FIELDS_PER_ROW;
  }

  private grow(): void {
    const { fields, times } = this;
    (this.fields = new Int32Array(2 * fields.length)).set(fields);
    (this.times = new Float64Array(2 * times.length)).set(times);
  }
}

/** Makes each event of the batch the current one in turn. */
export function replay({ bytes, texts, fields, times }: Batch, event: ChromeEvent, visit: () => void): void {
  event.lieIn(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
  for (const text of texts) event.texts.push(text);
  for (let row = 0; row * FIELDS_PER_ROW < fields.length; row++) {
    readTimes(times, row, event.time, event.duration);
    let at = row * FIELDS_PER_ROW;
    event.phaseWord = fields[at++]!;
    event.name = fields[at++]!;
    event.category = fields[at++]!;
    event.pid = fields[at++]!;
    event.tid = fields[at++]!;
    event.args.set(fields[at++]!, fields[at++]!);
    event.id.set(fields[at++]!, fields[at++]!);
    event.bindsToEnclosing = (fields[at]! & Flag.bindsToEnclosing) !== 0;
    if (fields[at]! & Flag.hasRareFields) readRareFields(fields, times, ++row, event);
    else if (event.hasRareFields) event.clearRareFields();
    visit();
  }
}

function readRareFields(fields: Int32Array, times: Float64Array, row: number, event: ChromeEvent): void {
  readTimes(times, row, event.exactStart, event.exactEnd);
  let at = row * FIELDS_PER_ROW;
  event.hasRareFields = true;
  event.scope = fields[at++]!;
  event.file = fields[at++]!;
  event.line = fields[at++]!;
  event.function = fields[at++]!;
  event.location = fields[at++]!;
  event.pythonStack = fields[at++]!;
  event.excluded = fields[at++]!;
  event.bindId.set(fields[at++]!, fields[at++]!);
  const flags = fields[at]!;
  event.idIsLocal = (flags & RareFlag.idIsLocal) !== 0;
  event.isCorrelated = (flags & RareFlag.isCorrelated) !== 0;
  event.flowsIn = (flags & RareFlag.flowsIn) !== 0;
  event.flowsOut = (flags & RareFlag.flowsOut) !== 0;
  event.hasCallStack = (flags & RareFlag.hasCallStack) !== 0;
}

function readTimes(times: Float64Array, row: number, first: ExactTime, second: ExactTime): void {
  let at = row * TIMES_PER_ROW;
  first.seconds = times[at++]!;
  first.nanoseconds = times[at++]!;
  second.seconds = times[at++]!;
  second.nanoseconds = times[at]!;
}
