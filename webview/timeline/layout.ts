import { bisector } from 'd3';
import type { TrackInfo, ViewportRequest, ZoneKind } from '../../server/protocol/capture';

export const ROW_HEIGHT = 20;
const LANE_PADDING = 3;
const GROUP_HEIGHT = 22;

const GROUP_TITLES: Record<ZoneKind, string> = { gpu: 'GPU', cpu: 'Threads', async: 'Async' };

interface LaneBase {
  /** Names the lane in the saved list of collapsed ones. */
  key: string;
  title: string;
  top: number;
  height: number;
  collapsible: boolean;
  collapsed: boolean;
}

/** The heading above the tracks of one kind. Collapsed, it hides them. */
export interface GroupLane extends LaneBase {
  type: 'group';
  trackCount: number;
}

/** A track of zones. Collapsed, it shows its top row alone. */
export interface ZoneLane extends LaneBase {
  type: 'zones';
  track: number;
  info: TrackInfo;
  rowCount: number;
}

/** One horizontal band of the timeline. Its `type` decides how it is painted and what it loads. */
export type Lane = GroupLane | ZoneLane;

export type RowSpan = ViewportRequest['tracks'][number];

export const groupKey = (kind: ZoneKind): string => `group:${kind}`;
export const trackKey = (track: number): string => `track:${track}`;
export const rowTop = (lane: ZoneLane, row: number): number => lane.top + LANE_PADDING + row * ROW_HEIGHT;
const rowAt = (lane: ZoneLane, y: number): number => Math.floor((y - rowTop(lane, 0)) / ROW_HEIGHT);

const byBottom = bisector((lane: Lane) => lane.top + lane.height);
const byTop = bisector((lane: Lane) => lane.top);

/** Where each lane stands, in CSS pixels from the top of the scrolled content. */
export class Layout {
  readonly lanes: Lane[] = [];
  height = 0;
  private readonly byTrack = new Map<number, ZoneLane>();

  constructor(tracks: TrackInfo[], collapsedKeys: readonly string[]) {
    const collapsed = new Set(collapsedKeys);
    for (const kind of Object.keys(GROUP_TITLES) as ZoneKind[]) {
      const members = [...tracks.entries()].filter(([, info]) => info.kind === kind && info.zoneCount > 0);
      if (members.length === 0) continue;
      const hidden = collapsed.has(groupKey(kind));
      this.addGroup(kind, members.length, hidden);
      if (hidden) continue;
      for (const [track, info] of members) this.addTrack(track, info, collapsed.has(trackKey(track)));
    }
  }

  laneOf(track: number): ZoneLane | undefined {
    return this.byTrack.get(track);
  }

  lanesBetween(top: number, bottom: number): Lane[] {
    return this.lanes.slice(byBottom.right(this.lanes, top), byTop.right(this.lanes, bottom));
  }

  /** The rows of zones that reach into this band. */
  rowsBetween(top: number, bottom: number): RowSpan[] {
    return this.lanesBetween(top, bottom).flatMap((lane) => {
      if (lane.type !== 'zones') return [];
      const firstRow = Math.max(rowAt(lane, top), 0);
      const rowCount = Math.min(rowAt(lane, bottom) + 1, lane.rowCount) - firstRow;
      return rowCount > 0 ? [{ track: lane.track, firstRow, rowCount }] : [];
    });
  }

  private addGroup(kind: ZoneKind, trackCount: number, collapsed: boolean): void {
    this.add({
      type: 'group',
      key: groupKey(kind),
      title: GROUP_TITLES[kind],
      top: this.height,
      height: GROUP_HEIGHT,
      collapsible: true,
      collapsed,
      trackCount,
    });
  }

  private addTrack(track: number, info: TrackInfo, collapsed: boolean): void {
    const rowCount = collapsed ? 1 : Math.max(info.rowCount, 1);
    const lane: ZoneLane = {
      type: 'zones',
      key: trackKey(track),
      title: info.name,
      top: this.height,
      height: rowCount * ROW_HEIGHT + 2 * LANE_PADDING,
      collapsible: info.rowCount > 1,
      collapsed,
      track,
      info,
      rowCount,
    };
    this.byTrack.set(track, lane);
    this.add(lane);
  }

  private add(lane: Lane): void {
    this.lanes.push(lane);
    this.height += lane.height;
  }
}
