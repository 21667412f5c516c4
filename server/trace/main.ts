/** The process that holds one capture for as long as its tab is open. */

import { basename } from 'node:path';
import { setImmediate, setTimeout } from 'node:timers/promises';
import type { Interpretation } from '../protocol/findings';
import type { Answer, FromCapture, Query } from '../protocol/queries';
import { examine } from './checks/examine';
import { openCapture } from './importers/open-capture';
import { Answers } from './queries/answers';
import { declutter } from './queries/names/declutter';
import { readersNotes } from './queries/statistics/summary';

/** The page has the process to itself for this long. */
const FIRST_PICTURE_MS = 700;

const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

function send(message: FromCapture): void {
  // Sending fails only when the editor has gone, and then 'disconnect' follows.
  process.send?.(message, () => undefined);
}

function answer(answers: Answers, { id, name, params }: Query): Answer {
  try {
    return { type: 'answer', id, result: answers.to(name, params) };
  } catch (error) {
    return { type: 'refusal', id, message: messageOf(error) };
  }
}

async function open(path: string, interpretation?: string): Promise<Answers> {
  const trace = await openCapture(path, {
    shownAs: basename(path),
    onProgress: (fraction) => send({ type: 'loading', fraction }),
  });
  const { findings, unmatchedOptions } = examine(
    trace,
    interpretation ? (JSON.parse(interpretation) as Interpretation) : undefined,
  );
  const { remarks, skipped } = readersNotes(trace);
  // A choice that was remembered for an earlier file of this name must not keep this one from opening.
  const notes = {
    findings,
    remarks: [...remarks, ...unmatchedOptions],
    skipped,
    hasOnlyTotals: !!trace.totals,
  };
  const answers = new Answers(declutter(trace), findings);
  send({ type: 'opened', overview: { ...answers.timeline.overview(), ...notes } });
  void prepare(answers);
  return answers;
}

async function prepare({ timeline }: Answers): Promise<void> {
  await setTimeout(FIRST_PICTURE_MS);
  for (const steps = timeline.prepare(); !steps.next().done;) await setImmediate();
}

const opening = open(process.argv[2] ?? '', process.argv[3]);
opening.catch((error: unknown) => send({ type: 'failed', message: messageOf(error) }));

process.on('message', (query: Query) => {
  opening.then(
    (answers) => send(answer(answers, query)),
    (error: unknown) => send({ type: 'refusal', id: query.id, message: messageOf(error) }),
  );
});
process.on('disconnect', () => process.exit());
