import type { Launch, RecordingRequest } from '../../server/protocol/recording';

/** What one recording is of, once it is under way. */
export interface Subject {
  source: Exclude<RecordingRequest['source'], Launch>;
  /** Only for a program that we started. */
  program?: StartedProgram;
}

export interface StartedProgram {
  /** With a sentence on how it ended, if that was not well. It never settles where the end cannot be seen. */
  ended: Promise<string | undefined>;
  end(): void;
  /** How often the debugger has paused it. */
  pauses?: () => number;
}

export function describeExit(what: string, code: number | undefined): string | undefined {
  return code ? `${what} ended with exit code ${code}.` : undefined;
}
