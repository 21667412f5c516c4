/** The recorder's process, which the editor and the command line fork. See server/protocol/recording.ts. */

import type { FromRecorder, RecordingRequest, ToRecorder } from '../../protocol/recording';
import { launch } from './launch';
import { attach, type Job, type Outcome } from './record';
import { checkOutput } from './recording-file';
import { replay } from './replay';

const stop = new AbortController();
const programEnded = new AbortController();

process.on('message', ({ type }: ToRecorder) => (type === 'stop' ? stop : programEnded).abort());
// Whoever asked for the recording may be gone, and it must still be whole.
for (const event of ['disconnect', 'SIGINT', 'SIGTERM', 'SIGHUP']) process.on(event, () => stop.abort());
if (!process.connected) stop.abort();

function tell(message: FromRecorder, sent = (): void => undefined): void {
  if (process.send) process.send(message, sent);
  else sent();
}

async function run(job: Job): Promise<Outcome> {
  const { source } = job;
  checkOutput(job.output, job.overwrite ?? false);
  if ('replay' in source) return replay(job, source.replay);
  return 'command' in source ? launch(job, source) : attach(job, source.host, source.port);
}

const request = JSON.parse(process.argv[2]!) as RecordingRequest;
void run({ ...request, stop: stop.signal, programEnded: programEnded.signal, tell })
  .catch((error: unknown) => ({ hasRecording: false, problem: (error as Error).message }))
  .then((outcome) => tell({ type: 'finished', ...outcome }, () => process.exit()));
