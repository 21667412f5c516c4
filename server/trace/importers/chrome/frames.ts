import type { Nanoseconds } from '../../../protocol/capture';
import type { EventLog } from '../../model/event-log';
import { type FrameMarker, MarkedFrames, markerWith } from '../marked-frames';
import type { ChromeEvent } from './event';
import { EXPORTED } from './producers';
import type { Threads } from './threads';
import { type Word, WordMap } from './words';

/** Collects the frames that a producer marks in its own way. */
export class Frames {
  private readonly markersByName = new WordMap<FrameMarker | null>();
  private readonly marked = new MarkedFrames();
  /** The set that an export is in the middle of. */
  private exported?: { name: Word; firstNumber: number; frames: ReturnType<EventLog['addFrameSet']> };

  constructor(
    private readonly event: ChromeEvent,
    private readonly threads: Threads,
    private readonly log: EventLog,
  ) {}

  /** Takes the current event, if it marks a frame. */
  consider(start: Nanoseconds, end?: Nanoseconds, text = ''): void {
    const { event } = this;
    const marker = this.markerNamed(event.name);
    if (marker?.category.test(event.textOf(event.category)))
      this.marked.add(marker, {
        name: event.textOf(event.name),
        track: this.threads.thread().track,
        text,
        start,
        end,
      });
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
      this.exported = {
        name,
        firstNumber: number,
        frames: this.log.addFrameSet({ name: event.textOf(name), firstNumber: number }),
      };
    this.exported.frames.push({ start, end, partial: Number(category === EXPORTED.partialFrame) });
    return true;
  }

  finish(): void {
    // An export has already listed the frames that its zones mark.
    if (!this.exported) this.marked.finish(this.log, (name) => this.threads.named(name));
  }

  private markerNamed(word: Word): FrameMarker | null {
    const known = this.markersByName.get(word);
    if (known !== undefined) return known;
    return this.markersByName.set(word, markerWith(this.event.textOf(word)));
  }
}
