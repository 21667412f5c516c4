import { basename, resolve } from 'node:path';
import { MultiMap } from '../collections';
import { Walk } from '../source/workspace/walk';
import { foldName } from './captured-path';

/** The files under `roots` by name, listed when the first is asked for. */
export class FileNames {
  private listing?: Promise<MultiMap<string, string>>;

  constructor(readonly roots: string[]) {}

  /** In any letter case, and in the order of their roots. */
  async pathsOf(name: string): Promise<string[]> {
    return (await (this.listing ??= this.list())).get(foldName(name));
  }

  private async list(): Promise<MultiMap<string, string>> {
    const pathsByName = new MultiMap<string, string>();
    // One walk, so that a file under two roots is listed once.
    const walk = new Walk({ wants: () => true, excludes: () => false });
    for (const root of this.roots) {
      const known = walk.files.length;
      await walk.run([resolve(root)]);
      for (const path of walk.files.slice(known).sort()) pathsByName.add(foldName(basename(path)), path);
    }
    return pathsByName;
  }
}
