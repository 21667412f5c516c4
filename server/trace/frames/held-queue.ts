/**
 * A queue that waits for a swap chain's image holds its work until vsync. A wait for that work's fence is then one for the
 * display, though its end moves with the GPU's load.
 */

import type { Nanoseconds, TimeRange } from '../../protocol/capture';
import type { GpuFrames } from './gpu-frames';
import { ABSORBING_UNSTEADINESS, pacingOf } from './pacing';
import { lengthOf, middleOf } from './spans';

/** The display's interval, if the GPU stands idle with work queued, and goes on with it on a beat. */
export function beatOfHeldQueue(gpu: GpuFrames, rows: number[]): Nanoseconds | undefined {
  const holds = new Map(
    rows.flatMap((row) => {
      const hold = row > 0 ? longestHoldIn(gpu, row) : undefined;
      return hold ? [[row, hold]] : [];
    }),
  );
  const pacing = 2 * holds.size > rows.length ? pacingOf(holds) : undefined;
  const isPaced =
    pacing && pacing.unsteadiness < ABSORBING_UNSTEADINESS && (pacing.isRound || pacing.isLocked);
  return isPaced ? pacing.periodNs : undefined;
}

function longestHoldIn(gpu: GpuFrames, row: number): TimeRange | undefined {
  const { busy, completions } = gpu.of(row);
  const gaps = busy.map(({ startNs }, at) => ({
    startNs: (busy[at - 1] ?? gpu.of(row - 1)).endNs,
    endNs: startNs,
  }));
  const [longest] = gaps.sort((a, b) => lengthOf(b) - lengthOf(a));
  return longest && completions.at(-1)!.submittedNs < middleOf(longest) ? longest : undefined;
}
