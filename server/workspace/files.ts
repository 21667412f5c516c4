import { readFileSync, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { globby } from 'globby';
import type { SkipReason } from './report';

/** Absolute paths of the files under `root` that match `patterns` and that git does not ignore. */
export async function findFiles(root: string, patterns: string[], exclude: string[] = []): Promise<string[]> {
  const found = await globby(patterns, {
    cwd: root,
    ignore: ['**/node_modules', ...exclude],
    gitignore: true,
    caseSensitiveMatch: false,
    expandDirectories: false,
    followSymbolicLinks: false,
    suppressErrors: true,
  });
  return found.sort().map((path) => resolve(root, path));
}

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
