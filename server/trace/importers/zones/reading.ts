import type { TraceBuilder } from '../../model/trace-builder';
import type { EventReader } from '../../record/event-reader';
import type { EventKind } from '../../record/event-table';
import type { Welcome } from '../../record/welcome';
import type { Clock } from './clock';
import type { Locations } from './locations';
import type { Names } from './names';
import type { Threads } from './threads';

/** What the readers of a recording's events share. */
export interface Reading {
  builder: TraceBuilder;
  welcome: Welcome;
  events: EventReader;
  clock: Clock;
  names: Names;
  locations: Locations;
  threads: Threads;
}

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
