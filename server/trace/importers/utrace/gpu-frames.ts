import type { Nanoseconds } from '../../../protocol/capture';
import type { TableBuilder } from '../../model/table';
import { FRAMES } from '../../model/trace';
import type { TraceBuilder } from '../../model/trace-builder';

const MOST_MISSING_IN_A_ROW = 100;

/** Frames under the engine's own numbers. */
export class GpuFrames {
  private readonly frames: TableBuilder<typeof FRAMES>;
  private firstNumber?: number;
  private lastStart: Nanoseconds = 0;

  constructor(private readonly builder: TraceBuilder) {
    this.frames = builder.table(FRAMES);
  }

  add(number: number, start: Nanoseconds, end: Nanoseconds): void {
    if (!(start >= this.lastStart && end >= start)) return;
    this.firstNumber ??= number;
    // A set is numbered by row, so a frame that the trace lacks needs an empty one.
    const missing = number - this.firstNumber - this.frames.length;
    if (missing <= MOST_MISSING_IN_A_ROW)
      for (let frame = 0; frame < missing; frame++) this.frames.push({ start, end: start, partial: 1 });
    this.frames.push({ start, end, partial: 0 });
    this.lastStart = start;
  }

  finish(name: string): void {
    const { firstNumber } = this;
    if (firstNumber !== undefined)
      this.builder.frameSets.push({ name, firstNumber, frames: this.frames.finish() });
  }
}
