import type { ComponentChildren, VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { ZoneRef, ZoneTotal } from '../../server/protocol/capture';
import { Icon } from '../components/icon';
import { VirtualRows } from '../components/virtual-rows';
import { formatCount, formatLocation, formatNumber } from '../format';
import type { Host } from '../host';
import { useSaved } from '../use-saved';
import { type Column, columnsOf, filterTotals, type Order, sortTotals } from './totals-rows';

interface TotalsTableProps {
  host: Host;
  totals: ZoneTotal[];
  /** Called with a zone's longest section, where there is a timeline to show it on. */
  onShow?: (zone: ZoneRef) => void;
  children?: ComponentChildren;
}

export function TotalsTable({ host, totals, onShow, children }: TotalsTableProps): VNode {
  const [filter, setFilter] = useSaved(host, 'totalsFilter.v1', '');
  const [order, setOrder] = useSaved<Order>(host, 'totalsOrder.v1', { column: 'Total', descending: true });
  const columns = useMemo(() => columnsOf(totals), [totals]);
  const sorted = useMemo(() => sortTotals(totals, order), [totals, order]);
  const rows = useMemo(() => filterTotals(sorted, filter), [sorted, filter]);
  const all = formatCount(totals.length, 'zone');

  return (
    <section
      class="totals"
      style={{ '--columns': `minmax(25%, 1fr) repeat(${columns.length - 1}, minmax(0, 84px))` }}
    >
      <div class="filters">
        <input
          type="search"
          placeholder="Filter by name"
          aria-label="Filter"
          value={filter}
          onInput={(event) => setFilter(event.currentTarget.value)}
        />
        <span class="muted" role="status">
          {rows.length === totals.length ? all : `${formatNumber(rows.length)} of ${all}`}
        </span>
      </div>
      <VirtualRows
        label="Totals"
        rowsKey={rows}
        count={rows.length}
        header={columns.map((column) => (
          <Heading column={column} order={order} onSort={setOrder} />
        ))}
        cellsOf={(index) =>
          columns.map((column) => <Cell column={column} total={rows[index]!} onShow={onShow} />)
        }
      />
      {children}
    </section>
  );
}

function Heading({
  column,
  order,
  onSort,
}: {
  column: Column;
  order: Order;
  onSort: (order: Order) => void;
}): VNode {
  const sorts = order.column === column.title;
  const isFigure = column.format !== undefined;
  const direction = order.descending ? 'descending' : 'ascending';
  return (
    <div
      role="columnheader"
      class={isFigure ? 'figure' : undefined}
      aria-sort={sorts ? direction : undefined}
    >
      <button
        onClick={() => onSort({ column: column.title, descending: sorts ? !order.descending : isFigure })}
      >
        {column.title}
        {sorts && <Icon name={order.descending ? 'triangle-down' : 'triangle-up'} />}
      </button>
    </div>
  );
}

interface CellProps extends Pick<TotalsTableProps, 'onShow'> {
  column: Column;
  total: ZoneTotal;
}

function Cell({ column: { title, valueOf, format }, total, onShow }: CellProps): VNode {
  const value = valueOf(total);
  const { longest } = total;
  const text = typeof value === 'number' ? format?.(value) : value;
  const location = title === 'Name' && formatLocation(total);
  return (
    <div role="gridcell" class={format && 'figure'} title={format ? undefined : text}>
      {title === 'Longest' && longest && onShow ? (
        <button class="link" title="Show on the Timeline" onClick={() => onShow(longest)}>
          {text}
        </button>
      ) : (
        text
      )}
      {location && <span class="muted"> {location}</span>}
    </div>
  );
}
