import { max, scaleSqrt } from 'd3';
import type { FrameSpan } from '../../../server/protocol/outliers';
import { timeOf } from '../../slow-frames/target';
import { spanOf, type TimeScale } from '../time-range';
import type { Timeline } from '../timeline';
import type { Box, Brush } from './brush';

export const STRIP_HEIGHT = 48;
const HEADROOM = 4;
/** So that an even frame rate looks calm, and not like a wall of spikes. */
const MIN_MEDIANS_HIGH = 4;
const MIN_GAPPED_WIDTH = 3;
const BAR_OPACITY = 0.6;
const STRETCH_OPACITY = { listed: 0.16, shown: 0.3 };
/** A line over the shade, which alone is faint in some themes. */
const STRETCH_LINE = 2;

export function paintFrameStrip(
  brush: Brush,
  timeline: Timeline,
  scale: TimeScale,
  hovered?: FrameSpan,
): void {
  const { theme } = brush;
  const { stripFrames, width } = timeline.state;
  const { target, state } = timeline.slowFrames;
  const { slow, stretches = [], shownStretch } = state;
  const targetNs = target ? timeOf(target) : 0;
  const medianNs = timeline.frameSet?.medianNs ?? 0;
  // By the square root, so that one huge spike does not flatten all other frames.
  const tallestNs = Math.max(max(stripFrames, spanOf) ?? 0, medianNs * MIN_MEDIANS_HIGH, targetNs);
  const heightOf = scaleSqrt([0, tallestNs], [1, STRIP_HEIGHT - HEADROOM]);

  function barOf(frame: FrameSpan): Box {
    const left = scale.toX(frame.startNs);
    const right = scale.toX(frame.endNs);
    const height = heightOf(spanOf(frame));
    const gap = right - left >= MIN_GAPPED_WIDTH ? 1 : 0;
    return { left, right: Math.max(right - gap, left + 1), top: STRIP_HEIGHT - height, height };
  }

  for (const stretch of stretches) {
    const left = scale.toX(stretch.startNs);
    const box = { left, right: Math.max(scale.toX(stretch.endNs), left + 1), top: 0 };
    const opacity = STRETCH_OPACITY[stretch === shownStretch ? 'shown' : 'listed'];
    brush.use(theme.warning, opacity).fill({ ...box, height: STRIP_HEIGHT });
    brush.use(theme.warning).fill({ ...box, height: STRETCH_LINE });
  }
  brush.use(theme.frameBar, theme.contrastBorder ? 1 : BAR_OPACITY);
  for (const frame of stripFrames) if (!slow.has(frame.number)) brush.fill(barOf(frame));
  brush.use(theme.warning);
  for (const frame of slow.values()) brush.fill(barOf(frame));
  if (hovered) brush.use(theme.foreground).fill(barOf(hovered));
  if (!target) return;
  brush
    .use(theme.target)
    .fill({ left: 0, right: width, top: STRIP_HEIGHT - heightOf(targetNs) - 1, height: 1 });
}
