/**
 * A capture in memory, whatever its format. Whatever there can be millions of is a table of typed arrays.
 * Times are nanoseconds from the capture's origin; NaN is a time that the capture does not have.
 */

import type { Nanoseconds, Rgb, TrackProcess, ZoneKind, ZoneSite, ZoneTotal } from '../../protocol/capture';
import type { SampledFunction } from '../../protocol/sampled-code';
import type { Table } from './table';

/** An index that points at nothing: no parent, no thread, no frame. */
export const NONE = -1;

/**
 * Zero, to start a running time from. V8 compiles a sum that starts at 0 for small integers, and must then
 * compile it again, with all that it is passed to, two seconds into a capture.
 */
export const ZERO_NS: Nanoseconds = -0;

/** Index into `Trace.strings`, where 0 is the empty string. */
export type StringId = number;

export interface Trace {
  format: string;
  program?: string;
  /** From the first zone or rendered frame to the last. */
  startNs: Nanoseconds;
  endNs: Nanoseconds;
  strings: string[];
  sites: ZoneSite[];
  details: Table<typeof DETAILS>;
  /** The text of a detail that has none among the strings, for a format in which making them all would be slow. */
  lazyText?: (detail: number) => string;
  /** GPU tracks first. */
  tracks: Track[];
  /** Every thread that anything refers to, also those without zones. */
  threads: Thread[];
  /** The main set first. */
  frameSets: FrameSet[];
  messages: Table<typeof MESSAGES>;
  plots: Plot[];
  locks: Lock[];
  memoryPools: MemoryPool[];
  threadRuns: Table<typeof THREAD_RUNS>;
  cpuSlices: Table<typeof CPU_SLICES>;
  sampling?: Sampling;
  /** The bytes of embedded source files, by the path that sites use. */
  sources: Map<string, Uint8Array>;
  /** Ends that closed no zone. */
  strayEnds: Table<typeof STRAY_ENDS>;
  /** All that an export of statistics has, in place of tracks. */
  totals?: ZoneTotal[];
  notes: Notes;
}

/** What only the reader can know about a file. */
export interface Notes {
  /** Where the file ends early, as in "in its GPU zones" or "at byte 1,024". */
  cutShort?: string;
  damage?: Damage;
  /** Whether its profiler tells GPU contexts apart by one byte, and so can run out of ids. */
  hasByteContextIds?: boolean;
  /** Whether a program can post a GPU zone after it has run, so that its CPU time need be no submission. */
  allowsPostedZones?: boolean;
  /**
   * Whether the importer has already paired GPU zones by their timestamps. It then gives a zone that leaked a time in
   * `submits.end`.
   */
  arePairsSettled?: boolean;
  /** Whether each frame's GPU work was placed at the start of the frame, whenever it ran. */
  isGpuClockPinned?: boolean;
  /** Whether the file has rounded the starts of its zones so much that their order is lost. */
  areStartsRounded?: boolean;
  /** What the reader passed over, by a plural noun such as "call stacks". */
  skipped: Map<string, number>;
  /** Sentences on how far its times can be trusted. */
  remarks: string[];
  /** GPU frames that the file placed before the end of the frame ahead, and that were moved there. */
  shiftedFrames: { startNs: Nanoseconds; byNs: Nanoseconds }[];
}

/** Where a file breaks the syntax of its format, and was read all the same. */
export interface Damage {
  places: number;
  /** How many of them cost an event. */
  lostEvents: number;
  /** As in "byte 1,024". */
  first: string;
}

export const STRAY_ENDS = { time: Float64Array, thread: Int32Array, name: Uint32Array };

export interface TrackHeading {
  name: string;
  kind: ZoneKind;
  detail?: string;
  /** Index into `Trace.threads`, for a track that is one thread's. */
  thread?: number;
  process?: TrackProcess;
  /** Whether its one zone only says when the profiler was recording. */
  isRecordingSpan?: boolean;
  /** Among the tracks of one kind, lower groups come first. */
  group?: number;
  /** Whether it is an in-order stream, in which the work of one launch ends before that of the next begins. */
  isInOrderStream?: boolean;
}

export interface Track extends TrackHeading {
  /** All its zones lie between these. Without zones they are Infinity and -Infinity. */
  startNs: Nanoseconds;
  endNs: Nanoseconds;
  zones: Zones;
  /**
   * Whether its begins and ends are known to be in order of time, as a thread's are. Then no zone overlaps a
   * sibling or reaches outside its parent, and only open zones are flagged. It saves passes over the zones.
   */
  isWellNested: boolean;
  /** Row for row with `zones`: when and where each was recorded, or else set going. NaN for one with no such cause. */
  submits?: Table<typeof SUBMITS>;
  /** Row for row with `zones`: a time in the frame to which each belongs. GPU tracks get it once they are checked. */
  frameTimes?: Float64Array;
  suspects: Table<typeof SUSPECTS>;
  /** The zones that ended on another thread, and that thread or NONE. */
  endThreads: Map<number, number>;
}

