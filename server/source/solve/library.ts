import type { Routine, TypeDefinition } from '../index/zone-program';
import type { Catalogue } from '../markup/catalogue';
import type { Summary } from './effects';
import type { Offer } from './offers';

/** How a file comes to see a definition, nearest first. */
export enum Sight {
  OwnFile,
  /** It includes or imports the definition, or a header that declares it. */
  Declared,
  /** Includes show nothing: neither file has any, or the language needs none. */
  Unknown,
  /** None of its includes declares the name, as where the build forces a header in. */
  Undeclared,
  /** The name means something else there: a header declares it that the definition's file knows nothing of. */
  Hidden,
}

export interface Candidate {
  routine: Routine;
  sight: Sight;
  /** How many folders lie between the file that looks and the first that holds both. */
  distance: number;
}

/** What the analysis of one routine may ask about the rest of the workspace. */
export interface Library {
  catalogue: Catalogue;
  /** The definitions of this name that the routine can reach, if any of them can matter to markup. */
  routines(name: string): Candidate[];
  /** Nearest first. */
  types(name: string): TypeDefinition[];
  /** Whether a header of the routine's file defines the class and has the member's name. True without headers. */
  declaresMember(type: string, member: string): boolean;
  /** The type of a variable that the routine's file declares outside all functions and classes. */
  typeOfGlobal(name: string): string | undefined;
  /** What the other routines within reach have said of this name. */
  offers(name: string): Offer[];
  isHalting(name: string): boolean;
  /** Nothing for a call that only leads back to the routine that asks: recursion adds no effect. */
  summaryOf(routine: Routine): Summary | undefined;
}

const compare = (a = '', b = ''): number => Number(a > b) - Number(a < b);

/** An order of routines that does not depend on where they stand. */
export const byContent = (a: Routine, b: Routine): number =>
  compare(a.owner, b.owner) || compare(a.text, b.text);
