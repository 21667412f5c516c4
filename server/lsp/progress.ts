import type { Connection, WorkDoneProgressServerReporter } from 'vscode-languageserver/node';

/** A check that is over sooner shows no progress, which would only flicker. */
const PROGRESS_AFTER_MS = 500;

/** Shows the progress of one long check in the status bar. A project without markup never shows it. */
export class Progress {
  private reporter?: Promise<WorkDoneProgressServerReporter | undefined>;
  private worthShowingAt?: number;

  constructor(
    private readonly connection: Connection,
    hasMarkup: boolean,
  ) {
    if (hasMarkup) this.worthShowingAt = performance.now() + PROGRESS_AFTER_MS;
  }

  /** @param shareRead Absent once there is markup to follow. */
  report(shareRead?: number): void {
    if (shareRead === undefined) this.worthShowingAt ??= performance.now() + PROGRESS_AFTER_MS;
    if (performance.now() < (this.worthShowingAt ?? Infinity)) return;
    const message =
      shareRead === undefined ? 'checking markup' : `reading source, ${Math.floor(100 * shareRead)}%`;
    void (this.reporter ??= this.begin()).then((reporter) => reporter?.report(message));
  }

  done(): void {
    void this.reporter?.then((reporter) => reporter?.done());
  }

  /** The protocol lets an editor refuse to show progress, and no reports may then be sent. */
  private async begin(): Promise<WorkDoneProgressServerReporter | undefined> {
    const reporter = await this.connection.window.createWorkDoneProgress().catch(() => undefined);
    reporter?.begin('GPU Zones');
    return reporter;
  }
}
