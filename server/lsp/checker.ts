import type { Connection, WorkDoneProgressServerReporter } from 'vscode-languageserver/node';
import { Pace } from '../workspace/pace';
import type { Workspace } from '../workspace/workspace';
import { Publisher } from './diagnostics';

/** Long enough to let a burst of keystrokes pass, short enough to feel immediate. */
const DEBOUNCE_MS = 150;
/** A check that is over sooner shows no progress, which would only flicker. */
const PROGRESS_AFTER_MS = 300;

/** Runs checks of the workspace one at a time, in the background, and publishes what they find. */
export class Checker {
  roots: string[] = [];
  private readonly publisher: Publisher;
  private queue = Promise.resolve();
  private timer?: NodeJS.Timeout;
  private mustList = false;

  constructor(
    private readonly connection: Connection,
    private readonly workspace: Workspace,
  ) {
    this.publisher = new Publisher(connection);
  }

  /** @param mustList Files may have come or gone. */
  schedule(mustList = false): void {
    this.mustList ||= mustList;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.queue = this.queue.then(() => this.run());
    }, DEBOUNCE_MS);
  }

  private async run(): Promise<void> {
    let progress: Promise<WorkDoneProgressServerReporter> | undefined;
    const delay = setTimeout(() => {
      progress = this.showProgress();
    }, PROGRESS_AFTER_MS);
    const pace = new Pace((shareRead) => {
      const message =
        shareRead === undefined ? 'following markup' : `reading source, ${Math.floor(100 * shareRead)}%`;
      void progress?.then((reporter) => reporter.report(message));
    });
    try {
      if (this.mustList) {
        this.mustList = false;
        await this.workspace.setRoots(this.roots);
      }
      this.publisher.publish((await this.workspace.check(pace)).diagnostics);
    } catch (error) {
      this.connection.console.error(
        `The check failed: ${error instanceof Error ? (error.stack ?? '') : String(error)}`,
      );
    } finally {
      clearTimeout(delay);
      (await progress)?.done();
    }
  }

  private async showProgress(): Promise<WorkDoneProgressServerReporter> {
    const reporter = await this.connection.window.createWorkDoneProgress();
    reporter.begin('GPU Zones', undefined, 'reading source');
    return reporter;
  }
}
