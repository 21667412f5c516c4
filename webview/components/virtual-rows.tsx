import { range } from 'd3';
import type { AriaAttributes, ComponentChildren, VNode } from 'preact';
import { useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { clamp } from '../timeline/time-range';
import { useResize } from './hooks';

const ROW_HEIGHT = 22;
/** Browsers cut off elements not much taller. Beyond it, a pixel of scrolling passes more rows. */
const MAX_HEIGHT = 10_000_000;

interface VirtualRowsProps {
  label: string;
  /** When this changes, the rows are other rows, and the table goes back to its top. */
  rowsKey: unknown;
  count: number;
  /** Cells that stay above the rows. */
  header?: ComponentChildren;
  cellsOf: (index: number) => ComponentChildren;
  /** For a tree: each row's level, its place among its siblings, and whether it is open. */
  placeOf?: (index: number) => AriaAttributes | undefined;
  /** Comes before the table's own keys. One that it takes, it marks with `preventDefault`. */
  onKey?: (event: KeyboardEvent) => void;
  /** The chosen row or -1, if the owner decides that. */
  chosen?: number;
  /** With the first visible row, and the one after the last. */
  onScroll?: (first: number, end: number) => void;
  /** By a click, or by the arrow keys. */
  onChoose?: (index: number) => void;
  /** By a double click, or by Enter. */
  onOpen?: (index: number) => void;
}

/** A table of any length, with elements only for the visible rows. */
export function VirtualRows(props: VirtualRowsProps): VNode {
  const { label, rowsKey, count, header, cellsOf, placeOf, onKey, onScroll, onChoose, onOpen } = props;
  const scroller = useRef<HTMLDivElement>(null);
  const id = useId();
  // A screen reader announces the chosen row when its id changes.
  const idOf = (index: number): string => `${id}-${index}`;
  const [height, setHeight] = useState(0);
  const [scrollTop, setScrollTop] = useState(0);
  const [lastChosen, setChosen] = useState(-1);
  const chosen = props.chosen ?? lastChosen;

  const fitting = Math.max(Math.floor(height / ROW_HEIGHT) - (header ? 1 : 0), 1);
  const hidden = Math.max(count - fitting, 0);
  const pixelsPerRow = Math.min(ROW_HEIGHT, MAX_HEIGHT / hidden);
  const first = Math.min(Math.round(scrollTop / pixelsPerRow), hidden);
  const end = Math.min(first + fitting + 1, count);

  useResize(scroller, ({ clientHeight }) => setHeight(clientHeight));
  // Before the next effect, so that other rows begin at their top wherever the chosen one has gone.
  useLayoutEffect(() => {
    if (chosen >= 0 && height > 0) scrollTo(chosen);
  }, [chosen, height]);
  useLayoutEffect(() => {
    scroller.current!.scrollTop = 0;
    setScrollTop(0);
    setChosen(-1);
  }, [rowsKey]);
  useLayoutEffect(() => onScroll?.(first, end), [first, end]);

  function scrollTo(index: number): void {
    scroller.current!.scrollTop = clamp(first, index - fitting + 1, index) * pixelsPerRow;
  }

  function choose(index: number): void {
    setChosen(index);
    scrollTo(index);
    onChoose?.(index);
  }

  function step(event: KeyboardEvent): void {
    if (count === 0 || event.target !== scroller.current) return;
    onKey?.(event);
    const steps: Partial<Record<string, number>> = {
      ArrowUp: -1,
      ArrowDown: 1,
      PageUp: -fitting,
      PageDown: fitting,
      Home: -count,
      End: count,
      Enter: 0,
    };
    const rows = steps[event.key];
    if (rows === undefined || event.defaultPrevented) return;
    event.preventDefault();
    const index = clamp(chosen + rows, 0, count - 1);
    choose(index);
    if (event.key === 'Enter') onOpen?.(index);
  }

  return (
    <div
      ref={scroller}
      class="virtual-rows"
      role={placeOf ? 'treegrid' : 'grid'}
      tabIndex={0}
      aria-label={label}
      aria-rowcount={header ? count + 1 : count}
      aria-activedescendant={chosen >= first && chosen < end ? idOf(chosen) : undefined}
      style={{ '--row-height': `${ROW_HEIGHT}px` }}
      onScroll={(event) => setScrollTop(event.currentTarget.scrollTop)}
      onKeyDown={step}
    >
      <div style={{ height: `${height + hidden * pixelsPerRow}px` }}>
        <div class="visible-rows" style={{ height: `${height}px` }}>
          {header && (
            <div role="row" class="header" aria-rowindex={1}>
              {header}
            </div>
          )}
          {range(first, end).map((index) => (
            <div
              key={index}
              id={idOf(index)}
              {...placeOf?.(index)}
              role="row"
              aria-rowindex={index + (header ? 2 : 1)}
              aria-selected={index === chosen}
              onClick={() => choose(index)}
              onDblClick={() => onOpen?.(index)}
            >
              {cellsOf(index)}
            </div>
          ))}
        </div>
      </div>
    </div>
  );
}

const PAGE = 50;

/** The rows to load: the pages that are visible, and one more at each side. */
export function pagesAround(first: number, end: number): { offset: number; limit: number } {
  const offset = Math.max(Math.floor(first / PAGE) - 1, 0) * PAGE;
  return { offset, limit: (Math.ceil(end / PAGE) + 1) * PAGE - offset };
}

export const FIRST_PAGES = pagesAround(0, PAGE);
