/**
 * What `gpu-zones export` knows of a trace and Tracy's layout has no room for, such as why a zone is excluded.
 * It travels as embedded files, which Tracy ignores: an index in JSON, and tables stored column after column.
 * Users keep these files, so a change of layout takes a new `VERSION`, and the old must still be read.
 */

import type { ZoneSite } from '../../../protocol/capture';
import type { FrameSet, Notes, TrackHeading } from '../../model/trace';
import { version } from './version';

/** The oldest layout that is read by Tracy 0.9 to 0.14. */
export const EXPORTED_VERSION = version(0, 9, 0);
export const VERSION = 1;
export const FOLDER = '<gpu-zones>/';

/** The notes that say how to judge the zones. */
export const NOTES = [
  'hasByteContextIds',
  'allowsPostedZones',
  'arePairsSettled',
  'isGpuClockPinned',
] as const satisfies (keyof Notes)[];

export interface Index {
  version: number;
  /** Where open zones end. */
  endNs: number;
  notes: string[];
  remarks: string[];
  /** In the order of `locationId`. A name is there only if the location has another. */
  sites: (Pick<ZoneSite, 'kind' | 'role'> & { name?: string })[];
  /** Lanes are indexes of the file's threads. */
  tracks: { heading: TrackHeading; lanes: number[]; hasSubmits: boolean }[];
  frameSets: Omit<FrameSet, 'frames'>[];
  strayNames: string[];
}

/** A table that is not there has no rows. Those of tracks and frame sets carry the number of theirs. */
export const TABLES = {
  /** In the order of recording. `moved` is how much later a zone stands in the file, and `lacks` is of `Lacks`. */
  rows: { moved: Int32Array, flags: Uint8Array, lacks: Uint8Array },
  /** The times that were recorded for the flagged zones. */
  suspects: { zone: Uint32Array, start: Float64Array, end: Float64Array },
  /** The zones that ended on another thread. */
  crossings: { zone: Uint32Array, thread: Uint32Array },
  /** The ends that closed no zone. A name is an index into `strayNames`. */
  strays: { time: Float64Array, thread: Uint32Array, name: Uint32Array },
  frames: { start: Float64Array, end: Float64Array, partial: Uint8Array },
  shifts: { startNs: Float64Array, byNs: Float64Array },
  messages: { severity: Uint8Array, fromProfiler: Uint8Array },
};

/** Which of a GPU zone's CPU times are made up. */
export const Lacks = { submit: 1, submitEnd: 2 } as const;

export const pathOf = (name: keyof typeof TABLES | 'index', number = 0): string =>
  `${FOLDER}${name}-${number}`;

/** The ids 0 and 32,767 mean no location. */
export const STATIC_LOCATIONS = 2 ** 15 - 2;

/** Of a site, unsigned. The sites beyond the static ids count down from -1. */
export const locationId = (site: number): number =>
  site < STATIC_LOCATIONS ? site + 1 : 2 ** 16 - 1 - (site - STATIC_LOCATIONS);
