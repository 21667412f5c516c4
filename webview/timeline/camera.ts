import { easeCubicOut } from 'd3';
import type { Nanoseconds, TimeRange } from '../../server/protocol/capture';
import { around, confine, contains, interpolate, middleOf, overlaps, pad, spanOf, zoom } from './time-range';
import type { TimelineStore } from './timeline-store';

const FLIGHT_MS = 220;
const ZOOM_STEP = 2;
/** Room left at each side, as a share of what is shown. */
const FIT_MARGIN = 0.12;
const NEIGHBOURS_MARGIN = 1;
const CAPTURE_MARGIN = 0.02;
/** In pixels: below which a zone is zoomed in on, and to what. */
const LEGIBLE_WIDTH = { least: 3, zoomed: 60 };

/** Every way in which the visible stretch of time changes. */
export class Camera {
  private readonly history: TimeRange[] = [];
  private flight: { to: TimeRange; animationFrame: number } | undefined;

  constructor(private readonly store: TimelineStore) {}

  /** The view, or where it will be once a move under way has ended. */
  get destination(): TimeRange {
    return this.flight?.to ?? this.store.state.view;
  }

  moveTo(view: TimeRange): void {
    this.land();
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
    this.flyTo(zoom(this.destination, direction === 'in' ? 1 / ZOOM_STEP : ZOOM_STEP, this.anchorNs));
  }

  showAll(): void {
    this.leapTo(pad(this.store.overview, CAPTURE_MARGIN));
  }

  /** What has no length is only centred, since there would be nothing to see around it. */
  fit(range: TimeRange): void {
    this.leapTo(spanOf(range) > 0 ? pad(range, FIT_MARGIN) : this.centredOn(range));
  }

  /** Around what has no length, it shows as much as a few frames take. */
  showAmongNeighbours(range: TimeRange): void {
    const spanNs = spanOf(range) || this.store.frameSet?.medianNs;
    this.leapTo(spanNs ? pad(around(middleOf(range), spanNs), NEIGHBOURS_MARGIN) : this.centredOn(range));
  }

  centreOrFit(range: TimeRange): void {
    const centred = confine(this.centredOn(range), this.bounds);
    const isCentred = Math.abs(middleOf(centred) - middleOf(this.destination)) < this.store.scale.nsPerPixel;
    if (isCentred) this.fit(range);
    else this.leapTo(centred);
  }

  /** Pans only if `range` is cut off or out of sight. */
  reveal(range: TimeRange): void {
    const view = this.destination;
    const inSight = spanOf(range) < spanOf(view) ? contains(view, range) : overlaps(view, range);
    if (!inSight) this.flyTo(this.centredOn(range));
  }

  /** The same, but zooms in on what would be too thin to make out. */
  revealLegibly(range: TimeRange): void {
    const { width } = this.store.state;
    const pixels = (spanOf(range) / spanOf(this.destination)) * width;
    if (pixels === 0 || pixels >= LEGIBLE_WIDTH.least) this.reveal(range);
    else this.leapTo(around(middleOf(range), (spanOf(range) * width) / LEGIBLE_WIDTH.zoomed));
  }

  /** Draws a line at this moment, and pans to it if it is out of view. */
  showTime(timeNs: Nanoseconds): void {
    this.store.update({ markedNs: timeNs });
    this.reveal({ startNs: timeNs, endNs: timeNs });
  }

  goBack(): void {
    const view = this.history.pop();
    if (view) this.flyTo(view);
  }

  private get bounds(): TimeRange {
    return pad(this.store.overview.reach, CAPTURE_MARGIN);
  }

  /** What stays in place in a zoom: the pointer, else a visible selection, else the middle. */
  private get anchorNs(): Nanoseconds {
    const { pointer, selection, view } = this.store.state;
    if (pointer) return this.store.scale.toTime(pointer.x);
    return middleOf(selection && contains(view, around(middleOf(selection), 0)) ? selection : view);
  }

  private centredOn(range: TimeRange): TimeRange {
    return around(middleOf(range), spanOf(this.destination));
  }

  /** A move that `goBack` can undo. */
  private leapTo(view: TimeRange): void {
    this.history.push(this.destination);
    this.flyTo(view);
  }

  private flyTo(view: TimeRange): void {
    if (this.store.prefersStillness()) {
      this.moveTo(view);
      return;
    }
    this.land();
    const from = this.store.state.view;
    const to = confine(view, this.bounds);
    const departure = performance.now();
    const advance = (): void => {
      const progress = (performance.now() - departure) / FLIGHT_MS;
      if (progress >= 1) {
        this.moveTo(to);
        return;
      }
      this.flight = { to, animationFrame: requestAnimationFrame(advance) };
      this.store.update({ view: interpolate(from, to, easeCubicOut(progress)) });
    };
    advance();
  }

  private land(): void {
    if (this.flight) cancelAnimationFrame(this.flight.animationFrame);
    this.flight = undefined;
  }
}
