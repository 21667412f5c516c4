import type { TraceBuilder } from '../model/trace-builder';
import type { CaptureInput } from './input';

export interface Importer {
  /** As it stands in the list of formats that can be opened. */
  name: string;
  /** Judges by the first bytes, which `text` has decoded, and never by the file's name. */
  recognises(head: Uint8Array, text: string): boolean;
  /** Throws a `CaptureError` that names the format and the place for a file that it cannot read. */
  read(input: CaptureInput, builder: TraceBuilder): Promise<void>;
}
