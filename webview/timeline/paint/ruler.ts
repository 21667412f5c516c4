import { formatDuration } from '../../format';
import type { Axis } from '../axis';
import type { Frame } from '../frames';
import { clamp, overlaps, spanOf } from '../time-range';
import type { Timeline } from '../timeline';
import type { Box, Brush } from './brush';
import { paintMeasured } from './tracks';

const AXIS_HEIGHT = 22;
const FRAME_ROW_HEIGHT = 18;
const TEXT_PADDING = 4;
const TICK = { top: 5, opacity: 0.35 };
const FRAME_OPACITY = { usual: 0.08, slow: 0.25 };
const MIN_GAPPED_WIDTH = 4;
const MIN_LABELLED_WIDTH = 14;

interface LabelBox extends Box {
  label: string;
}

export function rulerHeight(timeline: Timeline): number {
  return AXIS_HEIGHT + (timeline.state.stripFrames.length > 0 ? FRAME_ROW_HEIGHT : 0);
}

/** The time axis, and under it the frames in view. */
export function paintRuler(brush: Brush, timeline: Timeline, axis: Axis): void {
  const { loaded, view, width, stripFrames } = timeline.state;
  const labelBox = measuredLabel(brush, timeline);
  for (const { x, label } of axis.ticks) {
    brush.use(brush.theme.foreground, TICK.opacity).verticalLine(x, TICK.top, AXIS_HEIGHT - TICK.top);
    const left = x + TEXT_PADDING;
    const right = left + brush.widthOf(label);
    const isCovered = labelBox && left < labelBox.right && right > labelBox.left;
    if (right <= width && !isCovered) brush.use(brush.theme.muted).text(label, left, AXIS_HEIGHT / 2 + 1);
  }
  if (loaded?.frames && stripFrames.length > 0) {
    // Pipelined frames overlap. Each shows from where those before it have ended.
    let fromNs = -Infinity;
    for (const frame of loaded.frames) {
      if (overlaps(frame, view) && frame.endNs >= fromNs) paintFrame(brush, timeline, frame, fromNs);
      fromNs = Math.max(fromNs, frame.endNs);
    }
  }
  paintMeasured(brush, timeline, rulerHeight(timeline));
  if (labelBox) paintLabel(brush, labelBox);
}

function paintFrame(
  brush: Brush,
  { scale, slowFrames, state }: Timeline,
  frame: Frame,
  fromNs: number,
): void {
  const { foreground, muted, warning, contrastBorder } = brush.theme;
  const left = Math.max(scale.toX(Math.max(frame.startNs, fromNs)), -1);
  const right = Math.min(scale.toX(frame.endNs), scale.width + 1);
  const wide = right - left >= MIN_GAPPED_WIDTH;
  const box = { left: wide ? left + 1 : left, right, top: AXIS_HEIGHT, height: FRAME_ROW_HEIGHT - 1 };
  if (slowFrames.state.slow.has(frame.number)) brush.use(warning, FRAME_OPACITY.slow).fill(box);
  else if (!frame.partial) brush.use(foreground, FRAME_OPACITY.usual).fill(box);
  if (!wide) return;
  if (contrastBorder) brush.use(contrastBorder).verticalLine(left, box.top, box.height);
  if (right - left < MIN_LABELLED_WIDTH) return;

  const fits = (text: string): boolean => brush.widthOf(text) + 2 * TEXT_PADDING <= right - left;
  const edge = frame.startNs < state.stripFrames[0]!.startNs ? 'Start-up' : 'After the last frame';
  const shortest = frame.partial ? edge : `${frame.number}`;
  if (!fits(shortest)) return;
  const timed = `${shortest} · ${formatDuration(spanOf(frame))}`;
  const label = (frame.partial ? [] : [`Frame ${timed}`, timed]).find(fits) ?? shortest;
  const x = (left + right - brush.widthOf(label)) / 2;
  brush.use(frame.partial ? muted : foreground).text(label, x, AXIS_HEIGHT + FRAME_ROW_HEIGHT / 2);
}

/** Where the length of the measured range is written. */
function measuredLabel(brush: Brush, { scale, state }: Timeline): LabelBox | undefined {
  const { measured, view } = state;
  if (!measured || !overlaps(measured, view)) return undefined;
  const label = formatDuration(spanOf(measured));
  const width = brush.widthOf(label) + 4 * TEXT_PADDING;
  const middle =
    (Math.max(scale.toX(measured.startNs), 0) + Math.min(scale.toX(measured.endNs), scale.width)) / 2;
  const left = clamp(middle - width / 2, 0, scale.width - width);
  return { label, left, right: left + width, top: 2, height: AXIS_HEIGHT - 4 };
}

function paintLabel(brush: Brush, { label, ...box }: LabelBox): void {
  brush.use(brush.theme.background).fill(box);
  brush.use(brush.theme.accent).outline(box);
  brush.use(brush.theme.foreground).text(label, box.left + 2 * TEXT_PADDING, AXIS_HEIGHT / 2 + 1);
}
