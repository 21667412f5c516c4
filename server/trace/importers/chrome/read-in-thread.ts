/** Reading events and recording them are about equal work, so for a large file a second thread does the reading. */

import { on } from 'node:events';
import { startThread } from '../../../threads';
import { CaptureError } from '../../model/capture-error';
import { type Budget, LimitError, type Limits } from '../../model/limits';
import { type Batch, replay, reusedOrNew } from './batch';
import type { Ending } from './document';
import type { ChromeEvent } from './event';

export interface Task {
  limits: Limits;
}

export type Reply = { batch: Batch; ending?: Ending } | { refusal: string; isLimit: boolean };

/** Enough that the thread never waits for bytes. */
const CHUNKS_AHEAD = 8;

/** Has the same effect as a `ChromeDocument` that is given these chunks. */
export async function readInThread(
  chunks: AsyncIterable<Uint8Array>,
  event: ChromeEvent,
  budget: Budget,
  visit: () => void,
): Promise<Ending> {
  const thread = startThread('chrome-thread', {
    workerData: { limits: budget.limits } satisfies Task,
  });
  // A thread that fails, or runs out of memory, makes this throw.
  const replies = on(thread, 'message');
  const spares: ArrayBuffer[] = [];
  async function takeReply(): Promise<Ending | undefined> {
    const [reply] = (await replies.next()).value as [Reply];
    if ('refusal' in reply) throw new (reply.isLimit ? LimitError : CaptureError)(reply.refusal);
    for (const text of reply.batch.texts) budget.chargeObject(text);
    replay(reply.batch, event, visit);
    spares.push(reply.batch.bytes.buffer);
    return reply.ending;
  }

  try {
    let sent = 0;
    for await (const chunk of chunks) {
      const copy = new Uint8Array(reusedOrNew(spares.pop(), chunk.length), 0, chunk.length);
      copy.set(chunk);
      thread.postMessage(copy, [copy.buffer]);
      if (++sent > CHUNKS_AHEAD) await takeReply();
    }
    thread.postMessage(null);
    let ending: Ending | undefined;
    while (!ending) ending = await takeReply();
    return ending;
  } finally {
    void thread.terminate();
  }
}
