import { memoised } from '../../../collections';
import type { Nanoseconds } from '../../../protocol/capture';
import type { EventLog, LoggedTrack } from '../../model/event-log';
import type { ChromeEvent } from './event';
import { EXPORTED, FRAME_MARKERS, type FrameMarker } from './producers';
import { type Word, WordMap } from './words';

interface Mark {
  start: Nanoseconds;
  /** Undefined for an instant, whose frame lasts until the next. */
  end?: Nanoseconds;
  number: number;
}

const markerWith = (text: string): FrameMarker | null =>
  FRAME_MARKERS.find(({ name }) => name.test(text)) ?? null;

/** Collects the frames that a producer marks in its own way. */
export class Frames {
  private readonly markersByName = new WordMap<FrameMarker | null>();
  private readonly marks = new Map<FrameMarker, Map<LoggedTrack, Mark[]>>();
  /** The set that an export is in the middle of. */
  private exported?: { name: Word; firstNumber: number; frames: ReturnType<EventLog['addFrameSet']> };

  constructor(
    private readonly event: ChromeEvent,
    private readonly log: EventLog,
  ) {}

  /** Takes the current event, if it marks a frame. */
  consider(track: LoggedTrack, start: Nanoseconds, end?: Nanoseconds): void {
    const { event } = this;
    const marker = this.markerNamed(event.name);
    if (!marker?.category.test(event.textOf(event.category))) return;
    const tracks = memoised(this.marks, marker, () => new Map<LoggedTrack, Mark[]>());
    const marks = memoised(tracks, track, () => []);
    marks.push({ start, end, number: Number(marker.name.exec(event.textOf(event.name))![1] ?? 1) });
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
    for (const [marker, tracks] of this.marks) {
      // Each rank of a job and each tab of a browser has frames of its own. Only the track with the most is used.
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
    return this.markersByName.set(word, markerWith(this.event.textOf(word)));
  }
}
