import { easeCubicOut } from 'd3';
import type { Nanoseconds, TimeRange } from '../../server/protocol/capture';
import {
  around,
  confine,
  contains,
  interpolate,
  middleOf,
  momentAt,
  overlaps,
  pad,
  spanOf,
  zoom,
} from './time-range';
import type { TimelineStore } from './timeline-store';

const ANIMATION_MS = 220;
const ZOOM_STEP = 2;
/** Room left at each side, as a share of what is shown. */
const FIT_MARGIN = 0.12;
const NEIGHBOURS_MARGIN = 1;
const CAPTURE_MARGIN = 0.02;
/** A zone narrower than `least` pixels is zoomed until it is `zoomed` pixels wide. */
const LEGIBLE_WIDTH = { least: 3, zoomed: 60 };

/** Pans and zooms the visible range of time. */
export class Camera {
  private readonly history: TimeRange[] = [];
  private animation: { to: TimeRange; animationFrame: number } | undefined;

  constructor(private readonly store: TimelineStore) {}

  /** The view, or where it will be once a move under way has ended. */
  get destination(): TimeRange {
    return this.animation?.to ?? this.store.state.view;
  }

  moveTo(view: TimeRange): void {
    this.stopAnimation();
    this.store.update({ view: confine(view, this.bounds) });
  }

  panBy(pixels: number): void {
    const { range, nsPerPixel } = this.store.scale;
    this.moveTo(around(middleOf(range) + pixels * nsPerPixel, spanOf(range)));
  }

  zoomBy(factor: number, anchorNs = this.anchorNs): void {
    this.moveTo(zoom(this.store.state.view, factor, anchorNs));
  }

  zoomStep(direction: 'in' | 'out'): void {
    this.animateTo(zoom(this.destination, direction === 'in' ? 1 / ZOOM_STEP : ZOOM_STEP, this.anchorNs));
  }

  showAll(): void {
    this.jumpTo(pad(this.store.overview, CAPTURE_MARGIN));
  }

  /** Fills the view with `range`. One without a length is only centred. */
  fit(range: TimeRange): void {
    this.jumpTo(spanOf(range) > 0 ? pad(range, FIT_MARGIN) : this.centredOn(range));
  }

  /** Shows `range` with as much again at each side, or a few frames if it has no length. */
  showAmongNeighbours(range: TimeRange): void {
    const spanNs = spanOf(range) || this.store.frameSet?.medianNs;
    this.jumpTo(spanNs ? pad(around(middleOf(range), spanNs), NEIGHBOURS_MARGIN) : this.centredOn(range));
  }

  centreOrFit(range: TimeRange): void {
    const centred = confine(this.centredOn(range), this.bounds);
    const isCentred = Math.abs(middleOf(centred) - middleOf(this.destination)) < this.store.scale.nsPerPixel;
    if (isCentred) this.fit(range);
    else this.jumpTo(centred);
  }

  /** Pans only if `range` is cut off or out of view. */
  reveal(range: TimeRange): void {
    const view = this.destination;
    const isVisible = spanOf(range) < spanOf(view) ? contains(view, range) : overlaps(view, range);
    if (!isVisible) this.animateTo(this.centredOn(range));
  }

  /** Like `reveal`, but also zooms in if `range` would be too thin to see. */
  revealLegibly(range: TimeRange): void {
    const { width } = this.store.state;
    const pixels = (spanOf(range) / spanOf(this.destination)) * width;
    if (pixels === 0 || pixels >= LEGIBLE_WIDTH.least) this.reveal(range);
    else this.jumpTo(around(middleOf(range), (spanOf(range) * width) / LEGIBLE_WIDTH.zoomed));
  }

  /** Draws a line at this moment, and pans to it if it is out of view. */
  showTime(timeNs: Nanoseconds): void {
    this.store.update({ markedNs: timeNs });
    this.reveal(momentAt(timeNs));
  }

  goBack(): void {
    const view = this.history.pop();
    if (view) this.animateTo(view);
  }

  private get bounds(): TimeRange {
    return pad(this.store.overview.reach, CAPTURE_MARGIN);
  }

  /** What stays in place in a zoom: the pointer, else a visible selection, else the middle. */
  private get anchorNs(): Nanoseconds {
    const { pointer, selection, view } = this.store.state;
    if (pointer) return this.store.scale.toTime(pointer.x);
    return middleOf(selection && contains(view, momentAt(middleOf(selection))) ? selection : view);
  }

  private centredOn(range: TimeRange): TimeRange {
    return around(middleOf(range), spanOf(this.destination));
  }

  /** A move that `goBack` can undo. */
  private jumpTo(view: TimeRange): void {
    this.history.push(this.destination);
    this.animateTo(view);
  }

  private animateTo(view: TimeRange): void {
    if (this.store.prefersReducedMotion()) {
      this.moveTo(view);
      return;
    }
    this.stopAnimation();
    const from = this.store.state.view;
    const to = confine(view, this.bounds);
    const startedAt = performance.now();
    const advance = (): void => {
      const progress = (performance.now() - startedAt) / ANIMATION_MS;
      if (progress >= 1) {
        this.moveTo(to);
        return;
      }
      this.animation = { to, animationFrame: requestAnimationFrame(advance) };
      this.store.update({ view: interpolate(from, to, easeCubicOut(progress)) });
    };
    advance();
  }

  private stopAnimation(): void {
    if (this.animation) cancelAnimationFrame(this.animation.animationFrame);
    this.animation = undefined;
  }
}