/**
 * A tree in the order of recording: each zone is followed by all its descendants. It says nothing of time.
 * GPU zones may overlap their siblings, precede them, and reach outside their parents.
 */
export const ZONES = {
  /** For a flagged zone, only where to draw it. */
  start: Float64Array,
  end: Float64Array,
  site: Uint32Array,
  parent: Int32Array,
  /** Row of `Trace.details`. */
  detail: Uint32Array,
  /** A `ZoneFlag`, or 0 for a zone whose times can be trusted. */
  flags: Uint8Array,
};
export type Zones = Table<typeof ZONES>;

export const SUBMITS = { start: Float64Array, end: Float64Array, thread: Int32Array };

/** The flagged zones in order, with the times that the capture really holds for them. */
export const SUSPECTS = { zone: Uint32Array, start: Float64Array, end: Float64Array };

/** What one section adds to its site. Row 0 adds nothing. */
export const DETAILS = { name: Uint32Array, text: Uint32Array, color: Uint32Array };

export interface Thread {
  /** As text, because ids take all of 64 bits. */
  id: string;
  name: string;
}

export interface FrameSet {
  name: string;
  /** The number that the capture's own profiler shows for row 0. */
  firstNumber: number;
  frames: Table<typeof FRAMES>;
  /** The thread on which its frames begin, where the capture says. NONE for one that has no zones. */
  thread?: number;
  /** The threads that draw what that one has made, the last first. While one of them stalls, no frame begins. */
  laterThreads?: number[];
  /** Row for row with `frames`, where that thread hands each frame to another and goes on to the next. */
  handovers?: Table<typeof HANDOVERS>;
  /** Whether its frames are the sections of a zone, and were not marked as frames. */
  isFromZone?: boolean;
  /** For such frames: the number of the last in the whole capture, in which the program may have been told to quit. */
  finalNumber?: number;
  /** Whether the system timed the frames, and the work on them was not traced. Time in no zone is then no wait. */
  isUntraced?: boolean;
  /** The numbers of the frames that the system says the program finished too late. */
  missedDeadlines?: Set<number>;
  /** The display's interval, where the capture has recorded its vsyncs. */
  vsyncNs?: Nanoseconds;
}

/** The part of a frame that a render thread did. The thread is NONE for a frame without one. */
export const HANDOVERS = { thread: Int32Array, start: Float64Array, end: Float64Array };

/** In order of start; pipelined frames overlap. Start-up, shutdown and frames that never ended are `partial`. */
export const FRAMES = { start: Float64Array, end: Float64Array, partial: Uint8Array };

export const Severity = { trace: 0, debug: 1, info: 2, warning: 3, error: 4, fatal: 5 } as const;

export const MESSAGES = {
  time: Float64Array,
  text: Uint32Array,
  color: Uint32Array,
  thread: Int32Array,
  severity: Uint8Array,
  /** 1 where the profiler speaks, and not the program. */
  fromProfiler: Uint8Array,
};

export interface Plot {
  name: string;
  unit: 'number' | 'bytes' | 'percent' | 'watts';
  color: Rgb;
  stepped: boolean;
  points: Table<typeof PLOT_POINTS>;
}

/** In order of time. */
export const PLOT_POINTS = { time: Float64Array, value: Float64Array };

export interface Lock {
  name: string;
  file?: string;
  line?: number;
  /** Whether readers can hold it together. */
  shared: boolean;
  events: Table<typeof LOCK_EVENTS>;
}

export const LockAction = {
  wait: 0,
  obtain: 1,
  release: 2,
  waitShared: 3,
  obtainShared: 4,
  releaseShared: 5,
} as const;

export const LOCK_EVENTS = { time: Float64Array, thread: Int32Array, action: Uint8Array };

export interface MemoryPool {
  name: string;
  allocations: Table<typeof ALLOCATIONS>;
}

export const ALLOCATIONS = { time: Float64Array, freed: Float64Array, size: Float64Array };

/** Why a thread left its processor. */
export const StopReason = {
  unknown: 0,
  waiting: 1,
  preempted: 2,
  uninterruptible: 3,
  fiberSwitch: 4,
} as const;

/** The stretches in which the program's threads ran, thread after thread. */
export const THREAD_RUNS = {
  thread: Int32Array,
  /** When it became ready to run. Whatever ran on `wakeupCpu` then is likely to have woken it. */
  wakeup: Float64Array,
  wakeupCpu: Int16Array,
  start: Float64Array,
  end: Float64Array,
  cpu: Int16Array,
  stopReason: Uint8Array,
};

/** What each processor ran, other programs included, processor after processor. */
export const CPU_SLICES = { cpu: Int16Array, start: Float64Array, end: Float64Array, thread: Int32Array };

/** Call stacks that were taken at a fixed rate while threads ran. Of each, only the place that it is charged to is kept. */
export interface Sampling {
  periodNs: Nanoseconds;
  places: SampledPlace[];
  /** By thread, in order of time. */
  threads: Map<number, Table<typeof SAMPLES>>;
}

export type SampledPlace = Omit<SampledFunction, 'share' | 'place'>;

export const SAMPLES = { time: Float64Array, place: Uint32Array };
