import type { Timeline } from './timeline';

type Action = (timeline: Timeline) => void;
type Motion = (timeline: Timeline, seconds: number) => void;

const ZOOM_PER_SECOND = 12;
const SCREENS_PER_SECOND = 1.2;
/** The briefest tap moves for this long, so that each tap is a step of one size. */
const TAP_MS = 120;
const PAGE_SHARE = 0.9;

/** By `KeyboardEvent.code`, so that the four keys lie together on every layout. They act while held. */
const MOTIONS: Partial<Record<string, Motion>> = {
  KeyW: ({ camera }, seconds) => camera.zoomBy(ZOOM_PER_SECOND ** -seconds),
  KeyS: ({ camera }, seconds) => camera.zoomBy(ZOOM_PER_SECOND ** seconds),
  KeyA: ({ camera, state }, seconds) => camera.panBy(-state.width * SCREENS_PER_SECOND * seconds),
  KeyD: ({ camera, state }, seconds) => camera.panBy(state.width * SCREENS_PER_SECOND * seconds),
};

const scrollPages = (timeline: Timeline, pages: number): void =>
  timeline.scrollTo(timeline.state.scrollTop + pages * PAGE_SHARE * timeline.state.height);

/** By `KeyboardEvent.key`, in lower case. */
const ACTIONS: Partial<Record<string, Action>> = {
  arrowleft: ({ selector }) => selector.step('previous'),
  arrowright: ({ selector }) => selector.step('next'),
  arrowup: ({ selector }) => selector.step('parent'),
  arrowdown: ({ selector }) => selector.step('child'),
  ',': ({ selector }) => selector.step('previous'),
  '.': ({ selector }) => selector.step('next'),
  f: ({ selector }) => selector.centreOrFit(),
  enter: ({ selector }) => selector.goToSource(),
  escape: ({ selector }) => selector.clear(),
  '0': ({ camera }) => camera.showAll(),
  backspace: ({ camera }) => camera.goBack(),
  pageup: (timeline) => scrollPages(timeline, -1),
  pagedown: (timeline) => scrollPages(timeline, 1),
  '?': (timeline) => timeline.update({ helpShown: true }),
};

/** Returns how to stop listening. */
export function listenToKeys(timeline: Timeline): () => void {
  const held = new HeldKeys(timeline);

  function press(event: KeyboardEvent): void {
    if (!isOurs(event)) return;
    const motion = MOTIONS[event.code];
    const action = ACTIONS[event.key.toLowerCase()];
    // On some layouts a key of the WASD square types one of the other bindings, such as Dvorak's comma.
    if (motion) held.press(event.code, motion);
    else if (action) action(timeline);
    else return;
    event.preventDefault();
    // Or VS Code would run its own binding for the key as well.
    event.stopPropagation();
  }

  const listening = new AbortController();
  const { signal } = listening;
  document.addEventListener('keydown', press, { signal });
  document.addEventListener('keyup', (event) => held.release(event.code), { signal });
  window.addEventListener('blur', () => held.releaseAll(), { signal });
  return () => {
    listening.abort();
    held.releaseAll();
  };
}

/** Chords belong to the editor, and keys that a control understands to that control. */
function isOurs(event: KeyboardEvent): boolean {
  const target = event.target as Element;
  if (event.defaultPrevented || target.closest('input, textarea, select, dialog')) return false;
  if (event.key === 'Enter') return !target.closest('button');
  return !event.ctrlKey && !event.metaKey && !event.altKey;
}

/** Moves at each animation frame, and not at the keyboard's rate of repeat. */
class HeldKeys {
  private readonly keys = new Map<string, { since: number; until: number }>();

  constructor(private readonly timeline: Timeline) {}

  press(code: string, motion: Motion): void {
    const moving = this.keys.get(code);
    if (moving) {
      moving.until = Infinity;
      return;
    }
    const key = { since: performance.now(), until: Infinity };
    this.keys.set(code, key);

    let movedUntil = key.since;
    const advance = (): void => {
      const now = Math.max(Math.min(performance.now(), key.until), movedUntil);
      motion(this.timeline, (now - movedUntil) / 1000);
      movedUntil = now;
      if (now < key.until) requestAnimationFrame(advance);
      else this.keys.delete(code);
    };
    requestAnimationFrame(advance);
  }

  release(code: string): void {
    const key = this.keys.get(code);
    if (key) key.until = Math.max(performance.now(), key.since + TAP_MS);
  }

  releaseAll(): void {
    for (const code of this.keys.keys()) this.release(code);
  }
}
