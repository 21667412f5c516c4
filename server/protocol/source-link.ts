import type { ZoneKind } from './capture';

/** All that a capture knows of where a zone came from. */
export interface ZoneOrigin {
  name: string;
  kind: ZoneKind;
  function?: string;
  /** As the compiler was given it, perhaps on another machine or system. */
  file?: string;
  line?: number;
  /** The capture's own copy of `file`. */
  embeddedSource?: string;
}

/** The language server's request from `FindSourceParams` to `SourceSearch`. */
export const FIND_SOURCE = 'gpuZones/findSource';

export interface FindSourceParams {
  origin: ZoneOrigin;
  /** The text of files with unsaved edits, by absolute path. */
  unsaved: [path: string, text: string][];
  /** Local folders, by the path prefix that they stand for in a capture. */
  pathMappings?: Record<string, unknown>;
}

export interface SourcePlace {
  /** Absolute, on this machine. */
  path: string;
  /** Counts from 1. */
  line: number;
  /** False where the capture names this very path, but nothing in the file bears the zone out. */
  confirmed: boolean;
}

export interface SourceSearch {
  /** The likeliest first. More than one means that only the user can tell. */
  places: SourcePlace[];
  /** Files of the right name that do not hold the zone. */
  rejected: string[];
}
