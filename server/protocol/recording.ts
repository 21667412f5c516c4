/** What the editor and the recorder's process say to each other. */

import type { Nanoseconds } from './capture';

export const TRACY_PORT = 8086;
export const RECORDING_EXTENSION = '.zones';

/** The recorder's one argument, as JSON. It starts no program: the editor does, in a terminal or under the debugger. */
export interface RecordingRequest {
  /** A file that does not exist yet. */
  output: string;
  /** Where the program listens, by default on this machine. Or else a recording, which is played back at its own pace. */
  source: { host?: string; port: number } | { replay: string };
}

export type ToRecorder =
  /** Ask for the names that are still missing, and finish. */
  | { type: 'stop' }
  /** The program has ended, so one that has not connected never will. */
  | { type: 'programEnded' };

export type FromRecorder =
  | { type: 'connected'; program: string; tracyVersion: string }
  /** A few times a second. `frameNs` has the main set's frames since the last such message. */
  | { type: 'progress'; elapsedNs: Nanoseconds; zones: number; bytes: number; frameNs: Nanoseconds[] }
  /** The last message. Without a recording no file is left. A `problem` is a sentence, such as that the disk is full. */
  | { type: 'finished'; hasRecording: boolean; problem?: string };
