import { memoised, MultiMap } from '../../../collections';
import type { Nanoseconds } from '../../../protocol/capture';
import type { EventLog } from '../../model/event-log';
import { percentiles } from '../../model/percentile';
import { firstIndex } from '../../model/search';
import type { FrameSet } from '../../model/trace';
import type { ChromeEvent } from './event';
import type { Thread } from './process';
import { EXPORTED, FRAME_MARKERS, type FrameMarker } from './producers';
import type { Threads } from './threads';
import { type Word, WordMap } from './words';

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

const markerWith = (text: string): FrameMarker | null =>
  FRAME_MARKERS.find(({ name, dropped }) => name.test(text) || text === dropped) ?? null;

/** Collects the frames that a producer marks in its own way. */
export class Frames {
  private readonly markersByName = new WordMap<FrameMarker | null>();
  private readonly marks = new Map<FrameMarker, Map<Thread, Mark[]>>();
  private readonly drops = new MultiMap<Thread, Nanoseconds>();
  /** The set that an export is in the middle of. */
  private exported?: { name: Word; firstNumber: number; frames: ReturnType<EventLog['addFrameSet']> };

  constructor(
    private readonly event: ChromeEvent,
    private readonly threads: Threads,
    private readonly log: EventLog,
  ) {}

  /** Takes the current event, if it marks a frame. */
  consider(start: Nanoseconds, end?: Nanoseconds): void {
    const { event } = this;
    const marker = this.markerNamed(event.name);
    if (!marker?.category.test(event.textOf(event.category))) return;
    const [thread, name] = [this.threads.thread(), event.textOf(event.name)];
    if (name === marker.dropped) this.drops.add(thread, start);
    else {
      const threads = memoised(this.marks, marker, () => new Map<Thread, Mark[]>());
      memoised(threads, thread, () => []).push({
        start,
        end,
        number: Number(marker.name.exec(name)![1] ?? 1),
      });
    }
  }

  /** Takes the current event and returns true, if it is a frame that `gpu-zones export` wrote. */
  takeExported(start: Nanoseconds): boolean {
    const { event } = this;
    const category = event.textOf(event.category);
    if (category !== EXPORTED.frame && category !== EXPORTED.partialFrame) return false;
    const { name } = event;
    const number = Number(event.idText);
    const end = start + Math.round(event.duration.since(0));
    if (!(end >= start && Number.isSafeInteger(number))) return false;

    if (this.exported?.name !== name || number !== this.exported.firstNumber + this.exported.frames.length)
      this.exported = { name, firstNumber: number, frames: this.log.addFrameSet(event.textOf(name), number) };
    this.exported.frames.push({ start, end, partial: Number(category === EXPORTED.partialFrame) });
    return true;
  }

  finish(): void {
    // An export has already listed the frames that its zones mark.
    if (this.exported) return;
    for (const [marker, threads] of this.marks) {
      // Each rank of a job and each tab of a browser has frames of its own. Only the thread with the most is used.
      const [thread, marks] = [...threads].reduce((most, each) =>
        each[1].length > most[1].length ? each : most,
      );
      marks.sort((a, b) => a.start - b.start);
      const worker = [...thread.process.threads.values()].find(({ name }) => marker.thread?.test(name));
      const later = (marker.laterThreads ?? []).flatMap((name) => this.threads.named(name));
      // The thread that marks the frames is the first of those that draw them.
      if (worker && worker !== thread) later.push(thread);
      const [drops, late] = [this.drops.get(thread), new Set<number>()];
      const frames = this.log.addFrameSet(
        marker.set,
        marks[0]!.number,
        worker?.track,
        later.map(({ track }) => track),
        // A file with no dropped frame may be from a version that does not report them.
        drops.length > 0 ? late : undefined,
      );
      marks.forEach(({ start, end }, index) => {
        const until = end ?? marks[index + 1]?.start ?? NaN;
        if (until >= start) frames.push({ start, end: until, partial: 0 });
      });
      for (const row of applyDrops(frames.finish(), drops)) late.add(marks[0]!.number + row);
    }
  }

  private markerNamed(word: Word): FrameMarker | null {
    const known = this.markersByName.get(word);
    if (known !== undefined) return known;
    return this.markersByName.set(word, markerWith(this.event.textOf(word)));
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
