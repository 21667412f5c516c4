import { frontEndFor } from '../source/index/front-ends';
import { statOf } from '../source/workspace/paths';
import { Walk } from '../source/workspace/walk';

/** The coarsest file systems keep times only to this. */
const FILE_TIME_STEP_MS = 2000;

/** Finds changes on disk for an editor that reports none. */
export class DiskPoll {
  private lastLook = Date.now();

  /** The source files that may have changed since the last call. */
  async changedFiles(roots: string[]): Promise<string[]> {
    const since = this.lastLook - FILE_TIME_STEP_MS;
    this.lastLook = Date.now();
    const walk = new Walk({ wants: (file) => frontEndFor(file) !== undefined, excludes: () => false });
    const { files } = await walk.run(roots);
    // A file that is moved or restored keeps its old mtime, but not its ctime.
    return files.filter((file) => (statOf(file)?.ctimeMs ?? Infinity) >= since);
  }
}
