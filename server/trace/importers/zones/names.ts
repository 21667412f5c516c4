import { memoised } from '../../../collections';
import type { StringId } from '../../model/trace';
import type { TraceBuilder } from '../../model/trace-builder';
import type { Address, EventReader } from '../../record/event-reader';
import { forAll, type Handlers, type Part } from './handlers';

const ANSWERS = ['StringData', 'ThreadName', 'PlotName', 'FrameName', 'FiberName'] as const;
type Answer = (typeof ANSWERS)[number];

/** The texts that the program sent: as answers to the recorder's queries, or ahead of the event that uses them. */
export class Names implements Part {
  readonly handlers: Handlers;
  private readonly answers = new Map(ANSWERS.map((kind) => [kind, new Map<Address, string>()]));
  private readonly ids = new Map<string, StringId>();
  private pending = '';
  private missing = 0;

  constructor(
    events: EventReader,
    private readonly builder: TraceBuilder,
  ) {
    this.handlers = {
      ...forAll(['SingleStringData', 'SingleStringData8'], () => (this.pending = events.text())),
      ...forAll([...ANSWERS], () => {
        const text = events.text();
        builder.budget.chargeObject(text);
        this.answers.get(events.kind as Answer)!.set(events.address(0), text);
      }),
    };
  }

  /** The text that came ahead of the current event. */
  take(): string {
    const text = this.pending;
    this.pending = '';
    return text;
  }

  idOf(text: string): StringId {
    return memoised(this.ids, text, () => this.builder.addString(text));
  }

  /** Once all events are read. */
  find(kind: Answer, address: Address): string | undefined {
    return this.answers.get(kind)!.get(address);
  }

  /** As `find`, for a name that cannot be done without. */
  get(kind: Answer, address: Address): string {
    return this.find(kind, address) ?? this.standIn(address);
  }

  /** The address keeps different things apart. */
  standIn(address: Address): string {
    this.missing++;
    return `(name missing, 0x${address.toString(16)})`;
  }

  finish(): void {
    if (this.missing === 0) return;
    const names = this.missing === 1 ? '1 name is' : `${this.missing} names are`;
    this.builder.notes.remarks.push(
      `${names} missing: the recording ended before the program had sent them all. The times are not affected.`,
    );
  }
}
