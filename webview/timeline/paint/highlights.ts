import type { Submit, ZonePlace } from '../../../server/protocol/capture';
import { formatDuration } from '../../format';
import { ROW_HEIGHT, rowTop } from '../layout';
import { clamp, overlaps } from '../time-range';
import type { Timeline } from '../timeline';
import type { Box, Brush } from './brush';
import { LABEL_PADDING, ringAround, zoneBox } from './zones';

const RING_THICKNESS = 2;
const SECTION_OPACITY = 0.25;
const MIN_MARK_WIDTH = 9;
const PIN = { halfWidth: 5, height: 6 };
const LINK = { width: 1.5, haloWidth: 4, dotRadius: 3, labelHeight: 16 };

/** Paints the marks, the selection with its other sections and its launches, and the line to a submit. */
export function paintHighlights(brush: Brush, timeline: Timeline): void {
  const { marked, markedNs, selection, hoveredSubmit, height } = timeline.state;
  const { theme } = brush;
  const related = [selection?.sections?.zones, selection?.launched?.zones, selection?.callers?.slice(0, 1)];
  for (const box of boxesOf(
    timeline,
    related.flatMap((zones) => zones ?? []),
  )) {
    brush.use(theme.accent, SECTION_OPACITY).fill(box);
    ring(brush, box, theme.accent);
  }
  const bookmarked = timeline.bookmarks.state.placed.flatMap(({ zone }) => zone ?? []);
  for (const box of boxesOf(timeline, bookmarked)) paintMark(brush, box, theme.bookmark);
  for (const box of boxesOf(timeline, marked)) paintMark(brush, box, theme.warning);
  for (const box of boxesOf(timeline, selection ? [selection] : [])) ring(brush, box, theme.foreground);
  if (markedNs !== undefined) brush.use(theme.accent).verticalLine(timeline.scale.toX(markedNs), 0, height);

  if (selection?.submit) paintSubmit(brush, timeline, selection, selection.submit);
  const { hovered } = timeline;
  if (hovered && hoveredSubmit?.track === hovered.track && hoveredSubmit.zone === hovered.zone)
    paintSubmit(brush, timeline, hovered, hoveredSubmit.submit);
}

/** In a collapsed track, the top row stands in for those below. */
function topOf(
  { layout, state }: Timeline,
  { track, row }: { track: number; row: number },
): number | undefined {
  const lane = layout.laneOf(track);
  return lane && rowTop(lane, Math.min(row, lane.rowCount - 1)) - state.scrollTop;
}

function boxesOf(timeline: Timeline, zones: ZonePlace[]): Box[] {
  const { layout, scale, state } = timeline;
  return zones.flatMap((zone) => {
    const [lane, top] = [layout.laneOf(zone.track), topOf(timeline, zone)];
    if (!lane || top === undefined || !overlaps(zone, state.view)) return [];
    const isCovered =
      !lane.isPinned && layout.stickyHeight > 0 && top + lane.rowHeight / 2 < layout.stickyHeight;
    const visible = top > -ROW_HEIGHT && top < state.height && !isCovered;
    return visible ? [zoneBox(scale, zone.startNs, zone.endNs, top, lane.rowHeight)] : [];
  });
}

function ring(brush: Brush, box: Box, color: string): void {
  // A line of the background inside the ring sets it off from a bright zone.
  if (box.right - box.left > MIN_MARK_WIDTH)
    brush.use(brush.theme.background).outline(ringAround(box), RING_THICKNESS + 1);
  brush.use(color).outline(ringAround(box), RING_THICKNESS);
}

/** A ring of some width and a pin on top, so that it shows however narrow the zone is. */
function paintMark(brush: Brush, box: Box, color: string): void {
  const { context } = brush;
  const middle = (box.left + box.right) / 2;
  const reach = Math.max(box.right - box.left, MIN_MARK_WIDTH) / 2;
  ring(brush, { ...box, left: middle - reach, right: middle + reach }, color);
  context.beginPath();
  context.moveTo(middle - PIN.halfWidth, box.top - PIN.height);
  context.lineTo(middle + PIN.halfWidth, box.top - PIN.height);
  context.lineTo(middle, box.top);
  context.fill();
}

/**
 * Draws a line from the submit call to the start of the zone. It points toward a call that is off screen, if its
 * thread has a lane.
 */
function paintSubmit(
  brush: Brush,
  timeline: Timeline,
  zone: ZonePlace & { flags: number },
  submit: Submit,
): void {
  const { scale, state } = timeline;
  const { context, theme } = brush;
  const zoneTop = topOf(timeline, zone);
  const callTop = submit.place && topOf(timeline, submit.place);
  if (zoneTop === undefined || callTop === undefined || !overlaps(zone, state.view)) return;
  const toX = (timeNs: number): number =>
    clamp(scale.toX(timeNs), -LINK.haloWidth, scale.width + LINK.haloWidth);
  const halfRow = ({ track }: { track: number }): number => timeline.layout.laneOf(track)!.rowHeight / 2;
  const from = { x: toX(submit.startNs), y: callTop + halfRow(submit.place!) };
  const to = { x: toX(zone.startNs), y: zoneTop + halfRow(zone) };

  context.beginPath();
  context.moveTo(from.x, from.y);
  context.lineTo(to.x, to.y);
  brush.use(theme.background).stroke(LINK.haloWidth);
  brush.use(theme.foreground).stroke(LINK.width);
  for (const { x, y } of [from, to]) brush.dot(x, y, LINK.dotRadius);
  // A flagged zone's start may be no measured time.
  if (zone.flags) return;

  const label = describeDelay(zone.startNs - submit.startNs);
  const width = brush.widthOf(label) + 2 * LABEL_PADDING;
  const left = clamp((from.x + to.x - width) / 2, 0, scale.width - width);
  const top = clamp((from.y + to.y - LINK.labelHeight) / 2, 0, state.height - LINK.labelHeight);
  const labelBox = { left, right: left + width, top, height: LINK.labelHeight };
  brush.use(theme.background).fill(labelBox);
  brush.use(theme.muted).outline(labelBox);
  brush.use(theme.foreground).text(label, left + LABEL_PADDING, top + LINK.labelHeight / 2);
}

function describeDelay(delayNs: number): string {
  return `${formatDuration(Math.abs(delayNs))} ${delayNs < 0 ? 'before' : 'after'} the call`;
}
