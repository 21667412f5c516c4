import type { ZoneKind } from '../../../protocol/capture';
import {
  TOTALS_COLUMNS,
  type TotalsColumn,
  type TotalsFilter,
  type TotalsOrder,
  type TotalsRow,
} from '../../../protocol/statistics';
import type { Trace } from '../../model/trace';
import { launchedBySite } from '../gpu-work/launches';
import { holdsEachWord, matchedNames } from '../search/zone-names';
import { sortedBy } from '../table-rows';
import { selfTimeBySite } from './self-time';
import type { Statistics } from './statistics';

const KINDS: ZoneKind[] = ['gpu', 'cpu', 'async'];

export function kindsOf(rows: TotalsRow[]): ZoneKind[] {
  return KINDS.filter((kind) => rows.some((row) => row.kind === kind));
}

/** The columns that some row has a figure for. The kind is one only if it tells rows apart. */
export function columnsOf(rows: TotalsRow[]): TotalsColumn[] {
  return (Object.keys(TOTALS_COLUMNS) as TotalsColumn[]).filter((column) =>
    column === 'Kind'
      ? kindsOf(rows).length > 1
      : rows.some((row) => TOTALS_COLUMNS[column](row) !== undefined),
  );
}

export function sortRows(rows: TotalsRow[], { column, descending }: TotalsOrder): TotalsRow[] {
  return sortedBy(rows, TOTALS_COLUMNS[column], descending);
}

export function filterRows(rows: TotalsRow[], { text, kind }: TotalsFilter, trace: Trace): TotalsRow[] {
  const ofKind = kind ? rows.filter((row) => row.kind === kind) : rows;
  if (text.trim() === '') return ofKind;
  const test = holdsEachWord(text);
  if (trace.totals) return ofKind.filter(({ name }) => test(name.toLowerCase()));
  const matched = matchedNames(trace, test);
  return ofKind.flatMap((row) => {
    const name = matched[row.siteId!];
    if (name === undefined) return [];
    return name === row.name ? row : { ...row, sectionName: name };
  });
}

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
