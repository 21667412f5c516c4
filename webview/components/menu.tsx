import type { VNode } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { clamp } from '../timeline/time-range';
import { cycleFocus, useModal } from './hooks';

const EDGE_GAP = 4;

export interface MenuItem {
  label: string;
  /** The key that does the same outside the menu. */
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

/** A context menu, which stays within the window. */
export function Menu({ x, y, groups, onClose }: MenuProps): VNode {
  const { dialog, close } = useModal();

  useLayoutEffect(() => {
    const element = dialog.current!;
    element.style.left = `${clamp(x, 0, innerWidth - element.offsetWidth - EDGE_GAP)}px`;
    element.style.top = `${clamp(y, 0, innerHeight - element.offsetHeight - EDGE_GAP)}px`;
    window.addEventListener('blur', close);
    return () => window.removeEventListener('blur', close);
  }, []);

  return (
    <dialog
      ref={dialog}
      class="menu"
      onClose={onClose}
      onPointerDown={(event) => event.target === dialog.current && close()}
      onContextMenu={(event) => event.preventDefault()}
      onKeyDown={(event) => cycleFocus(event, 'button')}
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
