import type { Nanoseconds } from '../../../protocol/capture';
import { rankOf, valuesAtRanks } from '../../model/percentile';

/** As many counters as stay in a processor's cache. */
const MOST_COUNTERS = 2 ** 16;

/**
 * Gathers durations for their percentiles, set after set. Where there are millions, most are a few whole
 * nanoseconds long, so those are only counted.
 */
export class Durations {
  private readonly counters: Uint32Array;
  /** Those shorter than this are counted. */
  private limitNs = 0;
  /** Pages that are never written take no memory. */
  private readonly others: Float64Array;
  private otherCount = 0;
  private hasFractions = false;

  constructor(mostDurations: number) {
    this.counters = new Uint32Array(Math.min(mostDurations, MOST_COUNTERS));
    this.others = new Float64Array(mostDurations);
  }

  /** Starts a set of at most this many. It uses no more counters than that, so that a small set stays cheap. */
  begin(mostDurations: number): void {
    this.counters.fill(0, 0, this.limitNs);
    this.limitNs = Math.min(mostDurations, MOST_COUNTERS);
    this.otherCount = 0;
    this.hasFractions = false;
  }

  add(ns: Nanoseconds): void {
    if (ns < this.limitNs) {
      const wholeNs = ns | 0;
      if (wholeNs === ns) {
        this.counters[wholeNs]!++;
        return;
      }
      this.hasFractions = true;
    }
    this.others[this.otherCount++] = ns;
  }

  /** As `percentiles` gives them. */
  percentiles<const Percents extends number[]>(percents: Percents): { [Index in keyof Percents]: number } {
    if (this.hasFractions) this.stopCounting();
    const { counters, limitNs, otherCount } = this;
    let counted = 0;
    for (let ns = 0; ns < limitNs; ns++) counted += counters[ns]!;
    const ranks = percents.map((percent) => rankOf(percent, counted + otherCount));
    const short = ranks.filter((rank) => rank < counted).map((rank) => this.countedAt(rank));
    const otherRanks = ranks.slice(short.length).map((rank) => rank - counted);
    const long = valuesAtRanks(this.others.subarray(0, otherCount), otherRanks);
    return [...short, ...long] as { [Index in keyof Percents]: number };
  }

  private countedAt(rank: number): Nanoseconds {
    let ns = 0;
    for (let passed = this.counters[0]!; passed <= rank; passed += this.counters[ns]!) ns++;
    return ns;
  }

  /** For when the counted ones are not all shorter than the others. */
  private stopCounting(): void {
    for (let ns = 0; ns < this.limitNs; ns++) {
      this.others.fill(ns, this.otherCount, (this.otherCount += this.counters[ns]!));
      this.counters[ns] = 0;
    }
  }
}
