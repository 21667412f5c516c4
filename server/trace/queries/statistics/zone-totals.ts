import type { TotalsRow } from '../../../protocol/statistics';
import type { Trace } from '../../model/trace';
import { launchedBySite } from '../gpu-work/launches';
import { selfTimeBySite } from './self-time';
import type { Statistics } from './statistics';

/** One row for each zone that has a trustworthy section in the scope of `statistics`. */
export function zoneTotals(trace: Trace, statistics: Statistics): TotalsRow[] {
  const selfTimes = selfTimeBySite(trace, statistics.range);
  const launched = launchedBySite(trace, statistics.range);
  return trace.sites.flatMap(({ name, kind, file, line }, siteId) => {
    const { count, totalNs, spread, longest, perFrame } = statistics.of(siteId);
    if (!spread) return [];
    const { medianNs, p95Ns, maxNs } = spread;
    const selfNs = selfTimes[siteId];
    const perFrameNs = perFrame?.perFrameNs;
    return {
      siteId,
      name,
      kind,
      file,
      line,
      count,
      totalNs,
      selfNs,
      medianNs,
      p95Ns,
      maxNs,
      perFrameNs,
      launchedGpuNs: launched?.[siteId] || undefined,
      longest,
    };
  });
}
