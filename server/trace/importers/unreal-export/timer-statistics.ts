/** `TimingInsights.ExportTimerStatistics`, and the shorter table that the Timers panel saves. */

import type { Nanoseconds, ZoneTotal } from '../../../protocol/capture';
import { CaptureError } from '../../model/capture-error';
import type { TraceBuilder } from '../../model/trace-builder';
import type { CaptureInput } from '../input';
import type { Header } from './header';
import { type Cells, Column, RowError } from './row';
import { isSummaryTitle, SUMMARY_ROWS, withoutSummaries } from './summary-rows';
import { readRows } from './table';

export async function readTimerStatistics(
  input: CaptureInput,
  header: Header,
  builder: TraceBuilder,
): Promise<void> {
  const column = (title: string): Column => new Column(header, title);
  const [name, count, inclusive, exclusive] = [
    column('Name'),
    column('Count'),
    column('Incl'),
    column('Excl'),
  ];
  const [min, median, max] = [column('I.Min'), column('I.Med'), column('I.Max')];

  const missing = [name, count, inclusive].find(({ exists }) => !exists);
  if (missing)
    throw new CaptureError(
      `this Unreal Insights export of timer statistics needs the column ${missing.title}`,
    );

  const totalOf = (cells: Cells): ZoneTotal => ({
    name: name.text(cells),
    kind: 'cpu',
    count: count.whole(cells),
    totalNs: inclusive.time(cells),
    selfNs: figure(exclusive, cells),
    minNs: figure(min, cells),
    medianNs: figure(median, cells),
    maxNs: figure(max, cells),
  });

  const rows: ZoneTotal[] = [];
  const cutAt = await readRows(input, header, (cells) => {
    const title = name.text(cells);
    let total: ZoneTotal;
    try {
      total = totalOf(cells);
    } catch (error) {
      // Insights fills every cell, but a spreadsheet sums only some columns, and averages the counts.
      // A row of units is no summary, and may mean that the times are not seconds.
      if (!(error instanceof RowError) || !isSummaryTitle(title) || !cells.some((cell) => /\d/.test(cell)))
        throw error;
      builder.skip(SUMMARY_ROWS);
      return;
    }
    if (total.totalNs < 0) throw new RowError('its Incl is negative');
    builder.budget.check('nameLength', total.name.length);
    builder.budget.chargeObject(total.name);
    rows.push(total);
  });
  builder.notes.cutShort ??= cutAt;
  const { timers, unproven } = withoutSummaries(rows);
  builder.skip(SUMMARY_ROWS, unproven);
  const totals = timers.filter(({ totalNs }) => !Number.isNaN(totalNs));
  builder.skip('timers without a finite total', timers.length - totals.length);
  if (totals.length === 0) throw new CaptureError('this Unreal Insights export has a header, but no timers');

  builder.totals = totals;
  builder.notes.remarks.push(
    'Timer statistics do not say which timers are GPU time, so all are listed as CPU. Up to UE 5.5, GPU ' +
      'totals come out too low after a spike, which only timing events or the .utrace can show.',
  );
}

function figure(column: Column, cells: Cells): Nanoseconds | undefined {
  const time = column.text(cells).trim() === '' ? NaN : column.time(cells);
  return Number.isNaN(time) ? undefined : time;
}
