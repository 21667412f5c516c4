/**
 * What a capture format must provide. To add one, write its importer in a folder of its own, and list it in index.ts.
 */

import type { TraceBuilder } from '../model/trace-builder';
import type { CaptureInput } from './input';

export interface Importer {
  /** The format's name, for the message that lists the formats which can be opened. */
  name: string;
  /** Judges by the first bytes, which `text` has decoded, and never by the file's name. */
  recognises(head: Uint8Array, text: string): boolean;
  /**
   * Fills `builder`, and sets its `format`. For a file that it cannot read, it throws a `CaptureError` that names the
   * format and the place. A file that only ends early is read that far, and noted in `builder.notes.cutShort`.
   */
  read(input: CaptureInput, builder: TraceBuilder): Promise<void>;
}
