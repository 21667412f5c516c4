import type { TargetedMouseEvent, VNode } from 'preact';
import { useId, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { CallPath, FlameGraph as Graph, FlameRequest } from '../../server/protocol/call-tree';
import { Tooltip } from '../components/tooltip';
import { formatCount, formatLocation, KIND_NAMES } from '../format';
import { useSaved } from '../host';
import type { Theme } from '../theme';
import { useLatest } from '../use-answer';
import { Bar, placeOf, Rest } from './flame-bars';
import { FLAME_STEPS, pathOfCell } from './paths';
import type { TreeViewProps } from './view-props';
import { briefName, describeEmpty, describeFigures } from './wording';

const HINT =
  'Double click or F zooms in on a bar. Enter goes to its source, and Space to its longest section.';

/** It hangs from the top, as the timeline's zones do. Its bars are elements, so that they can be read aloud. */
export function FlameGraph(props: TreeViewProps & { theme: Theme }): VNode {
  const { host, theme, view, chosen, controls, onChoose, onGoToSource, onShowLongest } = props;
  const id = useId();
  const element = useRef<HTMLDivElement>(null);
  const [zoom, setZoom] = useSaved<CallPath>(host, 'callTreeZoom.v1', []);
  const [pointer, setPointer] = useState<{ cell: number; x: number; y: number }>();
  const { answered, problem, isAsking } = useLatest<FlameRequest, Graph>({ ...view, zoom }, (request) =>
    host.queries.ask('flameGraph', request),
  );
  const graph = answered?.result;
  const cells = graph?.cells ?? [];
  const at = cells.findIndex(({ node }) => node.id === chosen.at(-1));
  const chosenNode = cells[at]?.node;
  const direction = answered?.request.direction ?? view.direction;

  // The pane renders at every step of a pan, which changes nothing here.
  const bars = useMemo(
    () => [
      cells.map((cell, index) => (
        <Bar
          key={cell.node.id}
          id={`${id}-${cell.node.id}`}
          {...{ index, cell, direction, theme }}
          isChosen={index === at}
          isAncestor={cell.node.depth < graph!.zoom.length}
          isOpen={(cells[index + 1]?.row ?? 0) > cell.row}
        />
      )),
      graph?.rests.map((rest) => <Rest rest={rest} />),
    ],
    [graph, at, theme],
  );
  useLayoutEffect(() => element.current?.scrollTo(0, 0), [graph?.zoom.at(-1)]);
  useLayoutEffect(() => {
    element.current?.querySelector('[aria-selected=true]')?.scrollIntoView({ block: 'nearest' });
  }, [chosenNode?.id, graph?.zoom.at(-1)]);

  const above = controls({ heading: graph, view: answered?.request, chosenNode, problem });
  if (!graph || graph.wholeNs === 0) {
    const reason = graph
      ? describeEmpty(graph, { filter: '' })
      : problem === undefined && 'Adding up the zones…';
    return (
      <>
        {above}
        <p class="no-rows muted">{reason}</p>
      </>
    );
  }

  const choose = (cell: number): void => onChoose(pathOfCell(graph, cell));
  const zoomOut = (): void => setZoom(graph.zoom.slice(0, -1));

  /** Going past what is drawn zooms, so that the keys reach every level. */
  const step = (key: string): void => {
    const next = at < 0 ? 0 : FLAME_STEPS[key]!(cells, at);
    if (cells[next]) choose(next);
    else if (key === 'ArrowDown' && chosenNode?.hasChildren) setZoom(chosen);
    else if (key === 'ArrowUp' && chosen.length > 1) {
      onChoose(chosen.slice(0, -1));
      setZoom(chosen.slice(0, -1));
    }
  };

  const isZoomed = graph.zoom.length > 0;
  const keys: Partial<Record<string, false | (() => void)>> = {
    enter: () => chosenNode && onGoToSource(chosenNode),
    ' ': () => chosenNode && onShowLongest(chosenNode, graph),
    f: () => chosenNode && setZoom(chosen),
    backspace: zoomOut,
    // When not zoomed, Escape is left to the timeline, where it clears the range.
    escape: isZoomed && (() => setZoom([])),
  };

  function press(event: KeyboardEvent): void {
    const act = FLAME_STEPS[event.key] ? () => step(event.key) : keys[event.key.toLowerCase()];
    if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    setPointer(undefined);
    act();
  }

  function click(event: TargetedMouseEvent<HTMLElement>): void {
    const cell = cellOf(event);
    if (cell === undefined) return;
    choose(cell);
    if (event.ctrlKey || event.metaKey) onGoToSource(cells[cell]!.node);
  }

  function point(event: TargetedMouseEvent<HTMLElement>): void {
    const cell = cellOf(event);
    setPointer(cell === undefined ? undefined : { cell, x: event.clientX, y: event.clientY });
  }

  const hovered = pointer && cells[pointer.cell]?.node;
  const rowCount = 1 + Math.max(...[...cells, ...graph.rests].map(({ row }) => row));
  const hiddenLevels = isZoomed ? cells[0]!.node.depth - 1 : 0;
  return (
    <>
      {above}
      <div class="tree-view" aria-busy={isAsking}>
        <div
          ref={element}
          class="flame-graph"
          role="tree"
          tabIndex={0}
          aria-label="Flame graph"
          aria-description={HINT}
          aria-activedescendant={chosenNode && `${id}-${chosenNode.id}`}
          onKeyDown={press}
          onClick={click}
          onDblClick={(event) => {
            const cell = cellOf(event);
            if (cell !== undefined) setZoom(pathOfCell(graph, cell));
          }}
          onMouseMove={point}
          onMouseLeave={() => setPointer(undefined)}
        >
          <div class="bars" role="none" style={{ '--rows': rowCount }}>
            <div
              class={isZoomed ? 'bar root zoomed' : 'bar root'}
              style={placeOf({ row: 0, left: 0, width: 1 })}
              aria-hidden="true"
              onClick={() => setZoom([])}
            >
              <span class="name">
                {isZoomed ? 'Back to all' : 'All'} {KIND_NAMES[graph.kind]} zones{isZoomed && ' (Escape)'}
              </span>
              {hiddenLevels > 0 && <span class="figure">{formatCount(hiddenLevels, 'level')} left out</span>}
            </div>
            {bars}
          </div>
        </div>
        <p class="flame-details" aria-hidden="true">
          {chosenNode ? (
            <>
              <b>{briefName(chosenNode)}</b> <span>{describeFigures(chosenNode, direction)}</span>
            </>
          ) : (
            <span class="muted">{HINT}</span>
          )}
        </p>
      </div>
      {hovered && (
        <Tooltip x={pointer.x} y={pointer.y}>
          <b>{hovered.name}</b> <span class="muted">{hovered.role ?? formatLocation(hovered)}</span>
          <div>{describeFigures(hovered, direction)}</div>
        </Tooltip>
      )}
    </>
  );
}

function cellOf({ target }: Event): number | undefined {
  const bar = (target as Element).closest<HTMLElement>('[data-cell]');
  return bar ? Number(bar.dataset.cell) : undefined;
}
