import { hcl } from 'd3';
import {
  Activity,
  type Curve,
  type SpanRow,
  type Ticks,
  MESSAGE_SEVERITIES,
} from '../../../server/protocol/channels';
import { formatDuration } from '../../format';
import { describeContention, labelOf } from '../channel-wording';
import { type Span, spanOfRow } from '../channels';
import { type ChannelLane, ROW_HEIGHT, spanRowTop } from '../layout';
import { overlaps, spanOf, type TimeScale } from '../time-range';
import type { Timeline } from '../timeline';
import type { Box, Brush } from './brush';
import { paintCurve } from './curve';
import { LABEL_PADDING, MIN_LABELLED_WIDTH, zoneBox } from './zones';

const COLORS = { green: 0x4a8f63, blue: 0x4a7fb5, orange: 0xd9913b, red: 0xd9453f };
/** What has no colour here is idle time, and is only a thin line. */
const ACTIVITY_COLORS: Partial<Record<Activity, number>> = {
  [Activity.holding]: COLORS.green,
  [Activity.holdingShared]: COLORS.blue,
  [Activity.blocked]: COLORS.red,
  [Activity.running]: COLORS.green,
  [Activity.ready]: COLORS.orange,
  [Activity.preempted]: COLORS.orange,
  [Activity.uninterruptible]: COLORS.red,
};
/** A thin line needs more contrast than a zone. This lightness has it on dark and on light. */
const LINE_LIGHTNESS = 56;
const IDLE_OPACITY = 0.5;
const IDLE_STEP_HEIGHT = 7;
const MIN_IDLE_LABEL_WIDTH = 60;
const WARNING = MESSAGE_SEVERITIES.indexOf('warning');
const TICK = { width: 2, plainHeight: 9, severeHeight: 16 };

export function paintChannels(brush: Brush, timeline: Timeline, lanes: ChannelLane[]): void {
  const { scale, state, channelHit } = timeline;
  for (const lane of lanes) {
    const sample = state.loaded?.channels[lane.channel];
    const topOf = (row: number): number => spanRowTop(lane, row) - state.scrollTop;
    const hovered = channelHit?.lane === lane && channelHit.type === 'point' ? channelHit.index : undefined;
    if (sample?.type === 'curve') paintCurveLane(brush, timeline, lane, sample, hovered);
    else if (sample?.type === 'ticks') paintTicks(brush, scale, sample, topOf(0));
    else sample?.rows.forEach((row, index) => paintSpans(brush, scale, row, topOf(index)));
    if (lane.info.blockedNs !== undefined)
      brush
        .use(brush.theme.muted)
        .text(describeContention(lane.info.blockedNs), LABEL_PADDING, topOf(0) - ROW_HEIGHT / 2);
  }
}

function paintCurveLane(
  brush: Brush,
  { scale, state }: Timeline,
  lane: ChannelLane,
  curve: Curve,
  hovered?: number,
): void {
  const own = hcl(brush.theme.zones.colorsOf('', curve.color).fill);
  const color = curve.color ? hcl(own.h, own.c, LINE_LIGHTNESS).formatHex() : brush.theme.frameBar;
  paintCurve(brush, scale, curve, { top: lane.top - state.scrollTop, height: lane.height, color, hovered });
}

/** Height as well as colour sets the severe ones apart. A text shows where there is room before the next. */
function paintTicks(brush: Brush, scale: TimeScale, { ticks }: Ticks, top: number): void {
  const { theme } = brush;
  const middle = top + ROW_HEIGHT / 2;
  const roomEnds = ticks.map((_, index) =>
    Math.min(scale.toX(ticks[index + 1]?.timeNs ?? Infinity), scale.width),
  );
  const bySeverity = [...ticks.entries()].sort(([, a], [, b]) => a.severity - b.severity);
  for (const [index, { timeNs, severity, text }] of bySeverity) {
    const left = scale.toX(timeNs);
    if (left < 0 || left > scale.width) continue;
    const height = severity >= WARNING ? TICK.severeHeight : TICK.plainHeight;
    const severeColor = severity > WARNING ? theme.zones.colorsOf('', COLORS.red).fill : theme.warning;
    brush
      .use(severity >= WARNING ? severeColor : theme.muted)
      .fill({ left, right: left + TICK.width, top: middle - height / 2, height });
    const textLeft = left + TICK.width + LABEL_PADDING;
    const room = roomEnds[index]! - textLeft - LABEL_PADDING;
    if (room >= MIN_IDLE_LABEL_WIDTH) brush.use(theme.muted).text(text, textLeft, middle, room);
  }
}

function paintSpans(brush: Brush, scale: TimeScale, row: SpanRow, top: number): void {
  const spans = Array.from(row.start, (_, index) => spanOfRow(row, index)).filter((span) =>
    overlaps(span, scale.range),
  );
  // Waits are painted last, so that a neighbour that is widened to be visible covers none.
  const isBlocked = (span: Span): number => Number(span.activity === Activity.blocked);
  for (const span of spans.sort((a, b) => isBlocked(a) - isBlocked(b))) paintSpan(brush, scale, span, top);
}

function paintSpan(brush: Brush, scale: TimeScale, span: Span, top: number): void {
  const { theme } = brush;
  const box = zoneBox(scale, span.startNs, span.endNs, top);
  const color = ACTIVITY_COLORS[span.activity];
  const colors = color === undefined ? undefined : theme.zones.colorsOf('', color);
  if (colors) brush.use(colors.fill).fill(box);
  else paintIdle(brush, box);

  const left = Math.max(box.left, 0) + LABEL_PADDING;
  const room = Math.min(box.right, scale.width) - left - LABEL_PADDING;
  if (room < (colors ? MIN_LABELLED_WIDTH : MIN_IDLE_LABEL_WIDTH)) return;
  const label = labelOf(span);
  const choices = [`${label}  ${formatDuration(spanOf(span))}`, label, labelOf({ activity: span.activity })];
  const fitting = choices.find((choice) => brush.widthOf(choice) <= room);
  if (fitting) brush.use(colors?.label ?? theme.muted).text(fitting, left, top + ROW_HEIGHT / 2);
}

/** Draws a line along the bottom, with a tick at its start that separates it from the span before. */
function paintIdle(brush: Brush, box: Box): void {
  const bottom = box.top + box.height;
  brush.use(brush.theme.muted, IDLE_OPACITY).fill({ ...box, top: bottom - 1, height: 1 });
  brush.verticalLine(box.left, bottom - IDLE_STEP_HEIGHT, IDLE_STEP_HEIGHT);
}
