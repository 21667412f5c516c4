import { basename, dirname, join, sep } from 'node:path';
import { memoised, MultiMap, reachable } from '../../collections';

export interface Includer {
  path: string;
  index: { imports: string[] };
}

/** Includes are often written for a file system that ignores letter case. */
const folded = (path: string): string => path.toLowerCase();

/** What includes or imports what, as far as that shows without the build's search path. */
export class IncludeGraph<File extends Includer> {
  private readonly byName = new MultiMap<string, { path: string; file: File }>();
  private readonly direct = new Map<File, File[]>();
  private readonly closures = new Map<File, ReadonlySet<File>>();

  constructor(files: Iterable<File>, importedAs = (path: string): string => path) {
    for (const file of files) {
      const path = folded(importedAs(file.path));
      this.byName.add(basename(path), { path, file });
    }
  }

  /** The file itself, and all that it includes at any depth. */
  closureOf(file: File): ReadonlySet<File> {
    return memoised(this.closures, file, () => reachable([file], (each) => this.includedBy(each)));
  }

  /** Whether two files include something in common, or neither includes anything to tell by. */
  mayBeOneProject(first: File, second: File): boolean {
    const [ours, theirs] = [this.closureOf(first), this.closureOf(second)];
    if (ours.size === 1 && theirs.size === 1) return true;
    for (const file of ours) if (theirs.has(file)) return true;
    return false;
  }

  private includedBy(file: File): File[] {
    return memoised(this.direct, file, () =>
      file.index.imports.flatMap((written) =>
        this.resolve(folded(written).replace(/[\\/]+/g, sep), folded(file.path)),
      ),
    );
  }

  /** The nearest files whose paths end as written stand in for the search path. */
  private resolve(include: string, from: string): File[] {
    const written = include.replace(/^</, '');
    const named = this.byName.get(basename(written));
    if (named.length === 0) return [];
    const beside = join(dirname(from), written);
    const exact = named.filter(({ path }) => path === beside);
    const ending = sep + written.replace(/^(?:\.\.?[\\/])+/, '');
    const meant =
      exact.length > 0
        ? exact
        : nearestTo(
            from,
            named.filter(({ path }) => path.endsWith(ending)),
          );
    // Other projects in the tree may each have a copy of a library's header, so an ambiguous `<…>` include matches
    // none.
    return written !== include && meant.length > 1 ? [] : meant.map(({ file }) => file);
  }
}

export function nearestTo<File extends { path: string }>(from: string, files: File[]): File[] {
  const distances = files.map(({ path }) => foldersLeft(from, path));
  const least = distances.reduce((a, b) => Math.min(a, b), Infinity);
  return files.filter((_, at) => distances[at] === least);
}

/** How many folders lie between the file `from` and the first that holds `to` as well. */
export function foldersLeft(from: string, to: string): number {
  let at = 0;
  while (at < from.length && from.charCodeAt(at) === to.charCodeAt(at)) at++;
  let count = 0;
  while ((at = from.indexOf(sep, at) + 1) > 0) count++;
  return count;
}
