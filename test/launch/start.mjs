// `npm start`: opens the example workspace with the extension, in the best editor that there is.
import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { installExtension, startCodeServer, STOP_SIGNALS } from './code-server.mjs';
import { obtainCodeServer } from './obtain-code-server.mjs';
import { findOnPath, MissingProgram, npmRun, projectRoot, run } from './programs.mjs';

const PASSWORD_BYTES = 12;
const example = join(projectRoot, 'test/workspace');

function openInDesktop(code) {
  if (!npmRun('build')) return false;
  console.log('Opening the example in VS Code.');
  return run(code, ['--new-window', `--extensionDevelopmentPath=${projectRoot}`, example]);
}

async function serveInBrowser(command) {
  const dataFolder = mkdtempSync(join(tmpdir(), 'gpu-zones-'));
  const vsix = join(dataFolder, 'gpu-zones.vsix');
  const password = randomBytes(PASSWORD_BYTES).toString('hex');
  process.on('exit', () => rmSync(dataFolder, { recursive: true, force: true, maxRetries: 3 }));
  for (const signal of STOP_SIGNALS) process.on(signal, () => process.exit());
  if (!npmRun('package', '--out', vsix)) return false;

  await installExtension({ command, vsix, dataFolder });
  const server = await startCodeServer({ command, dataFolder, password, folder: example });
  console.log(`
The example is ready in VS Code for the browser. Ctrl+C stops it.

  Address:  ${server.address}
  Password: ${password}
`);
  await server.exited;
  console.error('code-server has ended unexpectedly.');
  return false;
}

function showCommandLine(reason) {
  if (!npmRun('build')) return false;
  // `check` exits with 1 here, since the example's faults are there to be found.
  runCli('check', 'test/workspace');
  const summarised = runCli('summary', 'test/workspace/renderer.tracy');
  console.log(`
That was the command line, because VS Code's \`code\` is not on PATH.
${reason}
For inline warnings and the timeline, install VS Code from https://code.visualstudio.com/download
(on macOS, also run its command "Install 'code' command in PATH"), then run \`npm start\` again.`);
  return summarised;
}

function runCli(...args) {
  console.log(`\n$ node dist/cli.js ${args.join(' ')}`);
  return run(process.execPath, ['dist/cli.js', ...args]);
}

async function start() {
  const code = findOnPath('code');
  if (code) return openInDesktop(code);
  try {
    return await serveInBrowser(obtainCodeServer());
  } catch (error) {
    if (error instanceof MissingProgram) return showCommandLine(error.message);
    throw error;
  }
}

process.exitCode = (await start()) ? 0 : 1;
