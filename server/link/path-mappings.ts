import { resolve } from 'node:path';
import { foldName, localPath, segmentsOf } from './captured-path';

const WORKSPACE_FOLDER = /^\$\{workspaceFolder\}/;

/** Where `mappings` put a captured file, the longest prefix first. A relative folder is tried in each root. */
export function mappedPaths(
  captured: string,
  mappings: Record<string, unknown>,
  roots: string[],
  trusted: string[],
): string[] {
  const segments = segmentsOf(captured);
  const folded = segments.map(foldName);
  return Object.entries(mappings)
    .map(([prefix, folder]) => ({ prefix: segmentsOf(prefix), folder }))
    .filter(({ prefix }) => prefix.every((name, position) => foldName(name) === folded[position]))
    .sort((a, b) => b.prefix.length - a.prefix.length)
    .flatMap(({ prefix, folder }) => {
      if (typeof folder !== 'string') return [];
      const path = [folder.replace(WORKSPACE_FOLDER, '.'), ...segments.slice(prefix.length)].join('/');
      // A workspace's settings are no more trusted with a network path than a capture is.
      return (
        localPath(path, trusted) ?? roots.flatMap((root) => localPath(resolve(root, path), trusted) ?? [])
      );
    });
}
