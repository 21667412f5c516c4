import { basename, dirname, isAbsolute, join } from 'node:path';
import { isLink, plainPath, realPath } from './paths';

/**
 * Gives each file and folder one canonical path: the first by which it was reached. Every path from outside goes
 * through `of`, after which paths can be compared as strings.
 */
export class CanonicalPaths {
  private readonly byRealPath = new Map<string, string>();

  /** @param preferred Paths that are canonical as given, and from which the paths below them are built. */
  constructor(preferred: string[] = []) {
    for (const path of preferred) this.add(path, realPath(path));
  }

  /** Returns false if the file has a canonical path already. */
  add(path: string, real: string): boolean {
    if (this.byRealPath.has(real)) return false;
    this.byRealPath.set(real, path);
    return true;
  }

  /** The file's canonical path, if it has one yet. */
  known(path: string): string | undefined {
    return this.byRealPath.get(realPath(path));
  }

  /** The file need not exist. What is no absolute path, such as an untitled document's URI, stays as it is. */
  of(spelt: string): string {
    if (!isAbsolute(spelt)) return spelt;
    const path = plainPath(spelt);
    const real = realPath(path);
    if (!this.byRealPath.has(real)) {
      const folder = dirname(path);
      // The disk has the true letter case of a name, but a link goes by its own, as does a folder that is a drive's root.
      const name = (isLink(path) ? '' : basename(real)) || basename(path);
      this.add(folder === path ? path : join(this.of(folder), name), real);
    }
    return this.byRealPath.get(real)!;
  }
}
