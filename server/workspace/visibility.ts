/** Tells definitions of one name apart by what a file can see of them. */

import { basename, dirname, join, sep } from 'node:path';
import { groupBy } from '../flow/group-by';
import type { FrontEnd } from '../source/front-end';
import type { Routine, TypeDefinition } from '../source/zone-program';
import { MultiMap } from './multi-map';
import { asWord } from './words';

/** How near a definition is to a file. Each folder that has to be left on the way to one that is unseen adds 1. */
const OWN = 0;
const SEEN = 1;
const UNSEEN = 2;

interface Ranked {
  routine: Routine;
  distance: number;
}

export interface Sources {
  /** Nothing if the file is gone, or surely lacks `word`. */
  textOf(path: string, word?: string): string | undefined;
  pathOf(definition: Routine | TypeDefinition): string;
}

/** Includes are often written for a file system that ignores letter case. */
const folded = (path: string): string => path.toLowerCase();

const signatureOf = ({ parameters }: Routine): string => parameters.map(({ type }) => type ?? '?').join();

function remembered<Key, Value>(
  known: { get(key: Key): Value | undefined; set(key: Key, value: Value): unknown },
  key: Key,
  find: () => Value,
): Value {
  let value = known.get(key);
  if (value === undefined) known.set(key, (value = find()));
  return value;
}

/** Only the files of rival definitions and of their callers are looked into, so most projects pay nothing. */
export class Visibility {
  private readonly byName = new MultiMap<string, string>();
  private readonly imports = new Map<string, string[]>();
  private readonly closures = new Map<string, Set<string>>();
  /** By file and by name, whether the file has that declaration. */
  private readonly declarations = new Map<string, Map<string, boolean>>();
  private declarers = new WeakMap<Routine, string[]>();
  /** By the definitions of one name and by file, the answers of `nearestFirst`. */
  private orders = new WeakMap<TypeDefinition[], Map<string, TypeDefinition[]>>();

  constructor(
    private readonly frontEnd: FrontEnd,
    private readonly sources: Sources,
  ) {}

  /** The file is new, changed or gone. */
  update(path: string, exists: boolean): void {
    const name = folded(basename(path));
    const before = this.imports.get(path);
    this.imports.delete(path);
    if (this.declarations.delete(path)) this.declarers = new WeakMap();
    if (exists !== this.byName.get(name).includes(path)) {
      this.byName[exists ? 'add' : 'remove'](name, path);
      this.imports.clear();
    } else if (!before || before.join() === this.importsOf(path).join()) return;
    this.closures.clear();
    this.declarers = new WeakMap();
    this.orders = new WeakMap();
  }

  /** Leaves out each candidate that a nearer one hides from the file `from`. */
  nearest(candidates: Routine[], from: string): Routine[] {
    const isMacro = ({ kind }: Routine): boolean => kind === 'macro';
    // Methods of different classes are told apart by the receiver, but a macro competes with them all.
    const byOwner = groupBy(candidates, ({ owner }) => [owner]);
    const hasMacro = candidates.some(isMacro);
    const contested = candidates.filter(({ owner }) => hasMacro || byOwner(owner).length > 1);
    const ranked = contested
      .map((routine) => ({
        routine,
        distance: this.distance(from, this.sources.pathOf(routine), () => this.declarersOf(routine)),
      }))
      .sort((a, b) => a.distance - b.distance);
    const hides = (near: Ranked, far: Ranked): boolean => {
      const { owner, kind } = far.routine;
      if (near.distance >= far.distance || (near.routine.owner !== owner && kind !== 'macro')) return false;
      // Where nothing is imported by file, a class may have its overloads in several.
      const isOutOfSight = far.distance >= UNSEEN && (this.frontEnd.importsOf !== undefined || !owner);
      if (near.distance <= SEEN && isOutOfSight) return true;
      return near.routine.kind === kind && signatureOf(near.routine) === signatureOf(far.routine);
    };
    const hidden = new Set(
      ranked.filter((far) => ranked.some((near) => hides(near, far))).map(({ routine }) => routine),
    );
    return candidates.filter((each) => !hidden.has(each));
  }

  /** @param types Never changed afterwards. Those that are equally near keep their order. */
  nearestFirst(types: TypeDefinition[], from: string): TypeDefinition[] {
    if (types.length < 2) return types;
    const byFile = remembered(this.orders, types, () => new Map<string, TypeDefinition[]>());
    return remembered(byFile, from, () =>
      types
        .map((type) => ({ type, distance: this.distance(from, this.sources.pathOf(type)) }))
        .sort((a, b) => a.distance - b.distance)
        .map(({ type }) => type),
    );
  }

  /** @param declarers The other files through which the definition in `to` can be seen. */
  private distance(from: string, to: string, declarers = (): string[] => []): number {
    if (from === to) return OWN;
    const seen = this.closureOf(from);
    return seen.has(to) || declarers().some((path) => seen.has(path)) ? SEEN : UNSEEN + foldersLeft(from, to);
  }

  /** The headers that declare a routine or its class, among those that its own file includes. */
  private declarersOf(routine: Routine): string[] {
    return remembered(this.declarers, routine, () => {
      if (routine.kind === 'macro' || routine.fileLocal) return [];
      const word = routine.owner ?? routine.name;
      const declares = (path: string): boolean => {
        const known = remembered(this.declarations, path, () => new Map<string, boolean>());
        return remembered(known, `${routine.owner ?? ''}:${word}`, () => {
          const text = this.sources.textOf(path, word) ?? '';
          return routine.owner
            ? text.includes(word) && this.frontEnd.definedNames(text).types.includes(word)
            : asWord(word).test(text);
        });
      };
      const own = this.sources.pathOf(routine);
      return [...this.closureOf(own)].filter((path) => path !== own && declares(path));
    });
  }

  private closureOf(path: string): Set<string> {
    return remembered(this.closures, path, () => {
      const reached = new Set([path]);
      for (const each of reached) for (const imported of this.importsOf(each)) reached.add(imported);
      return reached;
    });
  }

  private importsOf(path: string): string[] {
    return remembered(this.imports, path, () =>
      (this.frontEnd.importsOf?.(this.sources.textOf(path) ?? '') ?? []).flatMap((written) =>
        this.resolve(written.replace(/[\\/]+/g, sep), path),
      ),
    );
  }

  /** The search path of the build is unknown, so the nearest files whose paths end as written stand for it. */
  private resolve(written: string, from: string): string[] {
    const named = this.byName.get(folded(basename(written)));
    if (named.length === 0) return [];
    const beside = folded(join(dirname(from), written));
    const exact = named.filter((path) => folded(path) === beside);
    if (exact.length > 0) return exact;
    const ending = folded(sep + written.replace(/^(?:\.\.?[\\/])+/, ''));
    const matches = named.filter((path) => folded(path).endsWith(ending));
    const distances = matches.map((path) => foldersLeft(from, path));
    const least = Math.min(...distances);
    return matches.filter((_, at) => distances[at] === least).sort();
  }
}

/** How many folders lie between the file `from` and the first that holds `to` as well. */
function foldersLeft(from: string, to: string): number {
  let at = 0;
  while (at < from.length && from.charCodeAt(at) === to.charCodeAt(at)) at++;
  let count = 0;
  while ((at = from.indexOf(sep, at) + 1) > 0) count++;
  return count;
}
