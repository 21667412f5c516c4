import type { RefObject } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

/** Each stage replaces the button that led to it, which must not cost the keyboard its place. */
export function useKeptFocus(stage?: string): RefObject<HTMLDivElement | null> {
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const isAdrift = document.hasFocus() && document.activeElement === document.body;
    if (isAdrift) element.current?.querySelector('button')?.focus();
  }, [stage]);
  return element;
}
