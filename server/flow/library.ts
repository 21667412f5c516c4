import type { Catalogue } from '../markup/catalogue';
import type { Routine, TypeDefinition } from '../source/zone-program';
import type { Summary } from './effects';

/** What the analysis of one routine may ask about the rest of the workspace. */
export interface Library {
  catalogue: Catalogue;
  /** The definitions of this name that the routine can call, if any of that name can matter to markup. */
  routines(name: string): Routine[];
  /** Nearest first. */
  types(name: string): TypeDefinition[];
  /** The type of a variable that the routine's file declares outside all functions and classes. */
  typeOfGlobal(name: string): string | undefined;
  isHalting(name: string): boolean;
  /** Those of the candidates for one call that no nearer one hides. */
  nearest(candidates: Routine[]): Routine[];
  /** Whether a nearer namesake stands in for `other`. The answer is never remembered, so it is for use after solving. */
  hides: (other: Routine) => boolean;
  /** Nothing for a routine that is not solved yet, such as the one that asks. */
  summaryOf(routine: Routine): Summary | undefined;
}

type Content = Pick<Routine, 'owner' | 'text'>;

const compare = (a = '', b = ''): number => Number(a > b) - Number(a < b);

/** An order of definitions that does not depend on where they stand. */
export const byContent = (a: Content, b: Content): number =>
  compare(a.owner, b.owner) || compare(a.text, b.text);
