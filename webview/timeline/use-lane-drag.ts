import { least } from 'd3';
import type { DOMAttributes, TargetedPointerEvent } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { laneOfElement } from './focus';
import type { Lane, Layout } from './layout';
import type { Timeline } from './timeline';

/** A press that moves less than this is a click. */
const DRAG_THRESHOLD = 6;

interface Drop {
  /** The offset of the gap, from the top of the scrolled content. */
  top: number;
  position: number;
}

/** Lets a lane be dragged by its name to another place under its heading. */
export function useLaneDrag(timeline: Timeline): {
  dropTop?: number;
  handlers: DOMAttributes<HTMLDivElement>;
} {
  const press = useRef<{ lane: Lane; clientY: number } | undefined>(undefined);
  const [drop, setDrop] = useState<Drop>();

  function down({ target, button, clientY }: PointerEvent): void {
    const lane = laneOfElement(timeline.layout, target as Element);
    press.current = button === 0 && lane && lane.siblings.length > 1 ? { lane, clientY } : undefined;
  }

  function move(event: TargetedPointerEvent<HTMLDivElement>): void {
    const { currentTarget, clientY, buttons, pointerId } = event;
    if (!press.current || buttons !== 1) return;
    if (!drop && Math.abs(clientY - press.current.clientY) < DRAG_THRESHOLD) return;
    // The click then goes to this element too, and collapses nothing.
    currentTarget.setPointerCapture(pointerId);
    const y = clientY - currentTarget.getBoundingClientRect().top + timeline.state.scrollTop;
    setDrop(least(dropsOf(timeline.layout, press.current.lane), ({ top }) => Math.abs(top - y)));
  }

  function end(isDropped: boolean): void {
    if (isDropped && drop && press.current) timeline.arranger.moveTo(press.current.lane, drop.position);
    press.current = undefined;
    setDrop(undefined);
  }

  return {
    dropTop: drop?.top,
    handlers: {
      onPointerDown: down,
      onPointerMove: move,
      onPointerUp: () => end(true),
      onPointerCancel: () => end(false),
    },
  };
}

/** The gap above each of its siblings, and the one below the last. */
function dropsOf({ lanes, height }: Layout, dragged: Lane): Drop[] {
  const names = new Set(dragged.siblings);
  const siblings = lanes.filter(({ name }) => names.has(name));
  const last = siblings.at(-1)!;
  const nextHeading = lanes.find((lane) => lane.type === 'group' && lane.top > last.top);
  const bottom = last.type === 'group' ? (nextHeading?.top ?? height) : last.top + last.height;
  const from = dragged.siblings.indexOf(dragged.name);
  return [...siblings.map(({ top }) => top), bottom].map((top, gap) => ({
    top,
    position: gap > from ? gap - 1 : gap,
  }));
}
