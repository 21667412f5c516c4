import type { TraceBuilder } from '../model/trace-builder';
import type { CaptureInput } from './input';

/** The bytes of a file. */
export interface CaptureFile {
  size: number;
  /** Returns fewer bytes only at the end of the file. It may put them in `room`, which must be long enough. */
  read(position: number, length: number, room?: Uint8Array): Uint8Array;
  /** Absent for a capture that is not on disk. For finding the files beside it and wording a refusal, never for choosing a reader. */
  path?: string;
}

export type Progress = (fraction: number) => void;

export interface Importer {
  /** As it stands in the list of formats that can be opened. */
  name: string;
  /** Judges by the first bytes, which `text` has decoded, and never by the file's name. */
  recognises(head: Uint8Array, text: string): boolean;
  /** Throws a `CaptureError` that names the format and the place for a file that it cannot read. */
  read(input: CaptureInput, builder: TraceBuilder): Promise<void>;
}
