import { posix, win32, resolve } from 'node:path';
import { plainPath } from '../source/workspace/paths';

/** Longer than any system allows, so not a path. */
const MAX_PATH_LENGTH = 4096;
const WINDOWS_DRIVE = /^[a-z]:[\\/]/i;
const WINDOWS_SHARE = /^\\\\[^\\?.][^\\]*\\[^\\]+/;
/** The system mounts a host as soon as its name is looked up under these. macOS has them under other roots too. */
const AUTOMOUNTED = /^(\/System\/Volumes\/Data|\/Volumes\/[^/]+)*\/(net|network|afs|smb)\/[^/]*/i;
/** Paths under these can lead anywhere, as `/proc/self/root` does. */
const REDIRECTING = /^\/(proc|dev\/fd|\.nofollow|\.resolve|\.vol)\//i;

/** @param path Absolute and normalised. */
export const mayMountHost = (path: string): boolean => AUTOMOUNTED.test(path) || REDIRECTING.test(path);

/** The folder and file names of a path from any system, with `.` and `..` worked out or dropped. */
export function segmentsOf(path: string): string[] {
  if (path.length > MAX_PATH_LENGTH) return [];
  return posix
    .normalize(`/${plainPath(path).replaceAll('\\', '/')}`)
    .split('/')
    .filter((segment) => segment !== '');
}

/** Normalises case and Unicode, so that two systems' names for a file or folder compare equal. */
export function foldName(name: string): string {
  return name.normalize().toLowerCase();
}

/** How many names two paths have in common, counted from the file's name upwards. */
export function sharedSuffixLength(a: string[], b: string[]): number {
  const limit = Math.min(a.length, b.length);
  let length = 0;
  while (length < limit && foldName(a.at(-1 - length)!) === foldName(b.at(-1 - length)!)) length++;
  return length;
}

/**
 * The captured path as an absolute path of this machine, if it can be one. A network path is one only on the share
 * of a `trusted` path: merely asking whether `\\host\share` exists sends the user's credentials to that host.
 */
export function localPath(
  captured: string,
  trusted: string[] = [],
  platform: NodeJS.Platform = process.platform,
): string | undefined {
  if (captured.length > MAX_PATH_LENGTH) return undefined;
  if (platform === 'win32') {
    const path = plainPath(captured);
    const isReached = WINDOWS_DRIVE.test(path) || isOnShareOf(trusted.map(plainPath), path, windowsShareOf);
    return isReached ? win32.normalize(path) : undefined;
  }
  if (!/^\/(?![\\/])/.test(captured)) return undefined;
  const path = posix.normalize(captured);
  return !mayMountHost(path) || isOnShareOf(trusted, path, mountedHostOf) ? path : undefined;
}

const windowsShareOf = (path: string): string | undefined =>
  WINDOWS_SHARE.exec(win32.normalize(path))?.[0].toLowerCase();

const mountedHostOf = (path: string): string | undefined => AUTOMOUNTED.exec(path)?.[0];

function isOnShareOf(others: string[], path: string, shareOf: (path: string) => string | undefined): boolean {
  const share = shareOf(path);
  return share !== undefined && others.some((other) => shareOf(other) === share);
}

const WORKSPACE_FOLDER = /^\$\{workspaceFolder\}/;

/** Where `mappings` put a captured file, the longest prefix first. A relative folder is tried in each root. */
export function mappedPaths(
  captured: string,
  mappings: Record<string, unknown>,
  roots: string[],
  trusted: string[],
): string[] {
  const segments = segmentsOf(captured);
  const folded = segments.map(foldName);
  return Object.entries(mappings)
    .map(([prefix, folder]) => ({ prefix: segmentsOf(prefix), folder }))
    .filter(({ prefix }) => prefix.every((name, position) => foldName(name) === folded[position]))
    .sort((a, b) => b.prefix.length - a.prefix.length)
    .flatMap(({ prefix, folder }) => {
      if (typeof folder !== 'string') return [];
      const path = [folder.replace(WORKSPACE_FOLDER, '.'), ...segments.slice(prefix.length)].join('/');
      // A workspace's settings are no more trusted with a network path than a capture is.
      return (
        localPath(path, trusted) ?? roots.flatMap((root) => localPath(resolve(root, path), trusted) ?? [])
      );
    });
}
