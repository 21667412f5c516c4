import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { TestProject } from 'vitest/node';
import { installExtension } from '../launch/code-server.mjs';
import { obtainChromium } from '../launch/obtain-chromium.mjs';
import { obtainCodeServer } from '../launch/obtain-code-server.mjs';
import { npmRun } from '../launch/programs.mjs';

declare module 'vitest' {
  interface ProvidedContext {
    codeServer: string[];
    chromium: string;
    vsix: string;
    /** A folder of extensions with the `.vsix` installed, of which each editor gets a copy. */
    extensions: string;
    /** Holds every editor's scratch folder, so that none outlives the run. */
    runFolder: string;
  }
}

/** Packages and installs the extension once for all the end-to-end tests. */
export default async function setup(project: TestProject) {
  const command = obtainCodeServer();
  project.provide('codeServer', command);
  project.provide('chromium', obtainChromium());

  const runFolder = mkdtempSync(join(tmpdir(), 'gpu-zones-'));
  // Unlike a teardown, this also runs after Ctrl+C.
  process.on('exit', () => rmSync(runFolder, { recursive: true, force: true, maxRetries: 3 }));
  const vsix = join(runFolder, 'gpu-zones.vsix');
  if (!npmRun('package', '--out', vsix)) throw new Error('The extension could not be packaged.');
  const dataFolder = join(runFolder, 'installed');
  await installExtension({ command, vsix, dataFolder });
  project.provide('extensions', join(dataFolder, 'extensions'));
  project.provide('runFolder', runFolder);
  project.provide('vsix', vsix);
}
