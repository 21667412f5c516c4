import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { CaptureError } from '../model/capture-error';
import { refusalOfFolder } from './foreign-files';
import type { CaptureFile } from './input';

/** Lends `use` the regular file at `path`. */
export async function withFile<Result>(
  path: string,
  use: (file: CaptureFile) => Promise<Result>,
): Promise<Result> {
  // Asked before opening, because opening a pipe waits for its writer.
  const stats = statSync(path);
  if (stats.isDirectory()) throw new CaptureError(refusalOfFolder(path) ?? 'this is a folder, not a file');
  if (!stats.isFile()) throw new CaptureError('this is not a file');

  const descriptor = openSync(path, 'r');
  const read = (position: number, length: number, room?: Uint8Array): Uint8Array => {
    const bytes = room ?? Buffer.allocUnsafe(length);
    return bytes.subarray(0, readSync(descriptor, bytes, 0, length, position));
  };
  try {
    return await use({ size: stats.size, read, path });
  } finally {
    closeSync(descriptor);
  }
}
