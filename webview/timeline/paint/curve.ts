import { scaleLinear } from 'd3';
import type { Curve } from '../../../server/protocol/channels';
import type { TimeScale } from '../time-range';
import type { Brush } from './brush';

const PADDING = 5;
const AREA_OPACITY = 0.16;
const LINE_WIDTH = 1.25;
const DOT_RADIUS = { plain: 1.75, hovered: 3.5 };
/** Points get dots while they are this many pixels apart on average. */
const MIN_DOT_SPACING = 12;

interface CurveStyle {
  top: number;
  height: number;
  color: string;
  /** Index of the point under the pointer. */
  hovered?: number;
}

/** Scaled to the whole capture's range, so that a height means the same wherever the view is. */
export function paintCurve(brush: Brush, scale: TimeScale, curve: Curve, style: CurveStyle): void {
  const { context } = brush;
  const { time, last, min, max } = curve;
  if (time.length === 0) return;
  const bottom = style.top + style.height - 1;
  const toY = scaleLinear([min, max], [bottom - PADDING, style.top + PADDING]);
  const corners = withinCanvas(cornersOf(curve, scale), scale.width);

  context.beginPath();
  for (const [x, value] of corners) context.lineTo(x, toY(value));
  brush.use(style.color).stroke(LINE_WIDTH);
  context.lineTo(corners.at(-1)![0], bottom);
  context.lineTo(corners[0]![0], bottom);
  brush.use(style.color, AREA_OPACITY).context.fill();

  brush.use(style.color);
  const dot = (index: number, radius: number): void =>
    brush.dot(scale.toX(time[index]!), toY(last[index]!), radius);
  if (time.length * MIN_DOT_SPACING < scale.width) {
    for (const index of time.keys()) if (curve.low[index] === curve.high[index]) dot(index, DOT_RADIUS.plain);
  }
  if (style.hovered !== undefined) dot(style.hovered, DOT_RADIUS.hovered);
}

type Corner = [x: number, value: number];

/** Each bucket is an upright stroke through all its values. A stepped value holds until the next. */
function cornersOf({ time, first, low, high, last, stepped }: Curve, scale: TimeScale): Corner[] {
  const corners: Corner[] = [];
  time.forEach((timeNs, index) => {
    const x = scale.toX(timeNs);
    if (stepped && index > 0) corners.push([x, last[index - 1]!]);
    corners.push([x, first[index]!]);
    if (low[index] !== high[index]) corners.push([x, low[index]!], [x, high[index]!], [x, last[index]!]);
  });
  const [lastX, lastValue] = corners.at(-1)!;
  if (stepped && lastX < scale.width) corners.push([scale.width, lastValue]);
  return corners;
}

/** Slides far corners along their lines to just past the edges, since a canvas has only 32-bit coordinates. */
function withinCanvas(corners: Corner[], width: number): Corner[] {
  const [left, right] = [-PADDING, width + PADDING];
  return corners.map(([x, value], index) => {
    if (x >= left && x <= right) return [x, value];
    const edge = x < left ? left : right;
    const [nextX, nextValue] = corners[x < left ? index + 1 : index - 1] ?? [x, value];
    const crosses = x < left ? nextX > left : nextX < right;
    return [edge, crosses ? value + ((nextValue - value) * (edge - x)) / (nextX - x) : value];
  });
}
