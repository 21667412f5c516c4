import { memoised } from '../../../../collections';
import type { Nanoseconds } from '../../../../protocol/capture';
import { median } from '../../../model/percentile';
import { NONE } from '../../../model/trace';
import type { Pairs } from './gpu-events';

/** A duration is usual within this many median deviations, this share of the median, and this time. */
const DEVIATIONS = 6;
const SHARE = 0.01;
const LEAST_NS = 1000;

/** How long each site's sections take. Where the order of events allows two pairings, this tells them apart. */
export class UsualDurations {
  private readonly bySite = new Map<number, { medianNs: Nanoseconds; toleranceNs: Nanoseconds }>();

  constructor(pairs: Pairs, isSample: (begin: number) => boolean = () => true) {
    const { site, length } = pairs.gpuEvents;
    const samples = new Map<number, number[]>();
    for (let row = 0; row < length; row++) {
      if (site[row] === NONE || !(pairs.durationOf(row) >= 0) || !isSample(row)) continue;
      memoised(samples, site[row]!, () => []).push(pairs.durationOf(row));
    }
    for (const [each, list] of samples) {
      const durations = Float64Array.from(list);
      const medianNs = median(durations);
      const deviationNs = median(durations.map((ns) => Math.abs(ns - medianNs)));
      this.bySite.set(each, {
        medianNs,
        toleranceNs: DEVIATIONS * deviationNs + SHARE * medianNs + LEAST_NS,
      });
    }
  }

  has(site: number): boolean {
    return this.bySite.has(site);
  }

  /**
   * How unusual a duration is: 0 within the tolerance, and then the logarithm of its distance. NaN if the site has no
   * samples.
   */
  deviation(site: number, ns: Nanoseconds): number {
    const usual = this.bySite.get(site);
    return usual ? Math.log(Math.max(1, Math.abs(ns - usual.medianNs) / usual.toleranceNs)) : NaN;
  }
}
