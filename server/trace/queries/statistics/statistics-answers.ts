import type {
  StatisticsQueries,
  StatisticsScope,
  TotalsPage,
  TotalsRequest,
  TotalsRow,
  ZoneProfile,
  ZoneProfileRequest,
} from '../../../protocol/statistics';
import { NONE, type Trace } from '../../model/trace';
import { shortName, Step } from '../table-rows';
import { columnsOf, filterRows, kindsOf, sortRows, zoneTotals } from './rows';
import { statisticsOf } from './statistics';
import { zoneCharts } from './zone-charts';

const LARGEST_PAGE = 1000;

export class StatisticsAnswers implements StatisticsQueries {
  private readonly adding = new Step<TotalsRow[]>();
  private readonly sorting = new Step<TotalsRow[]>();
  private readonly filtering = new Step<TotalsRow[]>();
  private wholeCapture?: Pick<TotalsPage, 'rows' | 'columns' | 'kinds'>;

  constructor(private readonly trace: Trace) {}

  totals({ scope, order, filter, offset, limit, siteId }: TotalsRequest): TotalsPage {
    const inScope = this.adding.result([scope], () => this.rowsIn(scope));
    const sorted = this.sorting.result([scope, order], () => sortRows(inScope, order));
    const matching = this.filtering.result([scope, order, filter], () =>
      filterRows(sorted, filter, this.trace),
    );
    const from = Math.max(offset, 0);
    return {
      columns: this.whole.columns,
      kinds: this.whole.kinds,
      zonesInScope: inScope.length,
      matching: matching.length,
      rows: matching.slice(from, from + Math.min(limit, LARGEST_PAGE)).map(withShortNames),
      indexOfSite: siteId === undefined ? NONE : matching.findIndex((row) => row.siteId === siteId),
    };
  }

  zoneProfile({ siteId, scope }: ZoneProfileRequest): ZoneProfile | null {
    const site = this.trace.sites[siteId];
    if (!site) return null;
    const { sections, range, frameSet } = statisticsOf(this.trace).within(scope);
    return { siteId, site, charts: zoneCharts(sections[siteId]!, range, frameSet) };
  }

  private get whole(): Pick<TotalsPage, 'rows' | 'columns' | 'kinds'> {
    if (this.wholeCapture) return this.wholeCapture;
    const rows = this.trace.totals ?? zoneTotals(this.trace, statisticsOf(this.trace));
    return (this.wholeCapture = { rows, columns: columnsOf(rows), kinds: kindsOf(rows) });
  }

  private rowsIn(scope: StatisticsScope): TotalsRow[] {
    const ofWhole = statisticsOf(this.trace);
    const statistics = ofWhole.within(scope);
    return statistics === ofWhole ? this.whole.rows : zoneTotals(this.trace, statistics);
  }
}

function withShortNames(row: TotalsRow): TotalsRow {
  const { name, sectionName } = row;
  return { ...row, name: shortName(name), ...(sectionName && { sectionName: shortName(sectionName) }) };
}
