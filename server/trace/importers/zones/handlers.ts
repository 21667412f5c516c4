/** A recording is read by several parts, each of which handles some kinds of event. */

import type { EventReader } from '../../record/event-reader';
import type { EventKind } from '../../record/event-table';

/** Each reads the current event. */
export type Handlers = Partial<Record<EventKind, () => void>>;

/** The reader of one subject, such as locks. */
export interface Part {
  handlers: Handlers;
  /** Names come after the events that use them, so most of the trace is filled only now. */
  finish?(): void;
}

/** One handler for events that differ only in what is passed over, such as a call stack. */
export const forAll = (kinds: EventKind[], handler: () => void): Handlers =>
  Object.fromEntries(kinds.map((kind) => [kind, handler]));

/** Three bytes, blue first. */
export const colorAt = (events: EventReader, offset: number): number =>
  events.u16(offset) | (events.u8(offset + 2) << 16);
