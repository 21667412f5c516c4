import { statSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { FRONT_ENDS, frontEndFor } from '../source/front-ends';
import { findFiles } from './files';

const SOURCE_PATTERN = `**/*.{${FRONT_ENDS.flatMap(({ extensions }) => extensions).join()}}`;

const isFolder = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;

/** The source files under some roots, as they were when listed. */
export class SourceTree {
  private readonly folders = new Set<string>();

  constructor(readonly files: ReadonlySet<string> = new Set()) {
    for (const file of files)
      for (let folder = dirname(file); !this.folders.has(folder); folder = dirname(folder))
        this.folders.add(folder);
  }

  /** @param roots Files and folders. */
  static async list(roots: string[]): Promise<SourceTree> {
    const lists = await Promise.all(
      roots.map(async (root) => (isFolder(root) ? findFiles(root, [SOURCE_PATTERN]) : [root])),
    );
    return new SourceTree(new Set(lists.flat().filter((path) => frontEndFor(path))));
  }

  /** Whether this change on disk can make the list wrong. Most, such as a build's, cannot. */
  isOutdatedBy(path: string, cameOrWent: boolean): boolean {
    if (basename(path) === '.gitignore') return true;
    return cameOrWent && (frontEndFor(path) !== undefined || this.folders.has(path) || isFolder(path));
  }
}
