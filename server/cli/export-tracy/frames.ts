/** Tracy numbers its main set by position and an offset, and any other from 1. So the leading set becomes the main one. */

import type { Nanoseconds } from '../../protocol/capture';
import { leadingFrameSet } from '../../trace/frames/frame-sets';
import { NONE, type FrameSet, type Trace } from '../../trace/model/trace';
import type { Chunks, Output } from './output';
import type { Strings } from './strings';

/** With an offset, three entries stand before the first frame, and the first of them has the number `offset - 1`. */
const ON_DEMAND_ENTRIES = 3;
/** Without frames, the main set still has the two entries of start-up. */
const NO_FRAMES: FrameSet = {
  name: '',
  firstNumber: 0,
  frames: { start: new Float64Array(2), end: new Float64Array(2), partial: Uint8Array.of(1, 1), length: 2 },
};

interface Entries {
  /** The key of its name. */
  key: number;
  set: FrameSet;
  /** The row of the first entry. Entries before row 0 are made up. */
  firstRow: number;
}

export class FrameWriter {
  /** The frames that went by before the first, as in a capture made on demand. */
  readonly offset: number;
  private readonly sets: Entries[];

  constructor(
    private readonly trace: Trace,
    strings: Strings,
  ) {
    const main = leadingFrameSet(trace) ?? NO_FRAMES;
    const row = Math.max(0, main.frames.partial.indexOf(0));
    const number = Math.max(0, main.firstNumber + row);
    this.offset = Math.max(0, number - ON_DEMAND_ENTRIES + 1);
    this.sets = [
      { key: 0, set: main, firstRow: row - Math.min(number, ON_DEMAND_ENTRIES) },
      ...trace.frameSets
        .filter((set) => set !== main && set.frames.partial.includes(0))
        .map((set) => ({ key: strings.addLiteral(set.name), set, firstRow: 0 })),
    ];
  }

  *write(out: Output): Chunks {
    out.i64(this.sets.length);
    for (const { key, set, firstRow } of this.sets) {
      const { start, end, partial, length } = set.frames;
      const isContinuous = start.every((time, row) => row === 0 || time === end[row - 1]);
      const startOf = (row: number): Nanoseconds => {
        if (key === 0 && row === firstRow && partial[row] !== 0) return 0;
        if (row < 0) return Math.min(this.trace.startNs, start[0]!);
        return row < length ? start[row]! : end[length - 1]!;
      };
      // A continuous set's last entry lasts to the end of the capture, so a whole frame needs one after it.
      const count = length - firstRow + Number(isContinuous && partial[length - 1] === 0);

      out.i64(key);
      out.u8(Number(isContinuous));
      const time = out.chain();
      yield* out.list(count, (entry) => {
        const row = firstRow + entry;
        time(startOf(row));
        if (!isContinuous) time(row < 0 ? startOf(row + 1) : end[row]!);
        out.u32(NONE); // image
      });
    }
  }
}
