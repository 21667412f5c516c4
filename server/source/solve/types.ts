import { memoised, reachable } from '../../collections';
import type { Routine, TypeDefinition } from '../index/zone-program';
import { resemble } from '../markup/name-hints';
import { unicode } from '../unicode';
import type { Library } from './library';

/** What a function ends by returning, for one whose head says only `auto`, `impl Drop` or an interface. */
const MADE_LAST = unicode(/(?:\breturn\s+(?:new\s+)?|[;}]\s*(?=[^;]*$))(\w+)\s*(?:[({][^;]*)?;?\s*\}$/);
const MAX_LAST_STATEMENT = 200;

export const typesReturnedBy = ({ returnType, text }: Routine): string[] =>
  returnType === 'void'
    ? []
    : [returnType, MADE_LAST.exec(text.slice(-MAX_LAST_STATEMENT))?.[1]].filter((type) => type !== undefined);

/** How classes relate, as far as their declarations show. This stands in for a type checker. */
export class Types {
  private readonly lineages = new Map<string, string[]>();

  constructor(private readonly library: Library) {}

  isKnown(type: string): boolean {
    return this.classesNamed(type).length > 0;
  }

  /** The class that an alias such as `ListPtr` stands for, if it is the same in every build. Otherwise `type` itself. */
  behind(type: string): string {
    const [target, ...others] = new Set(this.library.types(type).map(({ aliasOf }) => aliasOf));
    return target !== undefined && others.length === 0 && this.isKnown(target) ? target : type;
  }

  /** The type behind a handle, if `type` is one. */
  pointee(type: string): string | undefined {
    const definitions = this.lineage(type).flatMap((name) => this.library.types(name));
    return definitions.find(({ pointee }) => pointee)?.pointee;
  }

  mayBeAlias(type: string): boolean {
    return !this.library.catalogue.dialect.hasFewAliases && !this.isKnown(type);
  }

  /** `type` and its bases, nearest first. */
  lineage(type: string): string[] {
    return memoised(this.lineages, type, () => [
      ...reachable([type], (each) => this.library.types(each).flatMap(({ bases }) => bases)),
    ]);
  }

  fieldType(type: string, field: string): string | undefined {
    const definitions = this.lineage(this.behind(type)).flatMap((name) => this.library.types(name));
    return definitions.map(({ fields }) => fields.get(field)).find((found) => found !== undefined);
  }

  /** Whether a method of `owner` can be what a call on a `type` reaches. */
  mayDispatch(type: string, owner: string): boolean {
    if (this.isRelated(type, owner)) return true;
    if (!this.mayBeAlias(type) && !this.isKnown(type)) return false;
    // Where a definition is missing, as for an alias or a back end's class, similar names decide.
    return !(this.isKnown(type) && this.isKnown(owner) && this.knowsBases(owner)) && resemble(type, owner);
  }

  /** Whether the headers of the calling file declare a method, in its own class or in a base of that. */
  isDeclared(owner: string, method: string): boolean {
    const { library } = this;
    return (
      library.declaresMember(owner, method) ||
      this.lineage(owner).some((type) => !this.isKnown(type) || library.declaresMember(type, method))
    );
  }

  isRelated(first: string, second: string): boolean {
    return this.lineage(first).includes(second) || this.lineage(second).includes(first);
  }

  areSiblings(first: string, second: string): boolean {
    return this.lineage(first).some((base) => this.lineage(second).includes(base)) || resemble(first, second);
  }

  private classesNamed(type: string): TypeDefinition[] {
    return this.library.types(type).filter(({ aliasOf }) => aliasOf === undefined);
  }

  private knowsBases(type: string): boolean {
    return this.lineage(type).every((name) => this.isKnown(name));
  }
}
