import type {
  ComparisonPage,
  ComparisonRequest,
  ComparisonRow,
  ZoneComparison,
} from '../../../protocol/comparison';
import { Step } from '../table-rows';
import { filterZones, type FoundZone, type NameSearch, sortZones, withWaitsAfterWork } from './arrange';
import { compareMeasurements, compareMedians, type Comparison, spreadOn, tallyOf } from './comparison';
import { distributionsOf } from './distributions';
import { type Measurements, zoneKey } from './measurements';

const MOST_ROWS = 500;

/** A comparison as the panel shows it, a page at a time. */
export class ComparisonTable {
  private readonly comparison: Comparison;
  private readonly tally: ComparisonPage['tally'];
  private readonly frameRows: ComparisonRow[] = [];
  private readonly sorting = new Step<ZoneComparison[]>();
  private readonly filtering = new Step<FoundZone[]>();

  constructor(
    private readonly base: Measurements,
    private readonly next: Measurements,
    private readonly search: NameSearch,
  ) {
    const comparison = compareMeasurements(base, next);
    this.comparison = { ...comparison, zones: withWaitsAfterWork(comparison.zones) };
    this.tally = tallyOf(this.comparison);
    if (base.frames && next.frames) {
      const judgement = compareMedians(base.frames.time, next.frames.time);
      const distributions = distributionsOf(judgement, base.frames.time, next.frames.time);
      this.frameRows.push({ name: 'Frame time', basis: 'frame', ...judgement, distributions });
    }
  }

  page(request: ComparisonRequest): ComparisonPage {
    const { frameRows, tally } = this;
    const zones = this.arranged(request);
    const first = Math.max(0, request.first);
    const end = first + Math.min(request.count, MOST_ROWS);
    const [from, to] = [first, end].map((row) => Math.max(0, row - frameRows.length));
    const rows = [...frameRows.slice(first, end), ...zones.slice(from, to).map((zone) => this.rowOf(zone))];
    const { basis, frames } = this.comparison;
    return { basis, frames, tally, rowCount: frameRows.length + zones.length, first, rows };
  }

  private arranged({ order, filter }: ComparisonRequest): FoundZone[] {
    const sorted = this.sorting.result([order], () => sortZones(this.comparison.zones, order));
    return this.filtering.result([order, filter], () => filterZones(sorted, filter, this.search));
  }

  private rowOf(zone: FoundZone): ComparisonRow {
    const [base, next] = [this.base, this.next].map(({ zones }) =>
      spreadOn(zone.basis, zones.get(zoneKey(zone))),
    );
    return { ...zone, distributions: distributionsOf(zone, base, next) };
  }
}
