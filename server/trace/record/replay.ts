import { createReadStream } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { RecordingReader } from './container';
import { EventReader } from './event-reader';
import { reasonOf } from './reason';
import { type Job, type Outcome, problemOf, showProgress } from './record';
import { RecordingFile } from './recording-file';
import { Tally } from './tally';

/** Copies a recording at the pace at which it was made. A stop skips to its end, so that no name is missing. */
export async function replay(job: Job, path: string): Promise<Outcome> {
  let copy: { file: RecordingFile; events: EventReader; tally: Tally; endProgress: () => void } | undefined;
  let problem: string | undefined;
  try {
    for await (const record of new RecordingReader().records(createReadStream(path))) {
      if (record.kind === 'welcome') {
        const file = new RecordingFile(job.output, job.overwrite ?? false, record.content);
        const tally = new Tally(record.welcome);
        const events = new EventReader(record.welcome.protocol);
        copy = { file, events, tally, endProgress: showProgress(job, record.welcome, tally, file) };
        continue;
      }
      const { file, events, tally } = copy!;
      const earlyMs = record.atMs - tally.elapsedMs;
      if (earlyMs > 0) await sleep(earlyMs, undefined, { signal: job.stop }).catch(() => undefined);
      if (!file.append(record.kind, record.atMs, record.content)) break;
      if (record.kind !== 'block') continue;
      events.load(record.content);
      while (events.next()) tally.note(events);
    }
  } catch (error) {
    problem = `Cannot play ${path} back: ${reasonOf(error).replace(/\.$/, '')}.`;
  }
  copy?.endProgress();
  copy?.file.close();
  return { hasRecording: copy !== undefined, problem: problem ?? (copy && problemOf(copy.file)) };
}
