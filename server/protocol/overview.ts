/** What the page is told once a capture has opened. */

import type { Nanoseconds, TimeRange, TrackInfo, FrameSetInfo } from './capture';
import type { ChannelInfo } from './channels';
import type { PanelFinding } from './findings';

/** A capture's findings and remarks. */
export interface CaptureNotes {
  findings: PanelFinding[];
  remarks: string[];
  skipped: { what: string; count: number }[];
  /** An export of statistics has no timeline. */
  hasOnlyTotals?: boolean;
}

export type CaptureOverview = CaptureContents & CaptureNotes;

export interface CaptureContents {
  format: string;
  program?: string;
  startNs: Nanoseconds;
  endNs: Nanoseconds;
  /** GPU tracks first. A track's index here is its id. */
  tracks: TrackInfo[];
  /** The main set first. */
  frameSets: FrameSetInfo[];
  /** For a capture without frames: the zone that may be one. */
  likelyFrameZone?: string;
  messageCount: number;
  /** A channel's index here is its id. */
  channels: ChannelInfo[];
  /** How far the view can go. Messages and plots may begin before the first zone, and outlast the last. */
  reach: TimeRange;
}
