import { memoised } from '../../collections';
import { hashOfWord, hasWord } from '../index/words';
import type { Routine, TypeDefinition, ZoneProgram } from '../index/zone-program';
import type { Definitions } from '../solve/analyses';
import { byContent, type Candidate, type ExportedFact, Visibility } from '../solve/library';
import { foldersLeft, nearestTo } from './include-graph';
import type { ExportedFacts } from './exported-facts';
import type { SourceFile, SourceIndex } from './source-index';
import { knowsOf, visibilityOf } from './visibility';

const [ROUTINES, MACROS, TYPES, HALTING] = [{}, {}, {}, {}];
const NONE: never[] = [];

/**
 * Serves the solver's look-ups from the indexes. A look-up that needs a missing outline is repeated once that has been
 * fetched.
 */
export class IndexedDefinitions implements Definitions {
  /** By name, the files that define a selected routine. */
  private selected = new Map<string, Set<SourceFile>>();

  constructor(
    private readonly index: SourceIndex,
    private readonly exported: ExportedFacts,
  ) {}

  /** Only these can have an effect, so no other name is looked up. */
  select(routines: Iterable<Routine>): void {
    this.selected = new Map();
    for (const routine of routines)
      memoised(this.selected, routine.name, () => new Set<SourceFile>()).add(this.index.fileOf(routine)!);
  }

  programOf(routine: Routine): ZoneProgram {
    return this.index.programOf(routine) ?? { steps: [] };
  }

  routines(name: string, caller: Routine): Candidate[] {
    const { index } = this;
    for (const to of this.selected.get(name) ?? NONE)
      if (visibilityOf(name, index.fileOf(caller)!, to, index, caller.kind === 'macro') < Visibility.Hidden)
        return this.candidates(name, caller);
    return NONE;
  }

  /** The definitions of `name` that `caller` can reach, in the files that have been outlined. */
  candidates(name: string, caller: Routine): Candidate[] {
    const { index } = this;
    const from = index.fileOf(caller)!;
    const isMacro = caller.kind === 'macro';
    return index.remember(name, isMacro ? MACROS : ROUTINES, from, () =>
      index.routinesByName
        .get(name)
        .flatMap((routine) => {
          const to = index.fileOf(routine)!;
          if (routine.fileLocal && to !== from && !index.frontEnd.isIncluded?.(to.path)) return [];
          const visibility = visibilityOf(name, from, to, index, isMacro);
          if (visibility === Visibility.Hidden) return [];
          const { kind, owner } = routine;
          const isMethod = kind === 'function' && owner !== undefined;
          if (
            visibility === Visibility.Undeclared &&
            !isMacro &&
            isMethod &&
            index.includes.closureOf(from).size > 1 &&
            !knowsOf(owner, from, index)
          )
            return [];
          return [{ routine, visibility, distance: foldersLeft(from.path, to.path) }];
        })
        .sort((a, b) => byContent(a.routine, b.routine) || this.byPlace(a.routine, b.routine)),
    );
  }

  /** Whether a definition of `name` in the file `to` would be within plain reach of `caller`. */
  sees(caller: Routine, name: string, to: SourceFile): boolean {
    return visibilityOf(name, this.index.fileOf(caller)!, to, this.index) < Visibility.Undeclared;
  }

  exportedFacts(name: string, user: Routine): ExportedFact[] {
    const exportedFacts = this.exported.named(name);
    if (exportedFacts.length === 0) return NONE;
    return exportedFacts
      .filter(({ routine }) => {
        const file = this.index.fileOf(routine);
        return routine !== user && file && this.sees(user, name, file);
      })
      .sort((a, b) => byContent(a.routine, b.routine));
  }

  namesCommand(user: Routine): boolean {
    const { words } = this.index.fileOf(user)!.index;
    return this.exported.commands.some(({ name, hash }) => hasWord(words, hash) && user.text.includes(name));
  }

  types(name: string, user: Routine): TypeDefinition[] {
    const { index } = this;
    const from = index.fileOf(user)!;
    return index.remember(name, TYPES, from, () => {
      const definers = index.definersOf(name, 'types');
      const closure = index.includes.closureOf(from);
      const seen = definers.filter((file) => closure.has(file));
      const others = definers.filter((file) => file !== from);
      // Without headers, a class may have its parts in several files.
      const meant = !index.frontEnd.hasHeaders
        ? others
        : seen.length > 0 && closure.size > 1
          ? seen
          : nearestTo(from.path, others);
      const distance = (file: SourceFile): number =>
        seen.includes(file) ? 0 : 1 + foldersLeft(from.path, file.path);
      return [
        ...new Set([from, ...meant.toSorted((a, b) => distance(a) - distance(b) || byPath(a, b))]),
      ].flatMap((file) => index.parsed(file)?.typesNamed(name) ?? []);
    });
  }

  declaresMember(type: string, member: string, user: Routine): boolean {
    const { index } = this;
    const closure = index.includes.closureOf(index.fileOf(user)!);
    if (!index.frontEnd.hasHeaders || closure.size === 1) return true;
    const hash = hashOfWord(member);
    return index
      .definersOf(type, 'types')
      .some((file) => closure.has(file) && hasWord(file.index.words, hash));
  }

  typeOfGlobal(name: string, user: Routine): string | undefined {
    return this.index.fileOf(user)!.parsed!.outline.globals?.get(name);
  }

  isHalting(name: string, caller: Routine): boolean {
    const { index } = this;
    if (index.definersOf(name, 'callees').length === 0) return false;
    return index.remember(name, HALTING, index.fileOf(caller), () =>
      this.calleeDefiners(name, index.fileOf(caller)!).some((file) =>
        index.parsed(file)?.outline.halting.includes(name),
      ),
    );
  }

  /** The macros that a call of `name` may expand to. */
  macros(name: string, caller: Routine): Routine[] {
    const { index } = this;
    const definers = this.calleeDefiners(name, index.fileOf(caller)!).filter((file) => index.parsed(file));
    if (definers.length === 0) return NONE;
    return index.routinesByName
      .get(name)
      .filter((each) => each.kind === 'macro' && definers.includes(index.fileOf(each)!));
  }

  /** The files that make `name` a macro for `from`, or declare that it never returns. */
  private calleeDefiners(name: string, from: SourceFile): SourceFile[] {
    const { index } = this;
    const definers = index.definersOf(name, 'callees');
    if (definers.length === 0) return NONE;
    const seen = definers.filter((file) => index.includes.closureOf(from).has(file));
    if (seen.length > 0) return seen;
    return index.frontEnd.hasHeaders && index.includes.closureOf(from).size > 1
      ? NONE
      : nearestTo(from.path, definers);
  }

  private byPlace(a: Routine, b: Routine): number {
    return byPath(this.index.fileOf(a)!, this.index.fileOf(b)!) || a.origin - b.origin;
  }
}

export const byPath = (a: SourceFile, b: SourceFile): number =>
  Number(a.path > b.path) - Number(a.path < b.path);
