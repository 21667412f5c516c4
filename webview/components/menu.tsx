import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { clamp } from '../timeline/time-range';

const EDGE_GAP = 4;
const KEY_STEPS: Partial<Record<string, number>> = { ArrowUp: -1, ArrowDown: 1 };

export interface MenuItem {
  label: string;
  /** That does the same outside the menu. */
  key?: string;
  run: () => void;
}

interface MenuProps {
  /** A point of the window. */
  x: number;
  y: number;
  /** Lines stand between the groups. */
  groups: MenuItem[][];
  onClose: () => void;
}

/** A modal dialog, so that the browser closes it on Escape and then gives the focus back. */
export function Menu({ x, y, groups, onClose }: MenuProps): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const close = (): void => dialog.current?.close();

  useLayoutEffect(() => {
    const element = dialog.current!;
    element.showModal();
    element.style.left = `${clamp(x, 0, innerWidth - element.offsetWidth - EDGE_GAP)}px`;
    element.style.top = `${clamp(y, 0, innerHeight - element.offsetHeight - EDGE_GAP)}px`;
    window.addEventListener('blur', close);
    return () => window.removeEventListener('blur', close);
  }, []);

  function step(event: KeyboardEvent): void {
    const by = KEY_STEPS[event.key];
    if (!by) return;
    event.preventDefault();
    const items = [...dialog.current!.querySelectorAll('button')];
    items.at((items.findIndex((item) => item === event.target) + by) % items.length)?.focus();
  }

  return (
    <dialog
      ref={dialog}
      class="menu"
      onClose={onClose}
      onPointerDown={(event) => event.target === dialog.current && close()}
      onContextMenu={(event) => event.preventDefault()}
      onKeyDown={step}
    >
      <div role="menu">
        {groups
          .filter((items) => items.length > 0)
          .map((items) => (
            <div role="group">
              {items.map(({ label, key, run }) => (
                <button
                  role="menuitem"
                  onPointerMove={(event) => event.currentTarget.focus()}
                  onClick={() => {
                    close();
                    run();
                  }}
                >
                  <span>{label}</span>
                  {key && (
                    <span class="menu-key" aria-hidden="true">
                      {key}
                    </span>
                  )}
                </button>
              ))}
            </div>
          ))}
      </div>
    </dialog>
  );
}
