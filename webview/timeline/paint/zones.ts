import { bisectLeft, bisectRight } from 'd3';
import type { Viewport, ViewportRow } from '../../../server/protocol/capture';
import { formatZoneTime } from '../../format';
import { ROW_HEIGHT } from '../layout';
import type { TimeScale } from '../time-range';
import type { Box, Brush } from './brush';

/** The rows of a pool's lane may be too thin for text. */
const MIN_LABELLED_HEIGHT = 14;
/** Boxes are cut off this far outside the canvas, whose coordinates are only 32-bit floats. */
const OVERHANG = 4;
/** From this width on, a zone gives up its last pixel to stand apart from the next. */
const MIN_GAPPED_WIDTH = 4;
/** A gap this narrow is only rounding. */
const ROUNDING_GAP = 0.01;
const MIN_WIDTH = 2;
const MIN_SUSPECT_WIDTH = 5;
const MAX_BUCKET_WIDTH = 2.5;
export const MIN_LABELLED_WIDTH = 24;
export const LABEL_PADDING = 4;
const LABEL_GAP = 6;
const DURATION_OPACITY = 0.8;
const THIN_HIGHLIGHT_OPACITY = 0.6;
const DIM_OPACITY = 0.66;
const STRIPE = { period: 8, width: 2, opacity: 0.7 };

/** Where a row is on the canvas. */
export type Row = Pick<Box, 'top' | 'height'>;

export function zoneBox(
  scale: TimeScale,
  startNs: number,
  endNs: number,
  top: number,
  rowHeight = ROW_HEIGHT,
): Box {
  const left = Math.max(scale.toX(startNs), -OVERHANG);
  const right = Math.min(scale.toX(endNs), scale.width + OVERHANG);
  return {
    left,
    right: right - left >= MIN_GAPPED_WIDTH ? right - 1 : Math.max(right, left + MIN_WIDTH),
    top,
    height: rowHeight - 1,
  };
}

/** A box that lies in the gaps between zones, where an outline shows whatever their colours are. */
export function ringAround({ left, right, top, height }: Box): Box {
  return { left: left - 1, right: right + 1, top: top - 1, height: height + 2 };
}

/** Paints loaded rows at the current scale, which may differ from the one that they were loaded for. */
export class ZonePainter {
  constructor(
    private readonly brush: Brush,
    private readonly scale: TimeScale,
    private readonly viewport: Viewport,
    private readonly hoveredSite: number | undefined,
  ) {}

  dimRow({ top, height }: Row): void {
    const row = { left: 0, right: this.scale.width, top, height: height - 1 };
    this.brush.use(this.brush.theme.background, DIM_OPACITY).fill(row);
  }

  /** A thin match gets the highlight colour, since its own would be lost among the dimmed zones. */
  paintMatches(row: ViewportRow, place: Row): void {
    this.paintRow(row, place, this.brush.theme.match);
  }

  paintRow(row: ViewportRow, place: Row, thinFill?: string): void {
    const { brush } = this;
    const { startNs, endNs } = this.scale.range;
    const first = Math.max(bisectLeft(row.start, startNs) - 1, 0);
    const last = bisectRight(row.start, endNs);
    const decorated: [index: number, box: Box][] = [];
    // Boxes of one colour that touch are filled as one, which makes a dense row several times cheaper.
    let run: { box: Box; fill: string } | undefined;

    for (let index = first; index < last; index++) {
      if (row.end[index]! < startNs) continue;
      const box = this.boxOf(row, index, place);
      const isThin = box.right - box.left < MIN_GAPPED_WIDTH;
      const fill = (isThin ? thinFill : undefined) ?? this.colorsOf(row, index).fill;
      if (run?.fill === fill && box.left <= run.box.right + ROUNDING_GAP) {
        run.box.right = Math.max(run.box.right, box.right);
      } else {
        if (run) brush.use(run.fill).fill(run.box);
        run = { box: { ...box }, fill };
      }
      if (!isThin || row.site[index] === this.hoveredSite) decorated.push([index, box]);
    }
    if (run) brush.use(run.fill).fill(run.box);
    for (const [index, box] of decorated) this.decorate(row, index, box);
  }

