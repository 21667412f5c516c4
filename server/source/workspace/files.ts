import { readFileSync, type Stats, statSync } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { statOf } from './paths';
import type { SkipReason } from './report';

/** Far above hand-written source: what is larger is generated data. */
export const MAX_SOURCE_BYTES = 16 * 2 ** 20;

/** The resolution of file times on FAT, plus a margin. */
const COARSEST_TICK_MS = 3000;

export interface Unread {
  reason: SkipReason;
}

/** The text of a source file, or why there is none. */
type Source = string | Unread;

export function readBytes(path: string): Uint8Array | Unread {
  try {
    return withoutReading(statSync(path)) ?? readFileSync(path);
  } catch {
    return { reason: 'unreadable' };
  }
}

/**
 * A stamp that changes whenever the file does. Undefined for a file so new that it could change again with the same
 * times.
 */
export function versionOf(path: string): string | undefined {
  const stats = statOf(path);
  if (!stats || Date.now() - Math.max(stats.mtimeMs, stats.ctimeMs) < COARSEST_TICK_MS) return undefined;
  return [stats.dev, stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs, path].join();
}

const decoded = (bytes: Uint8Array | Unread): Source => ('reason' in bytes ? bytes : sourceIn(bytes));

export const readSource = (path: string): Source => decoded(readBytes(path));

/** For a path from a capture, which may lie on a slow mount. */
export async function readSourceAsync(path: string): Promise<Source> {
  try {
    return decoded(withoutReading(await stat(path)) ?? (await readFile(path)));
  } catch {
    return { reason: 'unreadable' };
  }
}

/** Reading a pipe or a device may never end. Nor may a file under /proc, which passes for regular and empty. */
function withoutReading(stats: Stats): Uint8Array | Unread | undefined {
  if (!stats.isFile()) return { reason: 'not a regular file' };
  if (stats.size > MAX_SOURCE_BYTES) return { reason: 'too large' };
  return stats.size === 0 ? new Uint8Array() : undefined;
}

export function sourceIn(bytes: Uint8Array): Source {
  const text = legacyHookDecode(bytes, 'utf-8');
  // A lone carriage return ends a line too, as it does in the editor.
  return text.includes('\0') ? { reason: 'binary' } : text.replace(/\r(?!\n)/g, '\n');
}
