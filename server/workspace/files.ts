import { readFileSync, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import type { SkipReason } from './report';

export async function readText(path: string): Promise<string> {
  return legacyHookDecode(await readFile(path), 'utf-8');
}

/** Far above hand-written source: what is larger is generated data. */
export const MAX_SOURCE_BYTES = 16 * 2 ** 20;

/** The text of a source file, or why there is none. */
export function readSource(path: string): string | { reason: SkipReason } {
  try {
    const stats = statSync(path);
    // Reading a pipe or a device may never end.
    if (!stats.isFile()) return { reason: 'not a regular file' };
    if (stats.size > MAX_SOURCE_BYTES) return { reason: 'too large' };
    const text = legacyHookDecode(readFileSync(path), 'utf-8');
    // A lone carriage return ends a line too, as it does in the editor.
    return text.includes('\0') ? { reason: 'binary' } : text.replace(/\r(?!\n)/g, '\n');
  } catch {
    return { reason: 'unreadable' };
  }
}
