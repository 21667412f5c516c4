import type { Language } from '../markup/dialect';
import type { Lexicon } from './lexicon';
import type { Outline, Routine, Step } from './zone-program';

/** Turns a language's text into plain data. Both methods must be pure, since their results are cached. */
export interface Reader<Body = unknown> {
  outline(text: string, path: string): Outline<Body>;
  lower(routine: Routine<Body>): Step[];
}

export interface DefinedNames {
  types: string[];
  /** Macros, and functions that never return: a call of one matters even if it is no markup. */
  callees: string[];
}

export interface FrontEnd<Body = unknown> {
  /** Code of one language can call only code of the same. */
  language: Language;
  /** Lower case, without the dot. */
  extensions: string[];
  /** The editor's names for it, which identify a file with no extension yet. Each needs `onLanguage:` in package.json. */
  languageIds: string[];
  lexicon: Lexicon;
  /** Loads the grammar, which esbuild.config.mjs must copy and extension/packaging/licences.mjs must list. */
  load(): Promise<Reader<Body>>;
  /** Scans quickly for the names that a file defines, so that it is outlined only if one of them is needed. */
  definedNames(text: string): DefinedNames;
  /** The paths, as written, of the files that this text may include or import. A library's starts with `<`. */
  importsOf?(text: string): string[];
  /** The path by which others import a file, where that is not its own. */
  importedAs?: (path: string) => string;
  /** A file can call only what it or its includes declare, and a definition may stand apart from its declaration. */
  hasHeaders?: boolean;
  /** Whether other files take in this one's text, and with it what is local to it. */
  isIncluded?(path: string): boolean;
}

/** For each match of `pattern`, the first group that took part. */
export const namesIn = (text: string, pattern: RegExp): string[] =>
  Array.from(text.matchAll(pattern), (match) => match[1] ?? match[2]!);

/** What stands outside the functions of a script, as one more routine. */
export const topLevelCode = <Body>(text: string, body: Body, namespaces: string[] = []): Routine<Body> => ({
  kind: 'function',
  name: 'top-level code',
  namespaces,
  parameters: [],
  variadic: false,
  fileLocal: true,
  damaged: false,
  text,
  origin: 0,
  body,
});
