import {
  type Connection,
  DidChangeWatchedFilesNotification,
  type Disposable,
  type FileSystemWatcher,
  WatchKind,
} from 'vscode-languageserver/node';
import type { Report } from '../source/workspace/report';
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
