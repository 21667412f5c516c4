import { readdirSync } from 'node:fs';
import { foldersAbove } from './paths';

const ROOT_MARK = /^\.(?:git|hg|svn|jj|p4config|gpu-zones\.json)$/;
/** The parts of a project have these too. */
const BUILD_FILE = /^(?:CMakeLists\.txt|meson\.build|Cargo\.toml|package\.json)$|\.(?:slnx?|uproject)$/;

/** Whether `path` is a folder that holds all of a project: a repository, or the outermost with a build file. */
export function isProjectRoot(path: string): boolean {
  if (holds(path, ROOT_MARK)) return true;
  const isMarked = (folder: string): boolean => holds(folder, ROOT_MARK) || holds(folder, BUILD_FILE);
  return holds(path, BUILD_FILE) && !foldersAbove(path).some(isMarked);
}

function holds(folder: string, pattern: RegExp): boolean {
  try {
    return readdirSync(folder).some((name) => pattern.test(name));
  } catch {
    return false;
  }
}
