import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { cacheFolder, installWithMicromamba } from './micromamba.mjs';
import { findOnPath } from './programs.mjs';

/** This is VS Code 1.114, which must satisfy `engines.vscode`. */
const VERSION = '4.114.0';

/** The command line that starts code-server: from PATH, from the cache, or installed there now. */
export function obtainCodeServer() {
  const onPath = findOnPath('code-server');
  if (onPath) return condaCommand(dirname(dirname(onPath))) ?? [onPath];

  const prefix = join(cacheFolder, `code-server-${VERSION}`);
  if (!condaCommand(prefix))
    installWithMicromamba(`code-server=${VERSION}`, prefix, () => condaCommand(prefix));
  return condaCommand(prefix);
}

/** conda-forge's launcher splits arguments at spaces and takes any `node`, so this goes around it. */
function condaCommand(prefix) {
  const command = [join(prefix, 'bin/node'), join(prefix, 'share/code-server/out/node/entry.js')];
  return command.every((path) => existsSync(path)) ? command : undefined;
}
