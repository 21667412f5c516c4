/** Worker threads. Each kind has a bundle of its own, which starts sooner than a whole entry point would. */

import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { Worker, type WorkerOptions } from 'node:worker_threads';

/** Where the build puts those bundles. It is not defined where the source runs as it is, as in unit tests. */
declare const THREAD_FOLDER: string;

/** How many threads can run at once, the caller's among them. At 1, do the work without starting any. */
export const usableCores = (): number => (typeof THREAD_FOLDER === 'undefined' ? 1 : availableParallelism());

/** `name` is that of an entry point in esbuild.config.mjs. */
export const startThread = (name: string, options: WorkerOptions): Worker =>
  new Worker(join(THREAD_FOLDER, `${name}.js`), options);

/** The code that such a thread runs, which tells one build from another. */
export const threadSource = (name: string): Uint8Array | string =>
  typeof THREAD_FOLDER === 'undefined' ? '' : readFileSync(join(THREAD_FOLDER, `${name}.js`));
