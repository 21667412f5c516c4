import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { getSystemErrorMap } from 'node:util';
import { importCapture, type ImportOptions } from '.';
import { CaptureError } from '../model/capture-error';
import type { Trace } from '../model/trace';

export interface OpenOptions extends ImportOptions {
  /** What messages call the file. The default is its path. */
  shownAs?: string;
}

/** Reads the capture at `path`. Every failure is a `CaptureError` that names the file and the cause. */
export async function openCapture(path: string, options: OpenOptions = {}): Promise<Trace> {
  try {
    return await readFromDisk(path, options);
  } catch (error) {
    throw new CaptureError(`${options.shownAs ?? path}: ${causeOf(error)}`, { cause: error });
  }
}

async function readFromDisk(path: string, options: ImportOptions): Promise<Trace> {
  // Asked before opening, because opening a pipe waits for its writer.
  const stats = statSync(path);
  if (!stats.isFile()) throw new CaptureError(`this is ${stats.isDirectory() ? 'a folder, ' : ''}not a file`);

  const descriptor = openSync(path, 'r');
  const read = (position: number, length: number): Uint8Array => {
    const bytes = Buffer.allocUnsafe(length);
    return bytes.subarray(0, readSync(descriptor, bytes, 0, length, position));
  };
  try {
    return await importCapture({ size: stats.size, read, path }, options);
  } finally {
    closeSync(descriptor);
  }
}

function causeOf(error: unknown): string {
  if (error instanceof CaptureError) return error.message;
  const { errno = 0, message } = error as NodeJS.ErrnoException;
  const [, systemMessage] = getSystemErrorMap().get(errno) ?? [];
  return systemMessage ?? `it could not be read (${message})`;
}
