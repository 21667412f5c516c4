import { isAbsolute } from 'node:path';
import { URI } from 'vscode-uri';
import { plainPath } from '../source/workspace/paths';

/** As the editor spells it; `OpenFiles.pathOf` gives the path that reports have. Other documents keep their URI. */
export function pathOf(uri: string): string {
  const parsed = URI.parse(uri);
  return parsed.scheme === 'file' ? plainPath(parsed.fsPath) : uri;
}

export const uriOf = (path: string): string => (isAbsolute(path) ? URI.file(path).toString() : path);

/** A workspace may also hold folders that only the editor can read. */
export const pathsOnDisk = (folders: { uri: string }[]): string[] =>
  folders.map(({ uri }) => pathOf(uri)).filter((path) => isAbsolute(path));
