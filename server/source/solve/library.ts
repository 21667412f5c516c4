import type { Catalogue } from '../markup/catalogue';
import type { Routine, TypeDefinition } from '../index/zone-program';
import type { Summary } from './effects';

/** What the analysis of one routine may ask about the rest of the workspace. */
export interface Library {
  catalogue: Catalogue;
  /** The definitions of this name that the routine can call, if any of that name can matter to markup. */
  routines(name: string): Routine[];
  types(name: string): TypeDefinition[];
  /** The type of a variable that the routine's file declares outside all functions and classes. */
  typeOfGlobal(name: string): string | undefined;
  isHalting(name: string): boolean;
  /** Whether it is in the routine's own part of the tree, as all are unless it is very large. */
  isNear(other: Routine): boolean;
  /** Whether any file in that part of the tree has this word. */
  isNamedNear(word: string): boolean;
  /** Nothing while that routine is itself being analysed: recursion adds no effect. */
  summaryOf(routine: Routine): Summary | undefined;
}
