import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { cacheFolder, installWithMicromamba } from './micromamba.mjs';

const VERSION = '10.0.401';

/** The folder of a .NET installation that has the C# compiler, installed now if it is missing. */
export function obtainDotnet() {
  const prefix = join(cacheFolder, `dotnet-sdk-${VERSION}`);
  const root = join(prefix, 'lib/dotnet');
  const isInstalled = () => existsSync(join(root, 'sdk'));
  if (!isInstalled()) installWithMicromamba(`dotnet-sdk=${VERSION}`, prefix, isInstalled);
  return root;
}
