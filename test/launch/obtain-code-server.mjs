import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { findOnPath, MissingProgram, run } from './programs.mjs';

/** This is VS Code 1.114, which must satisfy `engines.vscode`. */
const VERSION = '4.114.0';

export const cacheFolder = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'gpu-zones');

/** The command line that starts code-server: from PATH, from the cache, or installed there now. */
export function obtainCodeServer() {
  const onPath = findOnPath('code-server');
  if (onPath) return condaCommand(dirname(dirname(onPath))) ?? [onPath];

  const prefix = join(cacheFolder, `code-server-${VERSION}`);
  if (!condaCommand(prefix)) install(prefix);
  return condaCommand(prefix);
}

/** conda-forge's launcher splits arguments at spaces and takes any `node`, so this goes around it. */
function condaCommand(prefix) {
  const command = [join(prefix, 'bin/node'), join(prefix, 'share/code-server/out/node/entry.js')];
  return command.every((path) => existsSync(path)) ? command : undefined;
}

function install(prefix) {
  const micromamba = findOnPath('micromamba') ?? process.env.MAMBA_EXE;
  if (!micromamba) throw new MissingProgram('Neither code-server nor micromamba, to install it, is on PATH.');

  console.log(`Installing code-server ${VERSION} into ${prefix}`);
  mkdirSync(cacheFolder, { recursive: true });
  // Only a whole installation gets the final name, even when this run is cut short or races another.
  const staging = mkdtempSync(`${prefix}-partial-`);
  try {
    const staged = join(staging, 'prefix');
    const where = ['--prefix', staged, '--relocate-prefix', prefix];
    const what = ['--override-channels', '--channel', 'conda-forge', `code-server=${VERSION}`];
    if (!run(micromamba, ['create', '--yes', '--quiet', ...where, ...what])) {
      throw new MissingProgram(`micromamba could not install code-server ${VERSION}.`);
    }
    if (condaCommand(prefix)) return;
    rmSync(prefix, { recursive: true, force: true });
    renameSync(staged, prefix);
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
}
