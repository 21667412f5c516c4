import type { ComponentChildren, VNode } from 'preact';
import {
  type Basis,
  type ComparisonColumn,
  type ComparisonOrder,
  type ComparisonRow,
} from '../../server/protocol/comparison';
import { Icon } from '../components/icon';
import { formatDuration, KIND_NAMES } from '../format';
import { DistributionPlot } from './distribution-plot';
import { VerdictOf } from './verdict';
import { formatChange, formatFigure, formatPercent, NO_FIGURE } from './wording';

interface Column {
  /** Also its class. */
  id: ComparisonColumn | 'plot';
  title: string;
  hint?: string;
  isFigure?: boolean;
  cell: (row: ComparisonRow, basis: Basis) => ComponentChildren;
}

const COLUMNS: Column[] = [
  {
    id: 'name',
    title: 'Zone',
    cell: (row, basis) => (
      <span title={row.name}>
        {row.kind ? row.name : <b>{row.name}</b>}
        {row.sectionName && <span class="muted"> includes {row.sectionName}</span>}
        {row.basis !== basis && <span class="muted"> per section</span>}
      </span>
    ),
  },
  { id: 'kind', title: 'Kind', cell: ({ kind }) => kind && KIND_NAMES[kind] },
  {
    id: 'verdict',
    title: 'Verdict',
    hint: 'Slower or faster only where the change is greater than the noise, and is not just in how long it waits',
    cell: (row) => <VerdictOf zone={row} />,
  },
  { id: 'base', title: 'Base', isFigure: true, cell: ({ baseNs }) => formatFigure(baseNs) },
  { id: 'new', title: 'New', isFigure: true, cell: ({ newNs }) => formatFigure(newNs) },
  { id: 'change', title: 'Change', isFigure: true, cell: ({ baseNs, newNs }) => formatChange(baseNs, newNs) },
  {
    id: 'percent',
    title: '%',
    hint: 'The change, as a share of the base',
    isFigure: true,
    cell: (row) => formatPercent(row),
  },
  {
    id: 'noise',
    title: 'Noise',
    hint: 'How far the two may differ by chance',
    isFigure: true,
    cell: ({ noiseNs }) => (noiseNs === null ? NO_FIGURE : `±${formatDuration(noiseNs)}`),
  },
  {
    id: 'p95',
    title: 'p95 change',
    hint: 'The change of the 95th percentile, which the verdict does not count',
    isFigure: true,
    cell: ({ baseP95Ns, newP95Ns }) => formatChange(baseP95Ns, newP95Ns),
  },
  {
    id: 'plot',
    title: 'Base above, new below',
    hint: 'Both distributions, on one scale',
    cell: (row) => <DistributionPlot row={row} />,
  },
];

/** Means have no percentiles. */
const columnsFor = (basis: Basis): Column[] => COLUMNS.filter(({ id }) => id !== 'p95' || basis !== 'mean');

const classOf = ({ id, isFigure }: Column): string => `column-${id}${isFigure ? ' figure' : ''}`;

export function cellsOf(row: ComparisonRow, basis: Basis): VNode[] {
  return columnsFor(basis).map((column) => (
    <div role="gridcell" class={classOf(column)}>
      {column.cell(row, basis)}
    </div>
  ));
}

export function headings(
  basis: Basis,
  order: ComparisonOrder,
  onSort: (order: ComparisonOrder) => void,
): VNode[] {
  return columnsFor(basis).map((column) => {
    const { id, title, hint } = column;
    const sorts = id === order.column;
    const direction = order.descending ? 'descending' : 'ascending';
    const descending = sorts ? !order.descending : id !== 'name' && id !== 'kind';
    return (
      <div role="columnheader" class={classOf(column)} title={hint} aria-sort={sorts ? direction : undefined}>
        {id === 'plot' ? (
          title
        ) : (
          <button onClick={() => onSort({ column: id, descending })}>
            {title}
            {sorts && <Icon name={order.descending ? 'triangle-down' : 'triangle-up'} />}
          </button>
        )}
      </div>
    );
  });
}
