/** The worker thread that reads events out of a file's bytes. It answers each chunk, and the `null` after the last. */

import { parentPort, workerData } from 'node:worker_threads';
import { CaptureError } from '../../model/capture-error';
import { Budget, LimitError } from '../../model/limits';
import { BatchWriter } from './batch';
import { ChromeDocument } from './document';
import { ChromeEvent } from './event';
import type { Reply, Task } from './read-in-thread';

const { limits } = workerData as Task;
const port = parentPort!;
const event = new ChromeEvent();
const writer = new BatchWriter(event);
const document = new ChromeDocument(event, new Budget(limits), () => writer.add());

port.on('message', (chunk: Uint8Array<ArrayBuffer> | null) => {
  try {
    if (chunk) document.write(chunk);
    const ending = chunk ? undefined : document.end();
    const batch = writer.take(chunk?.buffer);
    port.postMessage({ batch, ending } satisfies Reply, [batch.bytes.buffer]);
  } catch (error) {
    if (!(error instanceof CaptureError)) throw error;
    port.postMessage({ refusal: error.message, isLimit: error instanceof LimitError } satisfies Reply);
    port.close();
  }
});
