import type { ViewportRow } from '../../../server/protocol/capture';
import { type Lane, rowTop, zoneLanesIn } from '../layout';
import { overlaps, spanOf } from '../time-range';
import type { Timeline } from '../timeline';
import type { Brush } from './brush';
import { paintChannels } from './channels';
import { paintHighlights } from './highlights';
import { type Row, ZonePainter } from './zones';

const OPACITY = {
  border: 0.12,
  group: 0.05,
  process: 0.025,
  bookmark: 0.7,
  frameLine: 0.16,
  loading: 0.06,
  measured: 0.16,
};
const MIN_LINED_FRAME_WIDTH = 24;

export function paintTracks(brush: Brush, timeline: Timeline): void {
  const { layout, state } = timeline;
  const lanes = layout.lanesBetween(state.scrollTop, state.scrollTop + state.height);
  const isSticky = (lane: Lane): boolean => lane.isPinned && layout.stickyHeight > 0;
  paintLanes(
    brush,
    timeline,
    lanes.filter((lane) => !isSticky(lane)),
    state.height,
  );
  if (layout.stickyHeight > 0) {
    brush
      .use(brush.theme.background)
      .fill({ left: 0, right: state.width, top: 0, height: layout.stickyHeight });
    paintLanes(brush, timeline, lanes.filter(isSticky), layout.stickyHeight);
  }
  paintUnloaded(brush, timeline);
  paintBookmarks(brush, timeline);
  paintHighlights(brush, timeline);
  paintMeasured(brush, timeline, timeline.state.height);
}

function paintLanes(brush: Brush, timeline: Timeline, lanes: Lane[], height: number): void {
  paintBackgrounds(brush, timeline, lanes);
  paintFrameLines(brush, timeline, height);
  paintZones(brush, timeline, lanes);
  paintChannels(
    brush,
    timeline,
    lanes.filter((lane) => lane.type === 'channel'),
  );
}

function paintBackgrounds(brush: Brush, { state }: Timeline, lanes: Lane[]): void {
  const { foreground, contrastBorder } = brush.theme;
  for (const lane of lanes) {
    const box = { left: 0, right: state.width, top: lane.top - state.scrollTop, height: lane.height };
    if (lane.type === 'group')
      brush.use(foreground, lane.isProcess ? OPACITY.process : OPACITY.group).fill(box);
    brush
      .use(contrastBorder ?? foreground, contrastBorder ? 1 : OPACITY.border)
      .fill({ ...box, top: box.top + box.height - 1, height: 1 });
  }
}

function paintFrameLines(brush: Brush, { scale, state }: Timeline, height: number): void {
  if (!state.loaded?.frames) return;
  brush.use(brush.theme.foreground, OPACITY.frameLine);
  const wide = state.loaded.frames.filter(
    (frame) => overlaps(frame, state.view) && spanOf(frame) >= MIN_LINED_FRAME_WIDTH * scale.nsPerPixel,
  );
  for (const edgeNs of new Set(wide.flatMap((frame) => [frame.startNs, frame.endNs]))) {
    brush.verticalLine(scale.toX(edgeNs), 0, height);
  }
}

function paintZones(brush: Brush, timeline: Timeline, lanes: Lane[]): void {
  const { loaded, scrollTop, height } = timeline.state;
  if (!loaded) return;
  const byTrack = new Map(lanes.flatMap(zoneLanesIn).map((lane) => [lane.track, lane]));
  /** Leaves out the rows that are collapsed or scrolled away. */
  const visible = (rows: ViewportRow[]): [ViewportRow, Row][] =>
    rows.flatMap((row) => {
      const lane = byTrack.get(row.track);
      if (!lane || row.row >= lane.rowCount) return [];
      const top = rowTop(lane, row.row) - scrollTop;
      return top > -lane.rowHeight && top < height ? [[row, { top, height: lane.rowHeight }]] : [];
    });
  const painter = new ZonePainter(brush, timeline.scale, loaded.viewport, timeline.hovered?.siteId);
  const rows = visible(loaded.viewport.rows);
  for (const [row, place] of rows) painter.paintRow(row, place);
  if (!loaded.viewport.matches) return;
  // Tracks that share a row must not dim it twice.
  for (const place of new Map(rows.map(([, place]) => [place.top, place])).values()) painter.dimRow(place);
  for (const [row, place] of visible(loaded.viewport.matches)) painter.paintMatches(row, place);
}

/** A line down from a moment, and from each end of a range. A zone's bookmark points at the zone itself. */
function paintBookmarks(brush: Brush, { bookmarks, scale, state }: Timeline): void {
  brush.use(brush.theme.bookmark, OPACITY.bookmark);
  for (const { startNs, endNs } of bookmarks.state.placed.filter(
    (each) => !each.zone && overlaps(each, state.view),
  ))
    for (const timeNs of new Set([startNs, endNs])) brush.verticalLine(scale.toX(timeNs), 0, state.height);
}

/** Shades time that has not arrived yet, which would otherwise look idle. */
function paintUnloaded(brush: Brush, { scale, state }: Timeline): void {
  if (!state.loaded) return;
  const { width, height } = state;
  const left = scale.toX(state.loaded.viewport.startNs);
  const right = scale.toX(state.loaded.viewport.endNs);
  brush.use(brush.theme.foreground, OPACITY.loading);
  if (left > 0) brush.fill({ left: 0, right: Math.min(left, width), top: 0, height });
  if (right < width) brush.fill({ left: Math.max(right, 0), right: width, top: 0, height });
}

export function paintMeasured(brush: Brush, { scale, state }: Timeline, height: number): void {
  const { measured, view, width } = state;
  if (!measured || !overlaps(measured, view)) return;
  const left = Math.max(scale.toX(measured.startNs), -1);
  const right = Math.min(scale.toX(measured.endNs), width);
  brush.use(brush.theme.accent, OPACITY.measured).fill({ left, right, top: 0, height });
  brush.use(brush.theme.accent);
  for (const x of [left, right]) brush.verticalLine(x, 0, height);
}
