/** When some processor's events are missing. An end does not name its slice, so pairing across such a time would be wrong. */

import type { Nanoseconds, TimeRange } from '../../../../protocol/capture';
import type { Budget } from '../../../model/limits';

export class Losses {
  /** Whether Perfetto's ring buffer has overwritten the start of the trace. */
  hasWrapped = false;
  private readonly overruns: TimeRange[] = [];
  private readonly lastTimes = new Map<number, Nanoseconds>();
  /** From when all processors have their events. Perfetto says so since version 44. */
  private statedStartNs?: Nanoseconds;
  /** The processors are read in turn. A wrapped trace begins in the middle of such a round. */
  private readonly firstRound = { cpu: 0, endNs: -Infinity };

  constructor(private readonly budget: Budget) {}

  /** Takes each bundle, in the order of the file. An empty one has a span that ends before it starts. */
  note(cpu: number, span: TimeRange, previousEndNs: Nanoseconds | undefined, followsOverrun: boolean): void {
    const { firstRound, lastTimes } = this;
    const lastNs = lastTimes.get(cpu);
    if (lastNs === undefined && previousEndNs !== undefined)
      this.statedStartNs = Math.max(this.statedStartNs ?? -Infinity, previousEndNs);
    firstRound.cpu = cpu >= firstRound.cpu ? cpu : Infinity;
    if (cpu === firstRound.cpu) firstRound.endNs = Math.max(firstRound.endNs, span.endNs);
    if (span.endNs < span.startNs) return;
    if (followsOverrun) {
      this.budget.chargeObject();
      this.overruns.push({ startNs: lastNs ?? -Infinity, endNs: span.startNs });
    }
    lastTimes.set(cpu, span.endNs);
  }

  /** In order, and apart. Events at their edges are sound. One that starts at -Infinity is the trace's own start. */
  gaps(): TimeRange[] {
    const endNs = this.statedStartNs ?? (this.hasWrapped ? this.firstRound.endNs : -Infinity);
    const gaps = [{ startNs: -Infinity, endNs }];
    for (const overrun of this.overruns.toSorted((a, b) => a.startNs - b.startNs || 0)) {
      const last = gaps.at(-1)!;
      if (overrun.startNs <= last.endNs) last.endNs = Math.max(last.endNs, overrun.endNs);
      else gaps.push({ ...overrun });
    }
    return gaps;
  }
}
