import type { DrawnZone } from './hit-test';
import { clamp } from './time-range';
import type { Timeline } from './timeline';
import type { Pointer } from './timeline-store';

const Button = { left: 0, middle: 1, right: 2 } as const;
/** A press that moves less than this is a click. */
const DRAG_THRESHOLD = 4;
/** A pinch sends many small steps and a wheel a few large ones; the cap makes both feel right. */
const ZOOM_PER_WHEEL_PIXEL = 0.01;
const MAX_WHEEL_STEP = 30;

interface Press {
  button: number;
  pans: boolean;
  first: Pointer;
  last: Pointer;
  startNs: number;
  dragging: boolean;
}

/** Turns what the mouse does over the ruler and the zones into actions of the timeline. */
export class Mouse {
  private press: Press | undefined;

  constructor(
    private readonly timeline: Timeline,
    /** Where the zones' canvas is in the window. */
    private readonly origin: () => { left: number; top: number },
  ) {}

  /** For the elements that show time from left to right. */
  readonly handlers = {
    onPointerDown: (event: PointerEvent) => this.down(event),
    onPointerMove: (event: PointerEvent) => this.move(event),
    onPointerUp: (event: PointerEvent) => this.up(event),
    onPointerCancel: () => (this.press = undefined),
    onPointerLeave: () => this.timeline.update({ pointer: undefined }),
    onDblClick: (event: MouseEvent) => this.doubleClick(event),
    onContextMenu: (event: MouseEvent) => event.preventDefault(),
    onMouseDown: (event: MouseEvent) => {
      // The browser would start to scroll by itself.
      if (event.button === Button.middle) event.preventDefault();
    },
  };

  wheel(event: WheelEvent): void {
    const { camera, scale, state, host } = this.timeline;
    const { deltaX, deltaY } = event;
    event.preventDefault();
    const modified = event.ctrlKey || event.metaKey;
    const zooms = host.state.settings.wheel === 'zoom' ? !modified : modified;
    if (event.shiftKey || Math.abs(deltaX) > Math.abs(deltaY)) {
      camera.panBy(deltaX || deltaY);
    } else if (zooms) {
      const factor = Math.exp(clamp(deltaY, -MAX_WHEEL_STEP, MAX_WHEEL_STEP) * ZOOM_PER_WHEEL_PIXEL);
      camera.zoomBy(factor, scale.toTime(clamp(this.locate(event).x, 0, state.width)));
    } else {
      this.timeline.scroller.scrollTo(state.scrollTop + deltaY);
    }
  }

  private down(event: PointerEvent): void {
    (event.currentTarget as Element).setPointerCapture(event.pointerId);
    const pointer = this.locate(event);
    this.press = {
      button: event.button,
      pans: event.button !== Button.left || event.shiftKey,
      first: pointer,
      last: pointer,
      startNs: this.timeline.scale.toTime(pointer.x),
      dragging: false,
    };
  }

  private move(event: PointerEvent): void {
    const { press, timeline } = this;
    const pointer = this.locate(event);
    if (!press) {
      timeline.update({ pointer });
      return;
    }
    press.dragging ||= Math.hypot(pointer.x - press.first.x, pointer.y - press.first.y) > DRAG_THRESHOLD;
    if (!press.dragging) return;

    timeline.update({ pointer: undefined });
    if (press.pans) {
      timeline.camera.panBy(press.last.x - pointer.x);
      timeline.scroller.scrollTo(timeline.state.scrollTop + press.last.y - pointer.y);
    } else {
      const ends = [press.startNs, timeline.scale.toTime(clamp(pointer.x, 0, timeline.state.width))].map(
        Math.round,
      );
      timeline.update({ measured: { startNs: Math.min(...ends), endNs: Math.max(...ends) } });
    }
    press.last = pointer;
  }

  private up(event: PointerEvent): void {
    const { press } = this;
    this.press = undefined;
    if (!press || press.dragging) return;

    const { selector } = this.timeline;
    const zone = this.timeline.zoneAt(press.first);
    if (press.button === Button.right) {
      this.openMenu(zone, press.startNs, event);
      return;
    }
    if (!zone) {
      selector.clear();
      return;
    }
    selector.select(zone);
    if (press.button === Button.middle) selector.fit(zone);
    else if (event.ctrlKey || event.metaKey) selector.goToSource(zone);
  }

  /** On release, because some systems ask for the menu at the press, before it can become a drag. */
  private openMenu(zone: DrawnZone | undefined, timeNs: number, { clientX, clientY }: PointerEvent): void {
    if (zone) this.timeline.selector.select(zone);
    this.timeline.update({ pointer: undefined });
    this.timeline.onContextMenu?.({ zone, timeNs, clientX, clientY });
  }

  private doubleClick(event: MouseEvent): void {
    const zone = this.timeline.zoneAt(this.locate(event));
    // With Ctrl, each of the two clicks has gone to the source already.
    if (!zone || event.ctrlKey || event.metaKey) return;
    // The source opens beside the panel and narrows it; fitted, the zone stays easy to find.
    this.timeline.update({ pointer: undefined });
    this.timeline.selector.fit(zone);
    this.timeline.selector.goToSource(zone);
  }

  private locate({ clientX, clientY }: MouseEvent): Pointer {
    const { left, top } = this.origin();
    return { x: clientX - left, y: clientY - top, clientX, clientY };
  }
}
