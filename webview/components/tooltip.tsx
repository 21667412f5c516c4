import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

const POINTER_GAP = 14;
const EDGE_GAP = 4;

/** Stands below and right of a point of the window, or wherever else it fits. */
export function Tooltip({ x, y, children }: { x: number; y: number; children: ComponentChildren }): VNode {
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (!element.current) return;
    const { offsetWidth, offsetHeight, style } = element.current;
    const left = Math.min(x + POINTER_GAP, innerWidth - offsetWidth - EDGE_GAP);
    const fitsBelow = y + POINTER_GAP + offsetHeight < innerHeight;
    const top = fitsBelow ? y + POINTER_GAP : y - POINTER_GAP - offsetHeight;
    style.translate = `${Math.max(left, 0)}px ${Math.max(top, 0)}px`;
  });
  return (
    <div ref={element} class="tooltip" role="tooltip">
      {children}
    </div>
  );
}
