import type { Nanoseconds } from '../../../protocol/capture';
import type { EventLog, LoggedTrack } from '../../model/event-log';
import type { ChromeEvent, Word } from './event';
import { FRAME_MARKERS, type FrameMarker } from './producers';

interface Mark {
  start: Nanoseconds;
  /** Undefined for an instant, whose frame lasts until the next. */
  end?: Nanoseconds;
  number: number;
}

/** Collects the frames that a producer marks in its own way. */
export class Frames {
  private readonly markersByName = new Map<Word, FrameMarker | null>();
  private readonly marks = new Map<FrameMarker, Map<LoggedTrack, Mark[]>>();

  constructor(
    private readonly event: ChromeEvent,
    private readonly log: EventLog,
  ) {}

  /** Takes the current event, if it marks a frame. */
  consider(track: LoggedTrack, start: Nanoseconds, end?: Nanoseconds): void {
    const { event } = this;
    const marker = this.markerNamed(event.name);
    if (!marker?.category.test(event.textOf(event.category))) return;
    const tracks = this.marks.get(marker) ?? this.marks.set(marker, new Map()).get(marker)!;
    const marks = tracks.get(track) ?? tracks.set(track, []).get(track)!;
    marks.push({ start, end, number: Number(marker.name.exec(event.textOf(event.name))![1] ?? 1) });
  }

  finish(): void {
    for (const [marker, tracks] of this.marks) {
      // Each rank of a job and each tab of a browser has frames of its own. The busiest stands for all.
      const marks = [...tracks.values()].reduce((most, each) => (each.length > most.length ? each : most));
      marks.sort((a, b) => a.start - b.start);
      const frames = this.log.addFrameSet(marker.set, marks[0]!.number);
      marks.forEach(({ start, end }, index) => {
        const until = end ?? marks[index + 1]?.start ?? NaN;
        if (until >= start) frames.push({ start, end: until, partial: 0 });
      });
    }
  }

  private markerNamed(word: Word): FrameMarker | null {
    const known = this.markersByName.get(word);
    if (known !== undefined) return known;
    const text = this.event.textOf(word);
    const marker = FRAME_MARKERS.find(({ name }) => name.test(text)) ?? null;
    this.markersByName.set(word, marker);
    return marker;
  }
}
