import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { Workspace } from '../../../server/source/workspace/workspace';
import { folderWith } from '../../link/folder';

/** Its line 3 leaves a zone open. */
export const LEAK = `void draw(bool skip) {
  sg_push_debug_group("sky");
  if (skip) return;
  sg_pop_debug_group();
}
`;

/** A folder on disk and a workspace on it, or on some `roots` within it. */
export function project(files: Record<string, string | Buffer>, roots = ['.']) {
  const root = folderWith(files);
  const path = (name: string) => join(root, name);
  const nameOf = (file: string) => relative(root, file).replaceAll(sep, '/');
  const workspace = new Workspace(roots.map(path));
  return {
    path,
    nameOf,
    workspace,
    /** Each as `file:line rule`. */
    problems: async () =>
      (await workspace.check()).diagnostics.map(
        ({ file, start, rule }) => `${nameOf(file)}:${start.line} ${rule}`,
      ),
    /** Tells the workspace as the language server would. */
    async notify(name: string, cameOrWent = false) {
      if (workspace.changedOnDisk(path(name), cameOrWent) === 'listing')
        await workspace.setRoots(roots.map(path));
    },
    write(name: string, text: string) {
      mkdirSync(dirname(path(name)), { recursive: true });
      writeFileSync(path(name), text);
    },
  };
}
