import { readdirSync } from 'node:fs';
import { foldersAbove, isWithin, statOf } from './paths';

const ROOT_MARK = /^\.(?:git|hg|svn|jj|p4config|gpu-zones\.json)$/;
/** Build files are weaker evidence, since the subfolders of a project have them too. */
const BUILD_FILE = /^(?:CMakeLists\.txt|meson\.build|Cargo\.toml|package\.json)$|\.(?:slnx?|uproject)$/;

/** Whether `path` is a folder that holds all of a project: a repository, or the outermost with a build file. */
export function isProjectRoot(path: string): boolean {
  if (holds(path, ROOT_MARK)) return true;
  const isMarked = (folder: string): boolean => holds(folder, ROOT_MARK) || holds(folder, BUILD_FILE);
  return holds(path, BUILD_FILE) && !foldersAbove(path).some(isMarked);
}

/** The nearest project that holds all of `paths`. */
export function projectAround(paths: string[]): string | undefined {
  return foldersAround(paths).find(isProjectRoot);
}

/** The folders that are, or hold, every one of `paths`. Nearest first. */
export function foldersAround(paths: string[]): string[] {
  return [paths[0]!, ...foldersAbove(paths[0]!)].filter(
    (folder) => statOf(folder)?.isDirectory() && paths.every((path) => isWithin(path, folder)),
  );
}

function holds(folder: string, pattern: RegExp): boolean {
  try {
    return readdirSync(folder).some((name) => pattern.test(name));
  } catch {
    return false;
  }
}
