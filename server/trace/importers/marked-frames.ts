/** The frames that a producer marks with events of its own, in Chrome JSON or in Perfetto's format. */

import { memoised, MultiMap } from '../../collections';
import type { Nanoseconds } from '../../protocol/capture';
import type { EventLog, LoggedTrack } from '../model/event-log';
import { median, percentiles } from '../model/percentile';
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
  /** For a program that draws only when something changes. */
  onDemand?: {
    /** The instant at each vsync for which it is ready to draw. */
    vsync: string;
    /** The instant that shows a frame to be late, and not unneeded. */
    dropped: string;
    /** An argument that only the versions which report drops have. */
    laterArgument: string;
  };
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
    onDemand: { vsync: 'BeginFrame', dropped: 'DroppedFrame', laterArgument: 'frameSeqId' },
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
  FRAME_MARKERS.find(
    ({ name, onDemand }) => name.test(text) || text === onDemand?.dropped || text === onDemand?.vsync,
  ) ?? null;

/** An event with the name and the category of a marker. */
interface MarkingEvent extends Pick<Mark, 'start' | 'end'> {
  name: string;
  track: LoggedTrack;
  /** Its arguments. */
  text: string;
}

export class MarkedFrames {
  private readonly marks = new Map<FrameMarker, Map<LoggedTrack, Mark[]>>();
  private readonly drops = new MultiMap<LoggedTrack, Nanoseconds>();
  private readonly vsyncs = new MultiMap<LoggedTrack, Nanoseconds>();
  /** Otherwise the lack of a drop shows nothing. */
  private reportsDrops = false;

  add(marker: FrameMarker, { name, track, text, start, end }: MarkingEvent): void {
    const { onDemand } = marker;
    this.reportsDrops ||= !!onDemand && (name === onDemand.dropped || text.includes(onDemand.laterArgument));
    if (name === onDemand?.dropped) this.drops.add(track, start);
    else if (name === onDemand?.vsync) this.vsyncs.add(track, start);
    else {
      const tracks = memoised(this.marks, marker, () => new Map<LoggedTrack, Mark[]>());
      memoised(tracks, track, () => []).push({ start, end, number: Number(marker.name.exec(name)![1] ?? 1) });
    }
  }

  /** @param threadsNamed Gives the tracks of the threads with a name, in all processes. */
  finish(log: EventLog, threadsNamed: (name: string) => LoggedTrack[]): void {
    for (const [marker, tracks] of this.marks) {
      const workers = marker.thread ? threadsNamed(marker.thread) : [];
      const workerOf = (track: LoggedTrack): LoggedTrack | undefined =>
        workers.find(({ process }) => process === track.process);
      // A browser's own window has frames too, and so has each tab and each rank of a job. The one with the most is used.
      const [busiest] = [...tracks]
        .filter(([track]) => workers.length === 0 || workerOf(track))
        .sort((a, b) => b[1].length - a[1].length);
      if (!busiest) continue;
      const [track, marks] = busiest;
      marks.sort((a, b) => a.start - b.start);
      const worker = workerOf(track);
      const later = (marker.laterThreads ?? []).flatMap(threadsNamed);
      // The thread that marks the frames is the first of those that draw them.
      if (worker && worker !== track) later.push(track);
      const firstNumber = marks[0]!.number;
      const missedDeadlines = marker.onDemand && this.reportsDrops ? new Set<number>() : undefined;
      const vsyncNs = usualIntervalOf(this.vsyncs.get(track));
      const frames = log.addFrameSet({
        name: marker.set,
        firstNumber,
        track: worker,
        later,
        missedDeadlines,
        vsyncNs,
      });
      marks.forEach(({ start, end }, index) => {
        const until = end ?? marks[index + 1]?.start ?? NaN;
        if (until >= start) frames.push({ start, end: until, partial: 0 });
      });
      if (missedDeadlines && frames.length > 0)
        for (const row of applyDrops(frames.finish(), this.drops.get(track)))
          missedDeadlines.add(firstNumber + row);
    }
  }
}

function usualIntervalOf(times: Nanoseconds[]): Nanoseconds | undefined {
  const sorted = Float64Array.from(times).sort();
  return times.length > 1 ? median(sorted.slice(1).map((time, at) => time - sorted[at]!)) : undefined;
}

/** Sets the time aside in which a page had nothing to draw, and returns the rows of the frames that came late. */
function applyDrops({ start, end, partial }: FrameSet['frames'], drops: Nanoseconds[]): number[] {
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
