/** Rows that a spreadsheet has added. A timer may be called Total too, so a row's figures decide, and not its name. */

import type { ZoneTotal } from '../../../protocol/capture';

export const SUMMARY_ROWS = 'summary rows';

const SUMMARY_TITLE =
  /^\W*((grand\s*|sub-?)?totals?|sum|average|avg|mean|median|min(imum)?|max(imum)?)?\W*$/i;
/** A spreadsheet saves a number as it shows it. */
const TITLED_TOLERANCE = 1e-3;
const UNTITLED_TOLERANCE = 1e-6;

/** An empty name counts too, since a sum need have no title. */
export const isSummaryTitle = (name: string): boolean =>
  SUMMARY_TITLE.test(name) && (/\w/.test(name) || name.trim() === '');

const figuresOf = ({ count, totalNs, selfNs }: ZoneTotal): number[] => [count, totalNs, selfNs ?? NaN];

/** For each figure of some rows: what a spreadsheet's functions give. */
class Tally {
  rows = 0;
  readonly sums = [0, 0, 0];
  private readonly least = [Infinity, Infinity, Infinity];
  private readonly most = [0, 0, 0];

  add(row: ZoneTotal): void {
    this.rows++;
    figuresOf(row).forEach((value, at) => {
      if (Number.isNaN(value)) return;
      this.sums[at]! += value;
      this.least[at] = Math.min(this.least[at]!, value);
      this.most[at] = Math.max(this.most[at]!, value);
    });
  }

  /** What a row with this title would hold. A mean of counts is left open, since 20.333 reads as thousands. */
  figuresFor(title: string): number[] {
    if (/av|mean/i.test(title)) return [NaN, ...this.sums.slice(1).map((sum) => sum / this.rows)];
    return /min/i.test(title) ? this.least : /max/i.test(title) ? this.most : this.sums;
  }
}

/** `unproven` counts the rows left out whose figures do not add up, as when timers were deleted above them. */
export function withoutSummaries(rows: ZoneTotal[]): { timers: ZoneTotal[]; unproven: number } {
  const [untitled, above] = [new Tally(), new Tally()];
  for (const row of rows) if (!isSummaryTitle(row.name)) untitled.add(row);
  /** The timers since the last summary, for a subtotal. */
  let group = new Tally();
  let unproven = 0;

  function isSummary(row: ZoneTotal, isLast: boolean): boolean {
    if (!isSummaryTitle(row.name)) {
      // In any language: half of all is the sum of the rest.
      const half = untitled.sums.map((sum) => sum / 2);
      return untitled.rows > 2 && row.count > 0 && agrees(row, half, UNTITLED_TOLERANCE);
    }
    const sumsUp = (tally: Tally): boolean =>
      tally.rows > 0 && agrees(row, tally.figuresFor(row.name), TITLED_TOLERANCE);
    if ([group, above, untitled].some(sumsUp)) return true;
    // No timer both runs more often and takes longer than all others together.
    const isStale =
      isLast && above.rows > 1 && figuresOf(row).every((value, at) => !(value < above.sums[at]!));
    if (isStale) unproven++;
    return isStale;
  }

  const timers = rows.filter((row, at) => {
    if (isSummary(row, at === rows.length - 1)) {
      group = new Tally();
      return false;
    }
    above.add(row);
    group.add(row);
    return true;
  });
  return { timers, unproven };
}

/** A figure that is NaN on either side does not count. */
function agrees(row: ZoneTotal, figures: number[], tolerance: number): boolean {
  return !figuresOf(row).some((value, at) => Math.abs(value - figures[at]!) > tolerance * figures[at]!);
}
