import type { Worker } from 'node:worker_threads';
import { startThread, usableCores } from '../../threads';
import type { Result, Task } from './index-tasks';

/** More threads would only wait for the main thread, which reads the files and solves. */
const MAX_THREADS = 6;
/** With a few batches queued, a worker stays busy while the main thread works on a batch of its own. */
const MAX_QUEUED_BATCHES = 3;

interface Thread {
  worker: Worker;
  waiting: Map<number, { resolve(results: Result[]): void; reject(error: unknown): void }>;
}

/** Worker threads that perform the tasks of indexing. */
export class IndexThreads {
  private readonly threads = Array.from({ length: Math.min(usableCores() - 1, MAX_THREADS) }, startOne);
  private batches = 0;

  /** Gives the tasks to the least busy thread. Returns undefined if every thread's queue is full. */
  submit(tasks: Task[]): Promise<Result[]> | undefined {
    const [thread] = this.threads.toSorted((a, b) => a.waiting.size - b.waiting.size);
    if (!thread || thread.waiting.size >= MAX_QUEUED_BATCHES) return undefined;
    const id = this.batches++;
    thread.worker.postMessage({ id, tasks });
    return new Promise((resolve, reject) => thread.waiting.set(id, { resolve, reject }));
  }

  async stop(): Promise<void> {
    await Promise.all(this.threads.map(({ worker }) => worker.terminate()));
  }
}

function startOne(): Thread {
  const worker = startThread('index-thread', {});
  const waiting: Thread['waiting'] = new Map();
  worker.on('message', ({ id, results }: { id: number; results: Result[] }) => {
    waiting.get(id)!.resolve(results);
    waiting.delete(id);
  });
  worker.on('error', (error) => {
    for (const batch of waiting.values()) batch.reject(error);
  });
  return { worker, waiting };
}
