import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { CaptureOverview, ZoneTotal } from '../../server/protocol/capture';
import { Icon } from '../components/icon';
import { VirtualRows } from '../components/virtual-rows';
import { formatCount, formatNumber, formatSkipped } from '../format';
import type { Host } from '../host';
import { Notices } from '../notices';
import { useSaved } from '../use-saved';
import { type Column, columnsOf, filterTotals, type Order, sortTotals } from './totals-rows';

/** For an export of statistics, which has no times to lay on a timeline. */
export function TotalsPage({
  host,
  overview,
  totals,
}: {
  host: Host;
  overview: CaptureOverview;
  totals: ZoneTotal[];
}): VNode {
  const [filter, setFilter] = useSaved(host, 'totalsFilter.v1', '');
  const [order, setOrder] = useSaved<Order>(host, 'totalsOrder.v1', { column: 'Total', descending: true });
  const columns = useMemo(() => columnsOf(totals), [totals]);
  const sorted = useMemo(() => sortTotals(totals, order), [totals, order]);
  const rows = useMemo(() => filterTotals(sorted, filter), [sorted, filter]);
  const all = formatCount(totals.length, 'zone');

  return (
    <main class="capture-page">
      <header class="toolbar">
        <span class="capture-facts">
          {overview.program && <b>{overview.program}</b>}
          <span class="muted">{overview.format} · totals only, so there is no timeline</span>
        </span>
      </header>
      {overview.findings.map(({ message, effect, advice }) => (
        <p class="notice" role="note">
          <Icon name="warning" /> {[message, effect, advice].join(' ')}
        </p>
      ))}
      <Notices host={host} overview={overview} />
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
          cellsOf={(index) => columns.map((column) => <Cell column={column} total={rows[index]!} />)}
        />
        {overview.skipped.length > 0 && <p class="passed-over muted">{formatSkipped(overview.skipped)}</p>}
      </section>
    </main>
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

function Cell({ column: { valueOf, format }, total }: { column: Column; total: ZoneTotal }): VNode {
  const value = valueOf(total);
  return typeof value === 'number' ? (
    <div role="gridcell" class="figure">
      {format?.(value)}
    </div>
  ) : (
    <div role="gridcell" title={value}>
      {value}
    </div>
  );
}
