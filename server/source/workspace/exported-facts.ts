import { MultiMap } from '../../collections';
import { hashOfWord } from '../index/words';
import type { Routine } from '../index/zone-program';
import type { ExportedFact } from '../solve/library';

const keyOf = ({ name, trait, isPointer, qualifier, effect }: ExportedFact): string =>
  JSON.stringify([
    name,
    trait,
    isPointer,
    qualifier,
    { ...effect, apis: effect?.apis.map(({ title }) => title) },
  ]);

/** The facts that all routines have exported, by name. They do not change during a solve. */
export class ExportedFacts {
  /** The tags and types of the commands that begin or end a zone, and their hashes. */
  commands: { name: string; hash: number }[] = [];
  private all: ExportedFact[] = [];
  private byName = new MultiMap<string, ExportedFact>();

  named(name: string): readonly ExportedFact[] {
    return this.byName.get(name);
  }

  madeBy(isMaker: (routine: Routine) => boolean): ExportedFact[] {
    return this.all.filter(({ routine }) => isMaker(routine));
  }

  /**
   * Returns whether anything has changed. An unchanged fact keeps its identity, so that analyses which used it stay
   * valid.
   */
  replace(exportedFacts: ExportedFact[]): boolean {
    const isSame = (a: ExportedFact, b: ExportedFact): boolean =>
      a.routine === b.routine && keyOf(a) === keyOf(b);
    const before = this.all;
    this.all = exportedFacts.map((fact) => this.named(fact.name).find((old) => isSame(old, fact)) ?? fact);
    this.byName = new MultiMap();
    for (const fact of this.all) this.byName.add(fact.name, fact);
    const commands = this.all.filter(({ effect, isPointer }) => effect && !isPointer).map(({ name }) => name);
    this.commands = [...new Set(commands)].map((name) => ({ name, hash: hashOfWord(name) }));
    return (
      before.length !== exportedFacts.length ||
      before.some((old) => !this.named(old.name).some((fact) => isSame(old, fact)))
    );
  }
}
