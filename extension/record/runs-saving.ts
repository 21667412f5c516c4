import { execFile } from 'node:child_process';
import { mkdtemp, rm } from 'node:fs/promises';
import { homedir, tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { ProgressLocation, Uri, window, workspace } from 'vscode';
import { RECORDING_EXTENSION } from '../../server/protocol/recording';
import type { Run } from './runs-store';

export async function saveCopy(run: Run): Promise<void> {
  const target = await askWhere(run, 'Save Copy of Run', RECORDING_EXTENSION);
  if (target) await workspace.fs.copy(Uri.file(run.path), target, { overwrite: true });
}

/** The export passes through a file of its own, since only the editor can write wherever its dialog leads. */
export async function exportForTracy(run: Run, commandLine: string): Promise<void> {
  const target = await askWhere(run, 'Export Run for Tracy', '.tracy');
  if (!target) return;
  await window.withProgress(
    { location: ProgressLocation.Notification, title: 'Exporting the run' },
    async () => {
      const folder = await mkdtemp(join(tmpdir(), 'gpu-zones-'));
      try {
        const output = join(folder, 'run.tracy');
        await runScript(commandLine, ['export', run.path, '--output', output]);
        await workspace.fs.copy(Uri.file(output), target, { overwrite: true });
      } finally {
        await rm(folder, { recursive: true, force: true });
      }
    },
  );
}

function askWhere({ path }: Run, title: string, extension: string): Thenable<Uri | undefined> {
  const folder = workspace.workspaceFolders?.[0]?.uri ?? Uri.file(homedir());
  return window.showSaveDialog({
    title,
    defaultUri: Uri.joinPath(folder, basename(path, RECORDING_EXTENSION) + extension),
    filters: { Capture: [extension.slice(1)] },
  });
}

function runScript(script: string, args: string[]): Promise<void> {
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' };
  return new Promise((resolve, reject) => {
    execFile(process.execPath, [script, ...args], { env }, (error, _, errorOutput) => {
      if (error) reject(new Error(errorOutput.trim() || error.message));
      else resolve();
    });
  });
}
