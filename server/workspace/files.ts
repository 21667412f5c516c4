import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { globby } from 'globby';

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
