import { lstatSync, realpathSync, type Stats, statSync } from 'node:fs';
import { dirname, sep } from 'node:path';

/** Follows links. Undefined for a path that is missing, forbidden or a loop of links. */
export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

export function isLink(path: string): boolean {
  try {
    return lstatSync(path).isSymbolicLink();
  } catch {
    return false;
  }
}

/**
 * Two paths are the same file if this is equal for both. Only the file system knows whether it minds letter case,
 * and where a link, a junction or a substituted drive leads. What it cannot find stands for itself.
 */
export function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return path;
  }
}

/** A Windows path without `\\?\` and with a capital for its drive. Other paths stay as they are. */
export const plainPath = (path: string): string =>
  path
    .replace(/^[\\/]{2}\?[\\/]UNC[\\/]/i, '\\\\')
    .replace(/^(?:[\\/]{2}[?.][\\/])?([a-z]:)(?=[\\/])/i, (_, drive: string) => drive.toUpperCase());

/** Whether `path` is `folder` or lies below it. Both are absolute, and come from the same `CanonicalPaths`. */
export const isWithin = (path: string, folder: string): boolean =>
  path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);

/** Nearest first. */
export function foldersAbove(path: string): string[] {
  const parent = dirname(path);
  return parent === path ? [] : [parent, ...foldersAbove(parent)];
}
