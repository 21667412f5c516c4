import type { FromRecorder, RecordingRequest } from '../../protocol/recording';
import type { Ending } from './container';
import { type Client, dismiss, endpointsOf, findClient } from './handshake';
import { RecordingFile } from './recording-file';
import { Session } from './session';
import type { Tally } from './tally';
import { releaseOf } from './versions';
import type { Welcome } from './welcome';

const PROGRESS_MS = 200;
/** How long a recording that is ending waits for the next of its last names. */
const LAST_NAMES_MS = 5000;

export type Outcome = Omit<Extract<FromRecorder, { type: 'finished' }>, 'type'>;

/** A request, and the ways to and from whoever made it. */
export interface Job extends RecordingRequest {
  stop: AbortSignal;
  programEnded: AbortSignal;
  tell: (message: FromRecorder) => void;
}

export const TRACY_HINT = 'Was it built with Tracy, and with TRACY_ENABLE defined?';

const NOTES: Partial<Record<Ending, string>> = {
  crashed: 'The program crashed.',
  dropped: 'The connection closed before the program said that it was exiting.',
};

const NAMES_MISSING = 'The program stopped answering, so some names are missing.';

export async function attach(job: Job, host: string | undefined, port: number): Promise<Outcome> {
  const giveUp = AbortSignal.any([job.stop, job.programEnded]);
  const client = await findClient(() => endpointsOf(host, port), giveUp, job.answerMs);
  if (client) return recordClient(job, client);
  const place = `port ${port} of ${host ?? 'this machine'}`;
  throw new Error(
    job.programEnded.aborted
      ? `The program ended without listening on ${place}. ${TRACY_HINT}`
      : `No program listened on ${place}. Is it running, and was it built with TRACY_ENABLE defined?`,
  );
}

export async function recordClient(job: Job, { link, welcome, content }: Client): Promise<Outcome> {
  let file: RecordingFile;
  try {
    file = new RecordingFile(job.output, job.overwrite ?? false, content);
  } catch (error) {
    await dismiss(link);
    throw error;
  }
  const session = new Session(welcome, file, (queries) => link.write(queries));
  const endProgress = showProgress(job, welcome, session.tally, file);

  await new Promise<void>((resolve) => {
    let deadline: NodeJS.Timeout | undefined;
    const finish = (): void => {
      clearTimeout(deadline);
      link.off('data', receive).off('close', finish);
      job.stop.removeEventListener('abort', stop);
      resolve();
    };
    const review = (): void => {
      if (session.isDone) finish();
      else if (session.isEnding) deadline ??= setTimeout(finish, LAST_NAMES_MS);
    };
    const receive = (bytes: Buffer): void => {
      const { answers } = session.names;
      session.receive(bytes);
      if (session.names.answers > answers) deadline?.refresh();
      review();
    };
    const stop = (): void => {
      session.stop();
      review();
    };
    link.on('data', receive).on('close', finish).resume();
    job.stop.addEventListener('abort', stop);
    if (job.stop.aborted) stop();
    if (link.closed) finish();
  });

  const ending = session.end();
  await link.hangUp();
  endProgress();
  file.close();
  const fault =
    session.fault && `The program broke Tracy's protocol: ${session.fault}. What came before is kept.`;
  return {
    hasRecording: true,
    problem: problemOf(file) ?? fault,
    note: NOTES[ending] ?? (session.names.areComplete ? undefined : NAMES_MISSING),
  };
}

export const problemOf = ({ failure }: RecordingFile): string | undefined =>
  failure && `Cannot write more of the recording: ${failure}. What came before is kept.`;

/** Gives the function that ends it, with the last figures. */
export function showProgress({ tell }: Job, welcome: Welcome, tally: Tally, file: RecordingFile): () => void {
  tell({ type: 'connected', program: welcome.program, tracyVersion: releaseOf(welcome.protocol)! });
  const report = (): void => tell(tally.takeProgress(file.bytes));
  const timer = setInterval(report, PROGRESS_MS);
  return () => {
    clearInterval(timer);
    report();
  };
}
