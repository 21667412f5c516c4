import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { installWithApt } from './apt.mjs';
import { cacheFolder, installWithMicromamba } from './micromamba.mjs';
import { findOnPath, MissingProgram } from './programs.mjs';

const NODE_VERSION = '22';

/** The paths of Wine and of Node's Windows build, installed now if they are missing. */
export function obtainWine() {
  if (process.platform !== 'linux' || process.arch !== 'x64')
    throw new MissingProgram('The run under Wine needs Linux on x64.');
  if (!findOnPath('wine')) installWithApt('wine', 'wine64');
  const wine = findOnPath('wine');
  if (!wine) throw new MissingProgram('Wine could not be installed. Put it on PATH.');

  const prefix = join(cacheFolder, `node-${NODE_VERSION}-win-64`);
  const node = join(prefix, 'node.exe');
  if (!existsSync(node))
    installWithMicromamba(`nodejs=${NODE_VERSION}`, prefix, () => existsSync(node), ['--platform', 'win-64']);
  return { wine, node };
}