  private boxOf(row: ViewportRow, index: number, { top, height }: Row): Box {
    const { scale } = this;
    const startNs = row.start[index]!;
    const box = zoneBox(scale, startNs, row.end[index]!, top, height);
    if (row.count[index]! > 1) {
      // It stands for its whole bucket, so that a busy stretch shows no false gaps.
      const { bucketNs } = this.viewport;
      const bucketLeft = scale.toX(Math.floor(startNs / bucketNs) * bucketNs);
      box.left = Math.max(bucketLeft, box.left - MAX_BUCKET_WIDTH);
    }
    if (row.flags[index]) box.right = Math.max(box.right, box.left + MIN_SUSPECT_WIDTH);
    return box;
  }

  private colorsOf(row: ViewportRow, index: number): { fill: string; label: string } {
    const site = this.viewport.sites[row.site[index]!]!;
    return this.brush.theme.zones.colorsOf(site.name, row.overrides[index]?.color ?? site.color);
  }

  private decorate(row: ViewportRow, index: number, box: Box): void {
    const { brush } = this;
    const { theme } = brush;
    if (row.flags[index]) this.markSuspect(box);
    else if (theme.contrastBorder) brush.use(theme.contrastBorder).outline(box);

    const width = box.right - box.left;
    if (width >= MIN_LABELLED_WIDTH && box.height >= MIN_LABELLED_HEIGHT) this.label(row, index, box);
    if (row.site[index] !== this.hoveredSite) return;
    const highlight = theme.contrastBorder ? theme.accent : theme.foreground;
    if (width >= MIN_GAPPED_WIDTH) brush.use(highlight).outline(ringAround(box));
    else brush.use(highlight, THIN_HIGHLIGHT_OPACITY).fill(box);
  }

  /** Stripes as well as a colour, for those who cannot tell the colours apart. */
  private markSuspect(box: Box): void {
    const { context, theme } = this.brush;
    const bottom = box.top + box.height;
    context.save();
    context.beginPath();
    context.rect(box.left, box.top, box.right - box.left, box.height);
    context.clip();
    context.beginPath();
    for (let x = box.left - box.height; x < box.right; x += STRIPE.period) {
      context.moveTo(x, bottom);
      context.lineTo(x + box.height, box.top);
    }
    context.strokeStyle = theme.warning;
    context.lineWidth = STRIPE.width;
    context.globalAlpha = STRIPE.opacity;
    context.stroke();
    context.restore();
    this.brush.use(theme.warning).outline(box);
  }

  private label(row: ViewportRow, index: number, box: Box): void {
    const { brush } = this;
    const colors = this.colorsOf(row, index);
    const flags = row.flags[index]!;
    const name = row.overrides[index]?.name ?? this.viewport.sites[row.site[index]!]!.name;
    const left = Math.max(box.left, 0) + LABEL_PADDING;
    const room = Math.min(box.right, this.scale.width) - left - LABEL_PADDING / 2;
    const middle = box.top + (box.height + 1) / 2;

    const timeOffset = brush.widthOf(name) + LABEL_GAP;
    const time = timeOffset < room ? formatZoneTime(row.end[index]! - row.start[index]!, flags) : '';
    const fullWidth = timeOffset + brush.widthOf(time);
    if (flags) {
      // Text is hard to read on stripes.
      const right = left + Math.min(fullWidth + LABEL_PADDING, room);
      brush.use(colors.fill).fill({ left: left - 1, right, top: box.top + 1, height: box.height - 2 });
    }
    brush.use(colors.label).text(name, left, middle, room);
    if (fullWidth <= room) brush.use(colors.label, DURATION_OPACITY).text(time, left + timeOffset, middle);
  }
}
