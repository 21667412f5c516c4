import { getSystemErrorMap } from 'node:util';
import { CaptureError } from '../model/capture-error';
import type { Trace } from '../model/trace';
import { importCapture, type ImportOptions } from '.';
import { withFile } from './disk';

export interface OpenOptions extends ImportOptions {
  /** What messages call the file. The default is its path. */
  shownAs?: string;
}

/** Reads the capture at `path`. Every failure is a `CaptureError` that names the file and the cause. */
export async function openCapture(path: string, options: OpenOptions = {}): Promise<Trace> {
  try {
    return await withFile(path, (file) => importCapture(file, options));
  } catch (error) {
    throw new CaptureError(`${options.shownAs ?? path}: ${causeOf(error)}`, { cause: error });
  }
}

function causeOf(error: unknown): string {
  if (error instanceof CaptureError) return error.message;
  const { errno = 0, message } = error as NodeJS.ErrnoException;
  const [, systemMessage] = getSystemErrorMap().get(errno) ?? [];
  return systemMessage ?? `it could not be read (${message})`;
}
