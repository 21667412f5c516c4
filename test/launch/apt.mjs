import { findOnPath, run } from './programs.mjs';

/** Does nothing unless this is root on a system with apt. The caller looks whether the program is there now. */
export function installWithApt(...packages) {
  if (process.getuid?.() !== 0 || !findOnPath('apt-get')) return;
  console.log(`Installing ${packages[0]} with apt-get`);
  const options = { env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } };
  run('apt-get', ['update', '-qq'], options);
  run('apt-get', ['install', '-qq', '--no-install-recommends', ...packages], options);
}
