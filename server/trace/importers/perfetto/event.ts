import type { Nanoseconds } from '../../../protocol/capture';
import type { EventLog, LoggedTrack } from '../../model/event-log';
import { annotationLines, type Details } from './annotations';
import type { Descriptors, ThreadId } from './descriptors';
import type { Message } from './message';
import { Interned, Legacy, Task, TrackEvent } from './schema';
import { readLocation, type Sequence, type SourceLocation } from './sequence';
import type { Tracks } from './tracks';

export const UNNAMED = '(unnamed)';

/** Where an event looks up its track, and keeps its texts. */
interface Context {
  log: EventLog;
  descriptors: Descriptors;
  tracks: Tracks;
  details: Details;
}

/** A track event, with what it leaves to its sequence filled in. */
export class Event {
  readonly legacy?: Message;
  readonly name?: string;
  /** Zero for none. */
  readonly uuid: bigint;

  constructor(
    readonly message: Message,
    readonly time: Nanoseconds,
    readonly sequence: Sequence,
    private readonly context: Context,
  ) {
    this.legacy = message.message(TrackEvent.legacy);
    const nameId = message.unsigned(TrackEvent.nameId) ?? this.legacy?.unsigned(Legacy.nameId);
    this.name = message.string(TrackEvent.name) || sequence.text(Interned.eventNames, nameId);
    const own = message.unsigned(TrackEvent.track);
    // A legacy event names track zero to say that its phase decides, and its thread is still the sequence's.
    this.uuid = (this.legacy && own === 0n ? undefined : own) ?? sequence.defaults.track ?? 0n;
  }

  categories(): string[] {
    const { message, sequence } = this;
    const interned = message
      .ids(TrackEvent.categoryIds)
      .map((id) => sequence.text(Interned.categories, id) ?? '');
    return interned.length > 0 ? interned : message.strings(TrackEvent.categories);
  }

  pid(): number | undefined {
    return (
      this.legacy?.int(Legacy.pid) ?? this.context.descriptors.pidOf(this.uuid) ?? this.sequenceThread()?.pid
    );
  }

  thread(): ThreadId | undefined {
    return this.threadWithoutTrack() ?? this.context.descriptors.get(this.uuid)?.thread;
  }

  track(): LoggedTrack {
    const thread = this.threadWithoutTrack();
    return thread ? this.context.tracks.ofThread(thread) : this.context.tracks.ofUuid(this.uuid);
  }

  label(): number {
    return this.context.log.label({ name: this.name ?? UNNAMED, ...this.location() });
  }

  /** For an end, which seldom has a name. */
  labelIfNamed(): number | undefined {
    return this.name === undefined ? undefined : this.context.log.label({ name: this.name });
  }

  detail(): number {
    return this.context.details.of(annotationLines(this.message, this.sequence));
  }

  /** For an instant. */
  text(heading = this.name ?? UNNAMED): string {
    const lines = annotationLines(this.message, this.sequence);
    return lines.length > 0 ? `${heading} (${lines.join(', ')})` : heading;
  }

  private threadWithoutTrack(): ThreadId | undefined {
    const tid = this.legacy?.int(Legacy.tid);
    if (tid !== undefined) return { pid: this.pid() ?? 0, tid };
    return this.sequenceThread();
  }

  /** Not for an event with a type that names track zero, which is the global track. */
  private sequenceThread(): ThreadId | undefined {
    if (this.uuid !== 0n) return undefined;
    return this.legacy || this.message.unsigned(TrackEvent.track) === undefined
      ? this.sequence.thread
      : undefined;
  }

  /** A task's location is where it was posted. */
  private location(): SourceLocation | undefined {
    const { message } = this;
    const inline = message.message(TrackEvent.location);
    if (inline) return readLocation(inline);
    const id =
      message.unsigned(TrackEvent.locationId) ?? message.message(TrackEvent.task)?.unsigned(Task.postedFrom);
    return this.sequence.locations.get(id);
  }
}
