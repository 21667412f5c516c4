/**
 * A profiler that keeps one stack for all threads does not say which thread recorded a GPU zone. This infers it from
 * the CPU zones.
 */

import type { Nanoseconds } from '../../protocol/capture';
import { firstIndex } from '../model/search';
import { NONE, type Trace, type Track } from '../model/trace';

export interface Recorders {
  /** Whether more than one thread was at work when a begin or an end was recorded. */
  areSeveral: boolean;
  /** Whether a zone was begun and ended while different threads, and only those, were at work. */
  areDifferent: boolean;
}

export function recordersOf({ tracks }: Trace, { submits }: Track, zones: number[]): Recorders {
  const threads = tracks.filter(({ kind }) => kind === 'cpu');
  const atWork = (time: Nanoseconds): Track[] => threads.filter((thread) => isInZone(thread, time));
  const pairs = zones.map((zone) => ({
    begin: atWork(submits!.start[zone]!),
    end: atWork(submits!.end[zone]!),
  }));
  return {
    areSeveral: new Set(pairs.flatMap(({ begin, end }) => [...begin, ...end])).size > 1,
    areDifferent: pairs.some(
      ({ begin, end }) => begin.length > 0 && end.length > 0 && !begin.some((thread) => end.includes(thread)),
    ),
  };
}

function isInZone({ zones: { start, end, parent, length } }: Track, time: Nanoseconds): boolean {
  let zone = firstIndex(0, length, (row) => start[row]! > time) - 1;
  while (zone !== NONE && !(end[zone]! >= time)) zone = parent[zone]!;
  return zone !== NONE;
}
