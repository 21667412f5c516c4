/** The frames that a producer marks with events of its own, in Chrome JSON or in Perfetto's format. */

import { memoised, MultiMap } from '../../collections';
import type { Nanoseconds } from '../../protocol/capture';
import type { EventLog, LoggedTrack } from '../model/event-log';
import { percentiles } from '../model/percentile';
import { firstIndex } from '../model/search';
import type { FrameSet } from '../model/trace';

/** A zone that is a frame, or an instant that ends one. The name's first group is the frame's number. */
export interface FrameMarker {
  set: string;
  name: RegExp;
  category: RegExp;
  /** The thread of the marker's process that does a frame's work, where timing would not tell. */
  thread?: string;
  /** The threads, of any process, through which a frame then passes, the last first. */
  laterThreads?: string[];
  /** For a program that draws only when something changes: the instant that shows a frame to be late, and not unneeded. */
  dropped?: string;
}

const FRAME_MARKERS: FrameMarker[] = [
  // PyTorch repeats each step on the GPU's stream, as a `gpu_user_annotation`.
  { set: 'ProfilerStep', name: /^ProfilerStep#(\d{1,15})$/, category: /^(?!\w+_user_annotation)/i },
  { set: 'model_run', name: /^model_run$/, category: /^Session$/ },
  {
    set: 'DrawFrame',
    name: /^DrawFrame$/,
    category: /devtools\.timeline\.frame/,
    thread: 'CrRendererMain',
    laterThreads: ['CrGpuMain', 'VizCompositorThread'],
    dropped: 'DroppedFrame',
  },
];

interface Mark {
  start: Nanoseconds;
  /** Undefined for an instant, whose frame lasts until the next. */
  end?: Nanoseconds;
  number: number;
}

/** A wait of more frames than this, of which none is dropped, is a page that had nothing to draw. */
const LEAST_IDLE_FRAMES = 3;
/** A drop in a shorter frame is of an update that did not hold the picture up. */
const LEAST_LATE_FRAMES = 1.5;

export const markerWith = (text: string): FrameMarker | null =>
  FRAME_MARKERS.find(({ name, dropped }) => name.test(text) || text === dropped) ?? null;

export class MarkedFrames {
  private readonly marks = new Map<FrameMarker, Map<LoggedTrack, Mark[]>>();
  private readonly drops = new MultiMap<LoggedTrack, Nanoseconds>();

  /** Takes an event that has the name and the category of `marker`. */
  add(marker: FrameMarker, name: string, track: LoggedTrack, start: Nanoseconds, end?: Nanoseconds): void {
    if (name === marker.dropped) {
      this.drops.add(track, start);
      return;
    }
    const tracks = memoised(this.marks, marker, () => new Map<LoggedTrack, Mark[]>());
    memoised(tracks, track, () => []).push({ start, end, number: Number(marker.name.exec(name)![1] ?? 1) });
  }

  /** @param threadsNamed Gives the tracks of the threads with a name, in all processes. */
  finish(log: EventLog, threadsNamed: (name: string) => LoggedTrack[]): void {
    for (const [marker, tracks] of this.marks) {
      // Each rank of a job and each tab of a browser has frames of its own. Only the thread with the most is used.
      const [track, marks] = [...tracks].reduce((most, each) =>
        each[1].length > most[1].length ? each : most,
      );
      marks.sort((a, b) => a.start - b.start);
      const worker = (marker.thread ? threadsNamed(marker.thread) : []).find(
        ({ process }) => process === track.process,
      );
      const later = (marker.laterThreads ?? []).flatMap(threadsNamed);
      // The thread that marks the frames is the first of those that draw them.
      if (worker && worker !== track) later.push(track);
      const [drops, late] = [this.drops.get(track), new Set<number>()];
      // A file with no dropped frame may be from a version that does not report them.
      const frames = log.addFrameSet(
        marker.set,
        marks[0]!.number,
        worker,
        later,
        drops.length > 0 ? late : undefined,
      );
      marks.forEach(({ start, end }, index) => {
        const until = end ?? marks[index + 1]?.start ?? NaN;
        if (until >= start) frames.push({ start, end: until, partial: 0 });
      });
      for (const row of applyDrops(frames.finish(), drops)) late.add(marks[0]!.number + row);
    }
  }
}

/** Sets the time aside in which a page had nothing to draw, and returns the rows of the frames that came late. */
function applyDrops({ start, end, partial }: FrameSet['frames'], drops: Nanoseconds[]): number[] {
  if (drops.length === 0 || start.length === 0) return [];
  drops.sort((a, b) => a - b);
  // Most frames of a slow page miss vsync.
  const [intervalNs] = percentiles(
    end.map((time, row) => time - start[row]!),
    [25],
  );
  const late: number[] = [];
  for (const [row, endNs] of end.entries()) {
    const firstDropNs = drops[firstIndex(0, drops.length, (at) => drops[at]! >= start[row]!)] ?? Infinity;
    const wasIdle = Math.min(firstDropNs, endNs) - start[row]! > LEAST_IDLE_FRAMES * intervalNs;
    if (firstDropNs >= endNs) partial[row] = Number(wasIdle);
    else {
      if (wasIdle) start[row] = firstDropNs - intervalNs;
      if (endNs - start[row]! > LEAST_LATE_FRAMES * intervalNs) late.push(row);
    }
  }
  return late;
}
