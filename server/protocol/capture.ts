/** The types that all queries share: a capture's times, tracks, zones and frames. */

/** Counted from the capture's origin, so that a double holds it exactly. */
export type Nanoseconds = number;
/** 0xRRGGBB, or 0 where the program chose none. */
export type Rgb = number;

/** By the numbers that the capture's own profiler shows, both included. */
export interface FrameRange {
  first: number;
  last: number;
}

export interface TimeRange {
  startNs: Nanoseconds;
  endNs: Nanoseconds;
}

export type ZoneKind = 'gpu' | 'cpu' | 'async';

/**
 * What a zone on a GPU track is, where it is not work on the device. An annotation names or repeats work that other
 * zones record, and spans the idle time between them. In a wait, the host or a stream stands still.
 */
export type ZoneRole = 'annotation' | 'wait';

/** What all sections of one zone share: kind, role, name and source location. */
export interface ZoneSite {
  name: string;
  kind: ZoneKind;
  role?: ZoneRole;
  function?: string;
  file?: string;
  line?: number;
  color: Rgb;
}

export interface TrackProcess {
  /** It differs from run to run. */
  id: string;
  name: string;
  /** In a trace of a whole system, whether it is the one that the trace was recorded for. */
  isApp?: boolean;
}

export interface TrackInfo {
  name: string;
  kind: ZoneKind;
  /** Shown beside the name: the API of a GPU context, or a thread's id. */
  detail?: string;
  process?: TrackProcess;
  /** Its one zone only said when the profiler was recording, and is left out. */
  isRecordingSpan?: boolean;
  /** The time within trustworthy zones. */
  busyNs: Nanoseconds;
  /** Rows needed to draw the track without overlaps. */
  rowCount: number;
  zoneCount: number;
  /** The time that its zones span, with open ones counted by their starts. Both are 0 for a track without zones. */
  startNs: Nanoseconds;
  endNs: Nanoseconds;
}

export interface FrameSetInfo {
  name: string;
  count: number;
  /** Absent when the set holds only start-up frames. */
  medianNs?: Nanoseconds;
}

/** One zone's statistics, from a capture or from an export of nothing else. A figure that it cannot give is absent. */
export interface ZoneTotal extends Pick<ZoneSite, 'name' | 'kind' | 'file' | 'line'> {
  count: number;
  totalNs: Nanoseconds;
  selfNs?: Nanoseconds;
  minNs?: Nanoseconds;
  medianNs?: Nanoseconds;
  p95Ns?: Nanoseconds;
  maxNs?: Nanoseconds;
  perFrameNs?: Nanoseconds;
  /** For a CPU zone, the time of the GPU work that was launched inside it. */
  launchedGpuNs?: Nanoseconds;
  longest?: ZoneRef;
}

export interface TimeWindow extends TimeRange {
  /** Of all that starts within one bucket, only the longest is returned. */
  bucketNs: Nanoseconds;
}

export interface ViewportRequest extends TimeWindow {
  tracks: { track: number; firstRow: number; rowCount: number }[];
  /** The text that is searched for. */
  search?: string;
}

/** Why a zone's duration cannot be trusted. Such a zone is drawn and marked, but left out of statistics. */
export const ZoneFlag = { open: 1, unresolved: 2, impossible: 4, clamped: 8, unpaired: 16 } as const;

/** One row of one track, as columns sorted by start. */
export interface ViewportRow {
  track: number;
  row: number;
  /** Index within the track. */
  zone: Uint32Array;
  start: Float64Array;
  end: Float64Array;
  /** Key into `Viewport.sites`. */
  site: Uint32Array;
  /** How many zones this one stands for; 1 when it is alone in its bucket. */
  count: Uint32Array;
  flags: Uint8Array;
  /** By position in the columns: sections that carry a name or colour of their own. */
  overrides: Record<number, { name?: string; color?: Rgb }>;
}

export interface Viewport extends TimeWindow {
  rows: ViewportRow[];
  /** In a search: the same rows as if they held only the matches, so that no longer zone hides one. */
  matches?: ViewportRow[];
  sites: Record<number, ZoneSite>;
}

export interface FramesRequest extends TimeWindow {
  set: number;
}

/** The longest frame of each bucket, as columns sorted by start. */
export interface Frames {
  /** The number that the capture's own profiler shows. */
  number: Float64Array;
  start: Float64Array;
  end: Float64Array;
  /** 1 for start-up and shutdown entries, which are no rendered frames. */
  partial: Uint8Array;
}

export interface FrameStepRequest {
  set: number;
  timeNs: Nanoseconds;
  step: -1 | 1;
}

export interface NumberedFrame {
  number: number;
  startNs: Nanoseconds;
  endNs: Nanoseconds;
}

/** One section, by the index of its track and its row there. */
export interface ZoneRef {
  track: number;
  zone: number;
}

/** Where a zone is drawn on the timeline. */
export interface ZonePlace extends PlacedZone {
  row: number;
}

/** When, and on which thread, the CPU recorded a GPU zone. */
export interface Submit {
  startNs: Nanoseconds;
  thread?: string;
  /** The row of the innermost zone that this thread was in, else its track's top row. */
  place?: { track: number; row: number };
}

export interface NamedZone extends ZonePlace {
  name: string;
}

export interface ZoneDetails extends ZonePlace {
  siteId: number;
  site: ZoneSite;
  /** This section's own name, else its site's. */
  label: string;
  text?: string;
  selfNs: Nanoseconds;
  flags: number;
  frame?: number;
  submit?: Submit;
  /** For a GPU zone, the CPU zones around the call that launched it, the innermost first. */
  callers?: NamedZone[];
  /** For a CPU zone, the GPU work that was launched inside it. Where there are thousands, `zones` has the longest. */
  launched?: { count: number; totalNs: Nanoseconds; zones: NamedZone[] };
  /** Where it ended, if not on the thread that began it. */
  endThread?: string;
  /** Its site's sections in its frame, if there are several. Where there are thousands, `zones` has the first. */
  sections?: { count: number; totalNs: Nanoseconds; zones: ZonePlace[] };
  /** Over all trustworthy sections of the site. */
  statistics?: { count: number; totalNs: Nanoseconds; medianNs: Nanoseconds; maxNs: Nanoseconds };
}

export type Direction = 'previous' | 'next' | 'parent' | 'child';

/** A section with its times. */
export interface PlacedZone extends ZoneRef {
  startNs: Nanoseconds;
  endNs: Nanoseconds;
}
