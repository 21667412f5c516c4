import type { VNode } from 'preact';
import type { ZoneRef } from '../../server/protocol/capture';
import {
  TOTALS_COLUMNS,
  type TotalsColumn,
  type TotalsOrder,
  type TotalsRow,
} from '../../server/protocol/statistics';
import { Icon } from '../components/icon';
import { formatDuration, formatLocation, formatNumber, KIND_NAMES } from '../format';

const MEANINGS: Partial<Record<TotalsColumn, string>> = {
  Total: 'The sum of its sections. In a range, only what lies inside',
  Self: 'The part of the total that no child covers',
  Median: 'The median of its sections, each taken whole even if the range cuts it',
  p95: 'The 95th percentile of whole sections',
  Longest: 'Its longest section, taken whole even if the range cuts it',
  'Per frame': 'The median of its sum in each frame that has it',
  'GPU work': 'The GPU time that calls inside this CPU zone launched',
};

const isFigure = (column: TotalsColumn): boolean => column !== 'Name' && column !== 'Kind';

interface HeadingProps {
  column: TotalsColumn;
  order: TotalsOrder;
  /** Replaces the column's usual tooltip. */
  meaning?: string;
  onSort: (order: TotalsOrder) => void;
}

export function Heading({ column, order, meaning = MEANINGS[column], onSort }: HeadingProps): VNode {
  const sorts = order.column === column;
  const direction = order.descending ? 'descending' : 'ascending';
  return (
    <div
      role="columnheader"
      class={isFigure(column) ? 'figure' : undefined}
      data-column={column}
      aria-sort={sorts ? direction : undefined}
    >
      <button
        title={meaning}
        onClick={() => onSort({ column, descending: sorts ? !order.descending : isFigure(column) })}
      >
        {column}
        {sorts && <Icon name={order.descending ? 'triangle-down' : 'triangle-up'} />}
      </button>
    </div>
  );
}

interface CellProps {
  column: TotalsColumn;
  row: TotalsRow;
  /** The key that does what `onShow` does. */
  showKey?: string;
  onShow?: (zone: ZoneRef) => void;
}

export function Cell({ column, row, showKey = 'Enter', onShow }: CellProps): VNode {
  const { longest } = row;
  const text = textOf(column, row);
  const location = column === 'Name' && formatLocation(row);
  return (
    <div
      role="gridcell"
      class={isFigure(column) ? 'figure' : undefined}
      data-column={column}
      title={column === 'Name' ? describeName(row) : undefined}
    >
      {column === 'Longest' && longest && onShow ? (
        <button
          class="link"
          title={`Show on the Timeline (${showKey})`}
          tabIndex={-1}
          onClick={() => onShow(longest)}
        >
          {text}
        </button>
      ) : (
        text
      )}
      {column === 'Name' && row.sectionName && <i class="section-name"> includes {row.sectionName}</i>}
      {location && <span class="muted"> {location}</span>}
    </div>
  );
}

function describeName({ name, sectionName }: TotalsRow): string {
  if (!sectionName) return name;
  return `${name}\nIt has sections named "${sectionName}". The figures are for all its sections.`;
}

function textOf(column: TotalsColumn, row: TotalsRow): string | undefined {
  if (column === 'Name') return row.name;
  if (column === 'Kind') return KIND_NAMES[row.kind];
  const value = TOTALS_COLUMNS[column](row);
  if (value === undefined) return undefined;
  return column === 'Count' ? formatNumber(value) : formatDuration(value);
}
