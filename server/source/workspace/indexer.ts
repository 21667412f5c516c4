import { setImmediate } from 'node:timers/promises';
import type { IndexCache } from './index-cache';
import { perform, type Result, type Results, type Task } from './index-tasks';
import { IndexThreads } from './index-threads';
import type { TimeSlicer } from './time-slicer';

/** A thread takes about this long to start and warm up, so less work is done sooner without any. */
const WORTH_THREADS_MS = 400;
/** The characters that make a batch of some ten milliseconds. */
const BATCH_SIZE = { file: 400_000, outline: 150_000, program: 15_000 };

export interface Job<Level extends Task['level'] = Task['level']> {
  task: Task & { level: Level };
  /** Stands for all that the result depends on. Absent for what the cache is not to hold, such as unsaved text. */
  key?: string;
  done(result: Results[Level]): void;
}

const sizeOf = (task: Task): number =>
  (task.level === 'file' ? task.content : task.level === 'outline' ? task.text : task.routine.text).length;

/** Gets the results of tasks from the cache, from other threads or from this one. Each gives the same. */
export class Indexer {
  cache?: IndexCache;
  private threads?: IndexThreads;
  private workedMs = 0;

  /** @param jobs Are taken only as fast as they are done, so that few texts are held at once. */
  async run(jobs: Iterable<Job>, slicer: TimeSlicer): Promise<void> {
    const running: Promise<void>[] = [];
    let batch: Job[] = [];
    let size = 0;
    for (const job of jobs) {
      const known = job.key && this.cache?.get(job.key);
      if (known) job.done(known as Result);
      else {
        batch.push(job);
        size += sizeOf(job.task);
      }
      if (size >= BATCH_SIZE[job.task.level]) {
        await this.start(batch, running);
        [batch, size] = [[], 0];
      }
      if (slicer.isDue()) await slicer.pause();
    }
    await this.performHere(batch);
    await Promise.all(running);
  }

  /** Saves the cache and lets go of it. From here on, only what has changed is asked for. */
  async finish(): Promise<void> {
    await Promise.all([this.cache?.save(), this.threads?.stop()]);
    [this.cache, this.threads, this.workedMs] = [undefined, undefined, 0];
  }

  private async start(batch: Job[], running: Promise<void>[]): Promise<void> {
    if (this.workedMs > WORTH_THREADS_MS) this.threads ??= new IndexThreads();
    // The threads' replies come in here.
    if (this.threads) await setImmediate();
    const submitted = this.threads?.submit(batch.map(({ task }) => task));
    if (!submitted) return this.performHere(batch);
    const delivered = submitted.then((results) => this.deliver(batch, results));
    // A failure is raised where all of them are awaited.
    delivered.catch(() => undefined);
    running.push(delivered);
  }

  private async performHere(batch: Job[]): Promise<void> {
    const start = performance.now();
    const results = await Promise.all(batch.map(({ task }) => perform(task)));
    this.workedMs += performance.now() - start;
    this.deliver(batch, results);
  }

  private deliver(batch: Job[], results: Result[]): void {
    for (const [index, job] of batch.entries()) {
      if (job.key) this.cache?.set(job.key, results[index]);
      job.done(results[index]!);
    }
  }
}
