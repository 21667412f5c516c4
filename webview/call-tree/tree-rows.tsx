import type { AriaAttributes, VNode } from 'preact';
import { useState } from 'preact/hooks';
import type {
  CallDirection,
  CallPath,
  CallRow,
  CallRows,
  CallRowsRequest,
  Expansion,
} from '../../server/protocol/call-tree';
import type { TotalsOrder } from '../../server/protocol/statistics';
import { FIRST_PAGES, pagesAround, VirtualRows } from '../components/virtual-rows';
import { useSaved } from '../host';
import { useLatest } from '../use-answer';
import { pathOfRow, withClosed, withOpened } from './paths';
import { changeHeadings, columnsOf, figureCells, headings, NameCell } from './tree-cells';
import type { TreeViewProps } from './view-props';
import { describeEmpty, hasChanges } from './wording';

const HEAVIEST_FIRST: Record<CallDirection, TotalsOrder> = {
  'top-down': { column: 'Total', descending: true },
  'bottom-up': { column: 'Self', descending: true },
};
/** Deep rows move to the left by this many levels at a time, so that scrolling seldom moves them. */
const OUTDENT_STEP = 4;

interface TreeRowsProps extends TreeViewProps {
  expansion: Expansion;
  onExpand: (expansion: Expansion) => void;
  onOpenHotPath: (from: CallPath) => void;
  onFail: (error: unknown) => void;
}

export function TreeRows(props: TreeRowsProps): VNode {
  const { host, view, chosen, expansion, controls } = props;
  const { onChoose, onExpand, onGoToSource, onShowLongest, onOpenHotPath, onFail } = props;
  const [orders, setOrders] = useSaved(host, 'callTreeOrders.v1', HEAVIEST_FIRST);
  const [visible, setVisible] = useState<{ first: number; end: number }>();
  const pages = visible ? pagesAround(visible.first, visible.end) : FIRST_PAGES;
  const { answered, problem, isAsking } = useLatest<CallRowsRequest, CallRows>(
    { ...view, ...expansion, ...pages, order: orders[view.direction], chosen: chosen.at(-1) },
    (request) => host.queries.ask('callRows', request),
  );
  if (!answered) {
    return (
      <>
        {controls({ problem })}
        {problem === undefined && <p class="no-rows muted">Adding up the zones…</p>}
      </>
    );
  }

  const { request, result: page } = answered;
  const { direction, offset, order } = request;
  const columns = columnsOf(direction, page.hasLaunches);
  const rowAt = (index: number): CallRow | undefined => page.rows[index - offset];
  const loaded = page.rows.findIndex(({ id }) => id === chosen.at(-1));
  const chosenIndex = loaded >= 0 ? offset + loaded : page.indexOfChosen;
  const outdent = outdentOf(
    visible ? page.rows.slice(Math.max(visible.first - offset, 0), visible.end - offset) : [],
  );

  /** Home and End choose a row that is not loaded yet, and scrolling leaves the chosen one behind. */
  function withRow(index: number, act: (row: CallRow, path: CallPath) => void): void {
    const row = rowAt(index);
    if (row) act(row, pathOfRow(page, index - offset));
    else
      host.queries
        .ask('callRows', { ...request, offset: index, limit: 1 })
        .then((one) => one.rows.forEach((found) => act(found, pathOfRow(one, 0))), onFail);
  }

  function toggle({ id, isOpen }: CallRow, path: CallPath): void {
    onChoose(path);
    const revealed = withOpened(expansion, path.slice(0, -1));
    onExpand((isOpen ? withClosed : withOpened)(revealed, [id]));
  }

  const keys: Partial<Record<string, (row: CallRow, path: CallPath) => void>> = {
    ArrowRight(row, path) {
      if (row.isOpen) withRow(chosenIndex + 1, (_, child) => onChoose(child));
      else if (row.hasChildren) toggle(row, path);
    },
    ArrowLeft(row, path) {
      if (row.isOpen) toggle(row, path);
      else if (row.depth > 1) onChoose(path.slice(0, -1));
    },
    ' ': (row) => onShowLongest(row, page),
    '*': (_, path) => onOpenHotPath(path),
  };

  function press(event: KeyboardEvent): void {
    const act = keys[event.key];
    if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    if (chosenIndex >= 0) withRow(chosenIndex, act);
    else withRow(0, (_, path) => onChoose(path));
  }

  return (
    <>
      {controls({ heading: page, view: request, chosenNode: rowAt(chosenIndex), problem })}
      <div class="tree-view" aria-busy={isAsking}>
        {page.rowCount === 0 ? (
          <p class="no-rows muted">{describeEmpty(page, request)}</p>
        ) : (
          <VirtualRows
            // Another tree starts at its top, or at the chosen row if it has that.
            key={JSON.stringify([page.kind, request.track, direction, request.filter])}
            label="Call tree"
            rowsKey={JSON.stringify(order)}
            count={page.rowCount}
            header={
              hasChanges(page)
                ? changeHeadings()
                : headings(columns, direction, order, (next) => setOrders({ ...orders, [direction]: next }))
            }
            cellsOf={(index) => {
              const row = rowAt(index);
              return (
                row && (
                  <>
                    <NameCell
                      row={row}
                      outdent={outdent}
                      basis={page.basis}
                      onToggle={() => withRow(index, toggle)}
                    />
                    {figureCells(row, columns, () => onShowLongest(row, page))}
                  </>
                )
              );
            }}
            placeOf={(index) => placeOf(rowAt(index))}
            chosen={chosenIndex}
            onKey={press}
            onScroll={(first, end) => setVisible({ first, end })}
            onChoose={(index) => withRow(index, (_, path) => onChoose(path))}
            onOpen={(index) => withRow(index, onGoToSource)}
          />
        )}
      </div>
    </>
  );
}

function outdentOf(rows: CallRow[]): number {
  if (rows.length === 0) return 0;
  const indent = Math.min(...rows.map(({ depth }) => depth)) - 1;
  return indent - (indent % OUTDENT_STEP);
}

function placeOf(row?: CallRow): AriaAttributes | undefined {
  return (
    row && {
      'aria-level': row.depth,
      'aria-posinset': row.position,
      'aria-setsize': row.siblings,
      'aria-expanded': row.hasChildren ? row.isOpen : undefined,
    }
  );
}
