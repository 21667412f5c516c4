import type { TraceBuilder } from '../../model/trace-builder';
import type { EventReader } from '../../record/event-reader';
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
