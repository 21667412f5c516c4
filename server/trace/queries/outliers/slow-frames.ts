/** Which frames are slow. Each is judged by its neighbours, so a heavy scene is not a row of outliers. */

import type { Nanoseconds } from '../../../protocol/capture';
import type { FrameSet } from '../../model/trace';
import { median } from '../percentile';

const NEIGHBOURHOOD = 19;
const LEAST_EXCESS_SHARE = 0.2;
/** The least excess is half a typical frame, within these bounds: at 240 Hz, 4 ms is a whole frame. */
const LEAST_EXCESS = { share: 0.5, fromNs: 1e6, toNs: 4e6 };
/** In median deviations of the neighbours, so that the jitter of an unsteady program is not reported. */
const LEAST_DEVIATIONS = 4;
const TYPICAL_FRAME_COUNT = 7;

export interface SlowFrame {
  row: number;
  typicalNs: Nanoseconds;
  /** The neighbours that are closest to `typicalNs`, the closest first. */
  typicalRows: number[];
}

export function slowFrames({ frames }: FrameSet): SlowFrame[] {
  const rows = Uint32Array.from(frames.partial.keys()).filter((row) => frames.partial[row] === 0);
  const durationOf = (row: number): Nanoseconds => frames.end[row]! - frames.start[row]!;
  const durations = Float64Array.from(rows, durationOf);
  const slow: SlowFrame[] = [];
  let isStartingUp = true;
  for (const [index, row] of rows.entries()) {
    const from = Math.max(0, Math.min(index - Math.floor(NEIGHBOURHOOD / 2), rows.length - NEIGHBOURHOOD));
    const around = durations.slice(from, from + NEIGHBOURHOOD);
    const typicalNs = median(around);
    if (!standsOut(durationOf(row), typicalNs, around)) isStartingUp = false;
    else if (!isStartingUp) {
      const distanceOf = (other: number): Nanoseconds => Math.abs(durationOf(other) - typicalNs);
      const typicalRows = [...rows.subarray(from, from + NEIGHBOURHOOD)]
        .filter((other) => !standsOut(durationOf(other), typicalNs, around))
        .sort((a, b) => distanceOf(a) - distanceOf(b) || Math.abs(a - row) - Math.abs(b - row))
        .slice(0, TYPICAL_FRAME_COUNT);
      slow.push({ row, typicalNs, typicalRows });
    }
  }
  return slow;
}

function standsOut(durationNs: Nanoseconds, typicalNs: Nanoseconds, around: Float64Array): boolean {
  const { share, fromNs, toNs } = LEAST_EXCESS;
  const excessNs = durationNs - typicalNs;
  return (
    typicalNs > 0 &&
    excessNs > LEAST_EXCESS_SHARE * typicalNs &&
    excessNs > Math.min(Math.max(share * typicalNs, fromNs), toNs) &&
    excessNs > LEAST_DEVIATIONS * median(around.map((each) => Math.abs(each - typicalNs)))
  );
}
