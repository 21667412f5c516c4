import type { TraceBuilder } from '../model/trace-builder';

/** The bytes of a capture. */
export interface CaptureFile {
  size: number;
  /** Returns fewer bytes only at the end of the file. */
  read(position: number, length: number): Uint8Array;
}

export type Progress = (fraction: number) => void;

export interface Importer {
  /** As it stands in the list of formats that can be opened. */
  name: string;
  /** Judges by the first bytes of the file, never by its name. */
  recognises(head: Uint8Array): boolean;
  /** Throws a `CaptureError` for a file that it cannot read. */
  read(file: CaptureFile, builder: TraceBuilder, progress: Progress): Promise<void>;
}
