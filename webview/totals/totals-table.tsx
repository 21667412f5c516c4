import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { ZoneKind, ZoneRef } from '../../server/protocol/capture';
import type {
  StatisticsScope,
  TotalsOrder,
  TotalsPage,
  TotalsRequest,
  TotalsRow,
} from '../../server/protocol/statistics';
import { FIRST_PAGES, pagesAround, VirtualRows } from '../components/virtual-rows';
import { formatCount, formatDuration, formatNumber, KIND_NAMES } from '../format';
import { type Host, useSaved } from '../host';
import { spanOf } from '../timeline/time-range';
import { useLatest } from '../use-answer';
import { Cell, Heading } from './totals-cells';
import '../styles/statistics.css';

interface TotalsTableProps {
  host: Host;
  /** Where there is a timeline. */
  zones?: {
    scope: StatisticsScope;
    /** The controls that change the scope. */
    controls: ComponentChildren;
    chosenSite?: number;
    onChoose: (siteId: number) => void;
    onShow: (zone: ZoneRef) => void;
  };
  children?: ComponentChildren;
}

/** The capture's process sorts and filters; the page holds only the rows near the visible ones. */
export function TotalsTable({ host, zones, children }: TotalsTableProps): VNode {
  const [text, setText] = useSaved(host, 'totalsFilter.v1', '');
  const [kind, setKind] = useSaved<ZoneKind | ''>(host, 'totalsKind.v1', '');
  const [order, setOrder] = useSaved<TotalsOrder>(host, 'totalsOrder.v1', {
    column: 'Total',
    descending: true,
  });
  const [pages, setPages] = useState(FIRST_PAGES);
  const view = { scope: zones?.scope ?? {}, order, filter: { text, kind: kind || undefined } };
  const { answered, problem, isAsking } = useLatest<TotalsRequest, TotalsPage>(
    { ...view, ...pages, siteId: zones?.chosenSite },
    (request) => host.queries.ask('totals', request),
  );
  if (!answered) return <p class="totals-pending muted">{problem ?? 'Adding up the zones…'}</p>;

  const { request, result: page } = answered;
  const rowAt = (index: number): TotalsRow | undefined => page.rows[index - request.offset];
  // A kind that was chosen for an earlier file of this name is listed too, or there would be no way back.
  const kinds = [...new Set(kind ? [...page.kinds, kind] : page.kinds)];

  /** Home and End choose a row that is not loaded yet. If that fails, so does its page, which says why. */
  function withRow(index: number, act: (row: TotalsRow) => void): void {
    const row = rowAt(index);
    if (row) act(row);
    else
      host.queries.ask('totals', { ...request, offset: index, limit: 1 }).then(
        ({ rows }) => rows.forEach(act),
        () => undefined,
      );
  }

  function chosenIndex(): number {
    const loaded = page.rows.findIndex(({ siteId }) => siteId === zones?.chosenSite);
    if (loaded >= 0) return request.offset + loaded;
    return request.siteId === zones?.chosenSite ? page.indexOfSite : -1;
  }

  return (
    <section class="totals" aria-busy={isAsking}>
      <div class="filters">
        <input
          type="search"
          placeholder="Filter by name"
          aria-label="Filter"
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
        />
        {(kinds.length > 1 || kind) && (
          <select
            aria-label="Kind of zone"
            value={kind}
            onChange={(event) => setKind(event.currentTarget.value as ZoneKind | '')}
          >
            <option value="">All kinds</option>
            {kinds.map((kind) => (
              <option value={kind}>{KIND_NAMES[kind]}</option>
            ))}
          </select>
        )}
        <span class={request.scope.range ? 'ranged' : 'muted'} role="status">
          {problem ?? describeRows(page, request.scope)}
        </span>
        {zones?.controls}
      </div>
      <VirtualRows
        label="Totals"
        rowsKey={JSON.stringify([request.scope, request.order, request.filter])}
        count={page.matching}
        header={page.columns.map((column) => (
          <Heading column={column} order={order} onSort={setOrder} />
        ))}
        cellsOf={(index) => {
          const row = rowAt(index);
          return (
            row && page.columns.map((column) => <Cell column={column} row={row} onShow={zones?.onShow} />)
          );
        }}
        onScroll={(first, end) => setPages(pagesAround(first, end))}
        {...(zones && {
          chosen: chosenIndex(),
          onChoose: (index) => withRow(index, ({ siteId }) => zones.onChoose(siteId!)),
          onOpen: (index) => withRow(index, ({ longest }) => zones.onShow(longest!)),
        })}
      />
      {children}
    </section>
  );
}

function describeRows({ matching, zonesInScope }: TotalsPage, { range }: StatisticsScope): string {
  const all = formatCount(zonesInScope, 'zone');
  const rows = matching === zonesInScope ? all : `${formatNumber(matching)} of ${all}`;
  return range ? `${rows} in the selected ${formatDuration(spanOf(range))}` : rows;
}
