/** What the names of a module or a function stand for, as far as its imports and assignments tell. */

import { unicode } from '../../unicode';
import type { Line } from './lines';

export const NAME = String.raw`[A-Za-z_]\w*`;
const PATH = String.raw`${NAME}(?:\.${NAME})*`;
export const IS_PATH = unicode(`^${PATH}$`);
const PATHS = unicode(String.raw`(?<![\w.])${PATH}`, 'g');
const IMPORT = unicode(/(?:^|[:;]\s*)(?:from\s+\.*([\w.]*)\s+)?import\b([^;]+)/g);
const IMPORTED = unicode(/(\*|[\w.]+)(?:\s+as\s+(\w+))?/g);
/** With a choice, as in `push = nvtx.range_push if enabled else skip`, the first value is the one of interest. */
const ALIAS = unicode(String.raw`^(${NAME})\s*=\s*(${PATH})(?:\s+if\s[^]*)?$`);
const TYPED = [
  unicode(/^(?<name>[\w.]+)\s*=\s*(?:\w+\.)*(?<type>_?[A-Z]\w*)\(/),
  unicode(/^(?<name>[\w.]+)\s*:\s*(?:Optional\[)?(?:\w+\.)*(?<type>_?[A-Z\p{Lo}]\w*)/u),
  unicode(/^(?:async\s+)?with\s+(?:\w+\.)*(?<type>_?[A-Z]\w*)\([^]*\)\s*as\s+(?<name>\w+)\s*:/),
];
const NO_CLASS = unicode(/^(?:Any|Union|Callable|Type|Self|[A-Z])$/);

export type Imports = Pick<Names, 'paths' | 'starred'>;

export class Names {
  readonly paths: Map<string, string>;
  /** The modules of `from … import *`. */
  readonly starred: string[];

  /** @param hidden Names, such as parameters, that are not those of the `outer` scope. */
  constructor(lines: Line[], outer?: Imports, hidden: string[] = []) {
    this.paths = new Map(outer?.paths);
    this.starred = [...(outer?.starred ?? [])];
    for (const name of hidden) this.paths.delete(name);
    // The first meaning wins, since a later one is usually the fallback for a library that is not installed.
    const own = new Set<string>();
    const define = (name: string, path: string): void => {
      if (!own.has(name)) this.paths.set(name, path);
      own.add(name);
    };
    for (const { code } of lines) {
      const [, name, value = ''] = ALIAS.exec(code) ?? [];
      const path = this.resolve(value);
      if (name && path) define(name, path);
      if (code.includes('import')) this.readImports(code, define);
    }
  }

  get imports(): Imports {
    return { paths: this.paths, starred: this.starred };
  }

  /** The full dotted name of `written`, if it starts with something imported. */
  resolve(written: string): string | undefined {
    const [root = ''] = written.split('.', 1);
    const path = this.paths.get(root);
    return path && path + written.slice(root.length);
  }

  /** The full names of all that `lines` know by another, each as a call on a line of its own. */
  originalsIn(lines: Line[]): string {
    const written = new Set(lines.flatMap(({ code }) => code.match(PATHS) ?? []));
    const originals = [...written].flatMap((each) => {
      const path = this.resolve(each);
      return path && path !== each ? `\n${path}()` : [];
    });
    return [...originals, ...this.starred.map((module) => `\n${module}`)].join('');
  }

  private readImports(code: string, define: (name: string, path: string) => void): void {
    for (const [, module, list] of code.matchAll(IMPORT))
      for (const [, name = '', alias] of list!.matchAll(IMPORTED)) {
        const [root = ''] = name.split('.');
        if (name === '*') this.starred.push(module ?? '');
        else if (module) define(alias ?? name, `${module}.${name}`);
        else define(alias ?? root, alias ? name : root);
      }
  }
}

/** The one class that an annotation names: `Pass` for `Optional["gfx.Pass"]`. */
export function annotatedType(annotation: string): string | undefined {
  const name = unicode(/^\s*(?:Optional\[)?["']?(?:\w+\.)*(_?[A-Z\p{Lo}]\w*)/u).exec(annotation)?.[1];
  return NO_CLASS.test(name ?? '') ? undefined : name;
}

/** The class of each variable or `self.field` that is annotated with one, or is given a new object of one. */
export function typesIn(lines: Line[]): Map<string, string> {
  const types = new Map<string, string>();
  for (const { code } of lines)
    for (const pattern of TYPED) {
      const { name, type = '' } = pattern.exec(code)?.groups ?? {};
      if (name && !NO_CLASS.test(type) && !types.has(name)) types.set(name, type);
    }
  return types;
}
