import { mkdtempSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, posix } from 'node:path';
import { type CustomDocument, EventEmitter, type LogOutputChannel, Uri, workspace } from 'vscode';
import type { Interpretation } from '../../server/protocol/findings';
import type { CaptureOverview } from '../../server/protocol/overview';
import type { PanelStatus } from '../../server/protocol/panel';
import { CaptureLog } from '../log';
import { contentIdOf, watchForRewrite } from './capture-file';
import { CaptureProcess } from './capture-process';
import type { Interpretations } from './interpretations';

/** One open capture. It outlives the pages that show it, and ends its process when the last tab closes. */
export class CaptureDocument implements CustomDocument {
  status: PanelStatus = { type: 'loading', fraction: 0 };
  interpretation: Interpretation;
  /** Whether the file has changed since it was read. */
  isRewritten = false;
  /** Identifies the content that was read. Bookmarks are stored under it. */
  contentId?: string;
  readonly process: CaptureProcess;

  private readonly statusChanged = new EventEmitter<void>();
  readonly onDidChangeStatus = this.statusChanged.event;
  private readonly rewritten = new EventEmitter<void>();
  readonly onDidGetRewritten = this.rewritten.event;
  private readonly log: CaptureLog;
  private stopWatching?: () => void;
  private copyFolder: string | undefined;

  constructor(
    readonly uri: Uri,
    modulePath: string,
    private readonly interpretations: Interpretations,
    channel: LogOutputChannel,
  ) {
    this.log = new CaptureLog(channel, uri.toString(true));
    this.interpretation = interpretations.of(uri.toString());
    this.process = new CaptureProcess(
      modulePath,
      (status) => this.report(status),
      (line) => this.log.errorOutput(line),
    );
  }

  get name(): string {
    return posix.basename(this.uri.path);
  }

  get folder(): Uri {
    return Uri.joinPath(this.uri, '..');
  }

  get overview(): CaptureOverview | undefined {
    return this.status.type === 'opened' ? this.status.overview : undefined;
  }

  async open(): Promise<void> {
    const loading: PanelStatus = { type: 'loading', fraction: 0 };
    this.process.stop();
    this.report(loading);
    try {
      this.watch();
      const path = this.uri.scheme === 'file' ? this.uri.fsPath : await this.copyToDisk();
      // If the file cannot be read, its process says why.
      const contentId = await contentIdOf(path).catch(() => undefined);
      // The user may have cancelled, or closed the tab, meanwhile.
      if (this.status !== loading) return;
      this.contentId = contentId;
      this.process.start(path, this.interpretation);
    } catch (error) {
      if (this.status === loading) this.report({ type: 'failed', message: (error as Error).message });
    }
  }

  /** Reads the capture again. Throws, and changes nothing, if `interpretation` is too large to keep. */
  async interpret(interpretation: Interpretation): Promise<void> {
    const stored = this.interpretations.keep(this.uri.toString(), interpretation);
    this.interpretation = interpretation;
    await Promise.all([stored, this.open()]);
  }

  cancel(): void {
    this.process.stop();
    this.report({ type: 'cancelled' });
  }

  dispose(): void {
    this.statusChanged.dispose();
    this.stopWatching?.();
    this.cancel();
    if (this.copyFolder) void rm(this.copyFolder, { recursive: true, force: true, maxRetries: 3 });
  }

  private report(status: PanelStatus): void {
    this.status = status;
    this.log.status(status);
    this.statusChanged.fire();
  }

  private watch(): void {
    this.stopWatching?.();
    this.isRewritten = false;
    if (this.uri.scheme !== 'file') return;
    this.stopWatching = watchForRewrite(this.uri.fsPath, () => {
      this.isRewritten = true;
      this.rewritten.fire();
    });
  }

  /** Only the editor can read other schemes, such as a revision from source control. */
  private async copyToDisk(): Promise<string> {
    this.copyFolder ??= mkdtempSync(join(tmpdir(), 'gpu-zones-'));
    const path = join(this.copyFolder, this.name);
    await writeFile(path, await workspace.fs.readFile(this.uri));
    return path;
  }
}
