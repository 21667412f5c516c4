import type { HTMLAttributes, TargetedMouseEvent } from 'preact';
import { useId, useState } from 'preact/hooks';
import { clamp } from '../timeline/time-range';

interface Bars<Bar> {
  label: string;
  bars: Bar[];
  /** The index at which the keys start. */
  first: number;
  /** The index of the bar at this fraction of the chart's width. */
  indexAt: (share: number) => number | undefined;
  onPick: (bar: Bar) => void;
}

interface BarPicker<Bar> {
  /** The index that the keys are on. */
  active: number;
  hovered?: { bar: Bar; x: number; y: number };
  listAttributes: HTMLAttributes<HTMLDivElement>;
  barAttributes: (index: number) => HTMLAttributes<HTMLDivElement>;
}

/** Makes a chart's bars a list, of which the mouse or the keys pick one. */
export function useBarPicker<Bar>({ label, bars, first, indexAt, onPick }: Bars<Bar>): BarPicker<Bar> {
  const id = useId();
  const [cursor, setCursor] = useState<number>();
  const [pointer, setPointer] = useState<{ index: number; x: number; y: number }>();
  const active = Math.min(cursor ?? first, bars.length - 1);
  const hoveredBar = pointer && bars[pointer.index];

  function indexUnder({ clientX, currentTarget }: TargetedMouseEvent<HTMLElement>): number | undefined {
    const { left, width } = currentTarget.getBoundingClientRect();
    return indexAt((clientX - left) / width);
  }

  function hover(event: TargetedMouseEvent<HTMLElement>): void {
    const index = indexUnder(event);
    setPointer(index === undefined ? undefined : { index, x: event.clientX, y: event.clientY });
  }

  function pick(index: number | undefined): void {
    if (index === undefined) return;
    setCursor(index);
    onPick(bars[index]!);
  }

  function press(event: KeyboardEvent): void {
    const step = { ArrowLeft: -1, ArrowRight: 1, Home: -bars.length, End: bars.length }[event.key];
    if (step) setCursor(clamp(active + step, 0, bars.length - 1));
    else if (event.key === 'Enter' || event.key === ' ') pick(active);
    else return;
    event.preventDefault();
  }

  return {
    active,
    hovered: hoveredBar ? { ...pointer, bar: hoveredBar } : undefined,
    listAttributes: {
      class: hoveredBar ? 'bins over-bin' : 'bins',
      role: 'listbox',
      tabIndex: 0,
      'aria-label': label,
      'aria-orientation': 'horizontal',
      'aria-activedescendant': `${id}-${active}`,
      onMouseMove: hover,
      onMouseLeave: () => setPointer(undefined),
      // The first click of a double click may have been on the row that brought this chart under the pointer.
      onClick: (event) => event.detail <= 1 && pick(indexUnder(event)),
      onKeyDown: press,
    },
    barAttributes: (index) => ({
      id: `${id}-${index}`,
      class: index === pointer?.index ? 'bin hovered' : 'bin',
      role: 'option',
      'aria-selected': index === active,
    }),
  };
}
