import { mkdtempSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, posix } from 'node:path';
import { type CustomDocument, EventEmitter, type Uri, workspace } from 'vscode';
import type { PanelStatus } from '../../server/protocol/panel';
import { CaptureProcess } from './capture-process';

/** One open capture. It outlives the pages that show it, and ends its process when the last tab closes. */
export class CaptureDocument implements CustomDocument {
  status: PanelStatus = { type: 'loading', fraction: 0 };
  readonly process: CaptureProcess;

  private readonly statusChanged = new EventEmitter<PanelStatus>();
  readonly onDidChangeStatus = this.statusChanged.event;
  private copyFolder: string | undefined;

  constructor(
    readonly uri: Uri,
    modulePath: string,
  ) {
    this.process = new CaptureProcess(modulePath, (status) => this.report(status));
  }

  async open(): Promise<void> {
    const loading: PanelStatus = { type: 'loading', fraction: 0 };
    this.report(loading);
    try {
      const path = this.uri.scheme === 'file' ? this.uri.fsPath : await this.copyToDisk();
      // The user may have cancelled, or closed the tab, during the copy.
      if (this.status === loading) this.process.start(path);
    } catch (error) {
      if (this.status === loading) this.report({ type: 'failed', message: (error as Error).message });
    }
  }

  cancel(): void {
    this.process.stop();
    this.report({ type: 'cancelled' });
  }

  dispose(): void {
    this.statusChanged.dispose();
    this.cancel();
    if (this.copyFolder) void rm(this.copyFolder, { recursive: true, force: true, maxRetries: 3 });
  }

  private report(status: PanelStatus): void {
    this.status = status;
    this.statusChanged.fire(status);
  }

  /** Only the editor can read other schemes, such as a revision from source control. */
  private async copyToDisk(): Promise<string> {
    this.copyFolder ??= mkdtempSync(join(tmpdir(), 'gpu-zones-'));
    const path = join(this.copyFolder, posix.basename(this.uri.path));
    await writeFile(path, await workspace.fs.readFile(this.uri));
    return path;
  }
}
