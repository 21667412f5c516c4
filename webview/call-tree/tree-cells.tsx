import type { ComponentChildren, VNode } from 'preact';
import type { CallDirection, CallRow } from '../../server/protocol/call-tree';
import type { Basis, ZoneComparison } from '../../server/protocol/comparison';
import type { TotalsColumn, TotalsOrder } from '../../server/protocol/statistics';
import { VerdictOf } from '../compare/verdict';
import { formatChange, formatFigure, formatPercent } from '../compare/wording';
import { Icon } from '../components/icon';
import { formatLocation, formatShare } from '../format';
import { Cell, Heading } from '../totals/totals-cells';
import { briefName } from './wording';

type Column = TotalsColumn | 'Share';

/** The first figure is what the share is of. */
export function columnsOf(direction: CallDirection, hasLaunches: boolean): Column[] {
  const launches: Column[] = hasLaunches ? ['GPU work'] : [];
  return direction === 'top-down'
    ? ['Total', 'Share', 'Self', ...launches, 'Count', 'Mean', 'Longest']
    : ['Self', 'Share', 'Total', ...launches, 'Count', 'Longest'];
}

const BOTTOM_UP_MEANINGS: Partial<Record<TotalsColumn, string>> = {
  Self: 'The self time of the zone at the top level, when it ran inside this one',
  Total: 'Its total time there. A section inside another of the same zone adds nothing',
};

const CHANGE_COLUMNS: Record<string, (change: ZoneComparison) => ComponentChildren> = {
  Verdict: (change) => <VerdictOf zone={change} />,
  Base: ({ baseNs }) => formatFigure(baseNs),
  New: ({ newNs }) => formatFigure(newNs),
  Change: ({ baseNs, newNs }) => formatChange(baseNs, newNs),
  '%': (change) => formatPercent(change),
};

function PlainCell(props: {
  role: 'columnheader' | 'gridcell';
  column: string;
  children: ComponentChildren;
}): VNode {
  const { role, column, children } = props;
  return (
    <div role={role} class={['Name', 'Verdict'].includes(column) ? undefined : 'figure'} data-column={column}>
      {children}
    </div>
  );
}

const plainHeading = (column: string): VNode => (
  <PlainCell role="columnheader" column={column}>
    {column}
  </PlainCell>
);

export const changeHeadings = (): VNode[] => ['Name', ...Object.keys(CHANGE_COLUMNS)].map(plainHeading);

export function headings(
  columns: Column[],
  direction: CallDirection,
  order: TotalsOrder,
  onSort: (order: TotalsOrder) => void,
): VNode[] {
  return (['Name', ...columns] as const).map((column) => {
    if (column === 'Share') return plainHeading(column);
    const meaning = direction === 'bottom-up' ? BOTTOM_UP_MEANINGS[column] : undefined;
    return <Heading column={column} order={order} meaning={meaning} onSort={onSort} />;
  });
}

export function figureCells(row: CallRow, columns: Column[], onShowLongest: () => void): VNode[] {
  const { change, share } = row;
  if (change) {
    return Object.entries(CHANGE_COLUMNS).map(([column, textOf]) => (
      <PlainCell role="gridcell" column={column}>
        {textOf(change)}
      </PlainCell>
    ));
  }
  return columns.map((column) =>
    column === 'Share' ? (
      <PlainCell role="gridcell" column={column}>
        <span class="share" style={{ '--share': Math.min(share, 1) }}>
          {formatShare(share)}
        </span>
      </PlainCell>
    ) : (
      <Cell column={column} row={row} showKey="Space" onShow={onShowLongest} />
    ),
  );
}

interface NameCellProps {
  row: CallRow;
  /** How many levels the visible rows are moved to the left, since they are deep. */
  outdent: number;
  basis?: Basis;
  onToggle: () => void;
}

export function NameCell({ row, outdent, basis, onToggle }: NameCellProps): VNode {
  const { name, role, depth, hasChildren, isOpen, isMatch, change } = row;
  const remarks = [role, change && change.basis !== basis && 'per section', formatLocation(row)];
  return (
    <div role="gridcell" data-column="Name" title={name} style={{ '--indent': depth - 1 - outdent }}>
      {outdent > 0 && (
        <span class="level muted" title={`Level ${depth}`} aria-hidden="true">
          {depth}
        </span>
      )}
      <span
        class="twistie"
        onClick={(event) => {
          if (!hasChildren) return;
          event.stopPropagation();
          onToggle();
        }}
        onDblClick={(event) => event.stopPropagation()}
      >
        <Icon name={hasChildren ? (isOpen ? 'chevron-down' : 'chevron-right') : 'blank'} />
      </span>
      <span class={isMatch ? 'match' : undefined}>{briefName(row)}</span>
      {remarks.map((remark) => remark && <span class="muted"> {remark}</span>)}
    </div>
  );
}
