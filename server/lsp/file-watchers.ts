import {
  type Connection,
  DidChangeWatchedFilesNotification,
  type Disposable,
  type FileSystemWatcher,
  WatchKind,
} from 'vscode-languageserver/node';
import { frontEndFor } from '../source/index/front-ends';
import { statOf } from '../source/workspace/paths';
import type { Report } from '../source/workspace/report';
import { Walk } from '../source/workspace/walk';
import { foldersGlob, READABLE_FILES } from '../source/workspace/watched-paths';

/** Asks the editor to report the changes on disk that can matter. */
export class FileWatchers {
  private folders?: { glob: string; registration: Promise<Disposable | undefined> };

  constructor(private readonly connection: Connection) {}

  /** Fails if the editor refuses. */
  async watchFiles(): Promise<void> {
    await this.register({ globPattern: READABLE_FILES });
  }

  watchFoldersOf(report: Report): void {
    const glob = foldersGlob([...new Set(report.routines.map(({ routine }) => report.fileOf(routine).path))]);
    if (glob === this.folders?.glob) return;
    const previous = this.folders?.registration;
    const registration = this.register({
      globPattern: glob,
      kind: WatchKind.Create + WatchKind.Delete,
    }).catch(() => undefined);
    this.folders = { glob, registration };
    // The old watcher stays until the new one works, so that no change falls between them.
    void registration.then(async () => (await previous)?.dispose());
  }

  private register(watcher: FileSystemWatcher): Promise<Disposable> {
    return this.connection.client.register(DidChangeWatchedFilesNotification.type, { watchers: [watcher] });
  }
}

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
