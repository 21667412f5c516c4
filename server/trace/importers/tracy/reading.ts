import type { TraceBuilder } from '../../model/trace-builder';
import type { Locations } from './locations';
import type { Payload } from './payload';
import type { Strings } from './strings';
import type { Threads } from './threads';
import type { Version } from './version';

/** What the readers of a file's later parts share. */
export interface Reading {
  payload: Payload;
  version: Version;
  builder: TraceBuilder;
  strings: Strings;
  threads: Threads;
  locations: Locations;
}
