import { EventEmitter, Uri, workspace } from 'vscode';
import type { Comparisons } from '../capture/comparisons';
import { runsFolder } from './runs-folder';
import { changeNotes, type RunNotes } from './runs-notes';
import { baseOf, type Run, RunStore } from './runs-store';

export const RUNS_SETTINGS = 'gpuZones.runs';

/** This workspace's recordings. */
export class Runs {
  private readonly changed = new EventEmitter<void>();
  readonly onDidChange = this.changed.event;

  constructor(private readonly comparisons: Comparisons) {}

  get store(): RunStore {
    const chosen = workspace.getConfiguration(RUNS_SETTINGS).get<string>('folder');
    return new RunStore(runsFolder(workspace.workspaceFolders?.[0]?.uri.fsPath, chosen));
  }

  /**
   * The path for a new recording. Follow it with `open`, or with `abandon` if nothing was recorded.
   * @param program Any text, as it is to be listed. Runs with the same text are compared.
   */
  newRun(program: string): string {
    return this.store.reserve(program);
  }

  /** Such as its `program`, once the one at an address has said what it is. */
  note(path: string, change: RunNotes): void {
    changeNotes(path, change);
    this.changed.fire();
  }

  abandon(path: string): void {
    this.store.release(path);
  }

  /** Opens a run, compared with the pinned or the previous run of its program if there is one. */
  async open(path: string): Promise<void> {
    this.changed.fire();
    const all = this.store.list();
    const run = all.find((each) => each.path === path);
    const base = run && baseOf(run, all);
    await this.comparisons.open(Uri.file(path), base && Uri.file(base.path));
  }

  dispose(): void {
    this.changed.dispose();
  }

  setPinned(run: Run, isPinned: boolean): void {
    this.store.setPinned(run, isPinned);
    this.changed.fire();
  }
}
