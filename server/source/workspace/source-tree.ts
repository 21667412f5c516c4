import { basename, dirname } from 'node:path';
import { frontEndFor } from '../index/front-ends';
import type { Configurations } from './configuration/configurations';
import { isWithin, statOf } from './paths';
import type { Skipped } from './report';
import { CanonicalPaths } from './canonical-paths';
import { Walk } from './walk';

/** The source files under some roots, as they were when listed. */
export class SourceTree {
  private readonly folders = new Set<string>();

  constructor(
    readonly files: ReadonlySet<string> = new Set(),
    readonly skipped: Skipped[] = [],
    readonly canonicalPaths = new CanonicalPaths(),
  ) {
    for (const file of files)
      for (let folder = dirname(file); !this.folders.has(folder); folder = dirname(folder))
        this.folders.add(folder);
  }

  /** @param roots Files and folders. */
  static async list(roots: string[], configurations: Configurations): Promise<SourceTree> {
    const { files, skipped, canonicalPaths } = await new Walk({
      wants: (file) => frontEndFor(file) !== undefined,
      // A root folder uses its own configuration, and not one further up.
      excludes: (path, isFolder) =>
        (isFolder && roots.includes(path) ? configurations.inFolder(path) : configurations.of(path)).excludes(
          path,
          isFolder,
        ),
    }).run(roots);
    return new SourceTree(new Set(files), skipped, canonicalPaths);
  }

  /** Whether this change on disk can make the list wrong. Most, such as a build's, cannot. */
  isOutdatedBy(path: string, cameOrWent: boolean): boolean {
    if (basename(path) === '.gitignore') return true;
    if (!cameOrWent) return false;
    if (this.folders.has(path) || this.files.has(path)) return true;
    const isLeftOut = this.skipped.some((each) => each.path !== path && isWithin(path, each.path));
    return !isLeftOut && (frontEndFor(path) !== undefined || statOf(path)?.isDirectory() === true);
  }
}
