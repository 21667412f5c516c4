import type { FunctionComponent, TargetedPointerEvent, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { clamp } from '../timeline/time-range';
import type { ViewProps } from '../timeline/timeline';
import { SelectionTab } from './selection-tab';

const TABS: { title: string; Content: FunctionComponent<ViewProps> }[] = [
  { title: 'Selection', Content: SelectionTab },
];

const MIN_HEIGHT = 30;
const MAX_SHARE_OF_PAGE = 0.7;
const KEY_STEPS: Partial<Record<string, number>> = { ArrowUp: 20, ArrowDown: -20 };

/** Always there, so that the first click of a double click moves nothing under the pointer. */
export function BottomPane({ timeline, theme }: ViewProps): VNode {
  const [active, setActive] = useState(TABS[0]!);
  const { paneHeight } = timeline.state;

  function resize(height: number): void {
    timeline.update({ paneHeight: Math.round(clamp(height, MIN_HEIGHT, innerHeight * MAX_SHARE_OF_PAGE)) });
  }

  function drag(event: TargetedPointerEvent<HTMLElement>): void {
    if (event.currentTarget.hasPointerCapture(event.pointerId)) resize(innerHeight - event.clientY);
  }

  function nudge(event: KeyboardEvent): void {
    const step = KEY_STEPS[event.key];
    if (!step) return;
    event.preventDefault();
    resize(paneHeight + step);
  }

  return (
    <section class="pane" style={{ height: `${paneHeight}px` }}>
      <div
        class="sash"
        role="separator"
        tabIndex={0}
        aria-label="Resize the pane"
        aria-valuenow={paneHeight}
        onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
        onPointerMove={drag}
        onKeyDown={nudge}
      />
      <div role="tablist">
        {TABS.map((tab) => (
          <button role="tab" aria-selected={tab === active} onClick={() => setActive(tab)}>
            {tab.title}
          </button>
        ))}
      </div>
      <div role="tabpanel" aria-label={active.title}>
        <active.Content timeline={timeline} theme={theme} />
      </div>
    </section>
  );
}
