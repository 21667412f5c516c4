import { mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { findOnPath, MissingProgram, run } from './programs.mjs';

export const cacheFolder = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'gpu-zones');

/** Installs a package of conda-forge into `prefix`, unless `isInstalled` says that another run has done so meanwhile. */
export function installWithMicromamba(spec, prefix, isInstalled, flags = []) {
  const micromamba = findOnPath('micromamba') ?? process.env.MAMBA_EXE;
  if (!micromamba) throw new MissingProgram(`micromamba, which would install ${spec}, is not on PATH.`);

  console.log(`Installing ${spec} into ${prefix}`);
  mkdirSync(cacheFolder, { recursive: true });
  // Only a whole installation gets the final name, even when this run is cut short or races another.
  const staging = mkdtempSync(`${prefix}-partial-`);
  try {
    const staged = join(staging, 'prefix');
    const where = ['--prefix', staged, '--relocate-prefix', prefix];
    const what = ['--override-channels', '--channel', 'conda-forge', ...flags, spec];
    if (!run(micromamba, ['create', '--yes', '--quiet', ...where, ...what])) {
      throw new MissingProgram(`micromamba could not install ${spec}.`);
    }
    if (isInstalled()) return;
    rmSync(prefix, { recursive: true, force: true });
    renameSync(staged, prefix);
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
}
