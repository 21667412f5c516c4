import type { Nanoseconds } from '../../../protocol/capture';
import { Ticks } from './clock';

/** A counter's whole range is longer than this, even at 30 bits. Timestamps come out of order by far less. */
const SHORTEST_RANGE_NS = 1e9;
/** How far from the expected time a counter may come out, and still be taken to have wrapped. */
const WRAP_TOLERANCE_NS = 2e9;
const ZERO = new Ticks();

/** Turns one context's ticks into the CPU's time. */
export class GpuClock {
  private origin!: Ticks;
  /** A moment on both clocks. Ticks count from the origin, and do not wrap. */
  private anchor!: { ticks: number; ns: Nanoseconds };
  private lastTicks = 0;
  private lastNs: Nanoseconds = 0;
  /** The counter's range in ticks, once it has been seen to wrap. */
  private range = 0;
  /** The CPU's nanoseconds in one of the GPU's. */
  private rate = 1;

  constructor(
    private readonly period: number,
    ticks: Ticks,
    ns: Nanoseconds,
  ) {
    this.synchronise(ticks, ns);
  }

  synchronise(ticks: Ticks, ns: Nanoseconds): void {
    this.origin = ticks;
    this.anchor = { ticks: 0, ns };
    this.lastTicks = 0;
    this.lastNs = ns;
  }

  /** @param elapsedNs On the CPU, since the last calibration. */
  calibrate(reading: Ticks, ns: Nanoseconds, elapsedNs: Nanoseconds): void {
    const ticks = this.unwrap(reading, ns);
    const rate = elapsedNs / ((ticks - this.anchor.ticks) * this.period);
    if (rate > 0 && rate < Infinity) this.rate = rate;
    this.anchor = { ticks, ns };
  }

  /** @param nowNs About when the timestamp was read back. */
  toNs(reading: Ticks, nowNs: Nanoseconds): Nanoseconds {
    const { anchor } = this;
    return anchor.ns + Math.round((this.unwrap(reading, nowNs) - anchor.ticks) * this.period * this.rate);
  }

  /** The CPU's clock says how far the counter has run, so late timestamps and long pauses do no harm. */
  private unwrap(reading: Ticks, nowNs: Nanoseconds): number {
    const { lastTicks, period } = this;
    let ticks = reading.since(this.origin);
    const expected = lastTicks + Math.max(0, nowNs - this.lastNs) / period;
    if (this.range === 0 && (lastTicks - ticks) * period > SHORTEST_RANGE_NS / 2) {
      const range = 2 ** Math.ceil(Math.log2(this.origin.since(ZERO) + lastTicks + 1));
      const hasWrapped =
        lastTicks - ticks > range / 2 && (ticks + range - expected) * period < WRAP_TOLERANCE_NS;
      if (hasWrapped && reading.since(ZERO) >= 0) this.range = range;
    }
    if (this.range > 0) ticks += this.range * Math.round((expected - ticks) / this.range);
    this.lastTicks = ticks;
    this.lastNs = Math.max(this.lastNs, nowNs);
    return ticks;
  }
}
