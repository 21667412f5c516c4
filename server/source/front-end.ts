import type { Language } from '../markup/dialect';
import type { Outline } from './zone-program';

export interface FrontEnd {
  /** Code of one language can call only code of the same. */
  language: Language;
  /** Lower case, without the dot. */
  extensions: string[];
  /** The editor's names for it, which identify a file that has no extension yet. */
  languageIds: string[];
  /** Loads the grammar. */
  load(): Promise<(text: string, path: string) => Outline>;
  /** A quick look for the types and macros that a file defines, so that it is outlined only if one is needed. */
  definedNames(text: string): string[];
  /** Whether other files take in this one's text, and with it what is local to it. */
  isIncluded?(path: string): boolean;
}
