import { NONE } from '../../model/trace';
import { viewOf } from './bytes';
import { ExactTime } from './exact-time';
import { unescape } from './json-cursor';
import type { Word } from './words';

/** A value that is left where it is in the event's bytes, because it is seldom the same twice. */
export class Span {
  start = 0;
  end = 0;

  get isEmpty(): boolean {
    return this.end === this.start;
  }

  set(start: number, end: number): void {
    this.start = start;
    this.end = end;
  }
}

/**
 * The event that was read last. One object is reused for all events, and each of its texts is a `Word`: an index into
 * `texts`.
 */
export class ChromeEvent {
  /** A part of the file around it. */
  bytes: Buffer = Buffer.alloc(0);
  view = viewOf(this.bytes);
  /** The text of each word. */
  readonly texts: string[] = [];

  phaseWord: Word = NONE;
  name: Word = NONE;
  category: Word = NONE;
  pid: Word = NONE;
  tid: Word = NONE;
  readonly time = new ExactTime();
  readonly duration = new ExactTime();
  /** Empty also for `{}`. */
  readonly args = new Span();
  readonly id = new Span();
  bindsToEnclosing = false;

  /** Whether any of the fields below is set. */
  hasRareFields = false;
  /** rocprof's times before it rounded them. */
  readonly exactStart = new ExactTime();
  readonly exactEnd = new ExactTime();
  idIsLocal = false;
  scope: Word = NONE;
  readonly bindId = new Span();
  /** `bindId` is the correlation id that a GPU runtime gives to a call and to the work which it launches. */
  isCorrelated = false;
  flowsIn = false;
  flowsOut = false;
  file: Word = NONE;
  line: Word = NONE;
  function: Word = NONE;
  /** `file:line`. */
  location: Word = NONE;
  pythonStack: Word = NONE;
  hasCallStack = false;
  /** In an export of ours: a key of `ZoneFlag`. */
  excluded: Word = NONE;

  get phase(): string {
    return this.textOf(this.phaseWord);
  }

  get arguments(): Buffer {
    return this.args.isEmpty ? Buffer.from('{}') : this.bytes.subarray(this.args.start, this.args.end);
  }

  get idText(): string {
    return this.id.isEmpty ? '' : unescape(this.bytes.toString('utf8', this.id.start, this.id.end));
  }

  textOf(word: Word): string {
    return word === NONE ? '' : this.texts[word]!;
  }

  lieIn(bytes: Buffer): void {
    this.bytes = bytes;
    this.view = viewOf(bytes);
  }

  clear(): void {
    this.phaseWord = this.name = this.category = this.pid = this.tid = NONE;
    this.time.seconds = this.duration.seconds = NaN;
    this.args.set(0, 0);
    this.id.set(0, 0);
    this.bindsToEnclosing = false;
    if (this.hasRareFields) this.clearRareFields();
  }

  clearRareFields(): void {
    this.exactStart.seconds = this.exactEnd.seconds = NaN;
    this.scope =
      this.file =
      this.line =
      this.function =
      this.location =
      this.pythonStack =
      this.excluded =
        NONE;
    this.idIsLocal =
      this.isCorrelated =
      this.flowsIn =
      this.flowsOut =
      this.hasCallStack =
      this.hasRareFields =
        false;
    this.bindId.set(0, 0);
  }
}
