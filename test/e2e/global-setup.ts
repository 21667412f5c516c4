import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { TestProject } from 'vitest/node';
import { obtainChromium } from '../launch/obtain-chromium.mjs';
import { obtainCodeServer } from '../launch/obtain-code-server.mjs';
import { npmRun } from '../launch/programs.mjs';

declare module 'vitest' {
  interface ProvidedContext {
    codeServer: string[];
    chromium: string;
    vsix: string;
    /** Holds every editor's scratch folder, so that none outlives the run. */
    runFolder: string;
  }
}

/** Packages the extension once for all the end-to-end tests. */
export default function setup(project: TestProject) {
  project.provide('codeServer', obtainCodeServer());
  project.provide('chromium', obtainChromium());

  const runFolder = mkdtempSync(join(tmpdir(), 'gpu-zones-'));
  // Unlike a teardown, this also runs after Ctrl+C.
  process.on('exit', () => rmSync(runFolder, { recursive: true, force: true, maxRetries: 3 }));
  const vsix = join(runFolder, 'gpu-zones.vsix');
  if (!npmRun('package', '--out', vsix)) throw new Error('The extension could not be packaged.');
  project.provide('runFolder', runFolder);
  project.provide('vsix', vsix);
}
