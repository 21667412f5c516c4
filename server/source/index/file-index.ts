/**
 * The index has three levels, each a pure function to plain data. Every file gets the first. Only the files that
 * it selects are outlined, and only the routines that have to do with markup are lowered to zone programs.
 */

import { basename } from 'node:path';
import { type DefinedNames, type FrontEnd, type Reader, topLevelCode } from './front-end';
import { enforce, limitBehind } from './limits';
import { type SuspectedMarkup, suspectedMarkupIn } from './suspected-markup/finder';
import { MarkupFinder } from './markup-finder';
import { hashOfWord, type Words } from './words';
import type { Outline, Routine, ZoneProgram } from './zone-program';

export interface FileIndex {
  /** The hashed words of its code, without comments and strings. */
  words: Words;
  /** The names of the built-in catalogue that it uses. */
  markupNames: string[];
  /** The paths, as written, of the files that it includes or imports. */
  imports: string[];
  /** By the hashes of the names. */
  defines: Record<keyof DefinedNames, number[]>;
  suspectedMarkup?: SuspectedMarkup;
}

/** A shorter routine cannot nest past the limit. */
const SHALLOW_LENGTH = 1000;

const hashesOf = (names: string[]): number[] => [...new Set(names.map(hashOfWord))];

/** @param isBeingTyped The search for suspected markup is then put off, so that diagnostics need not wait for it. */
export function indexFile(text: string, frontEnd: FrontEnd, isBeingTyped: boolean): FileIndex {
  const { types, callees } = frontEnd.definedNames(text);
  const { words, markupNames } = MarkupFinder.of(frontEnd.language).read(text);
  const imports = frontEnd.importsOf?.(text) ?? [];
  const suspectedMarkup = isBeingTyped ? undefined : suspectedMarkupIn(text, frontEnd.language);
  return {
    words,
    defines: { types: hashesOf(types), callees: hashesOf(callees) },
    // A copy, since a piece of a string holds on to all of it.
    ...structuredClone({ markupNames, imports, suspectedMarkup }),
  };
}

/** A file that is past a limit becomes one routine, which is then reported as not checked like any other. */
export function outlineFile(text: string, path: string, reader: Reader): Outline {
  try {
    // Code pasted from a web page has no-break spaces, which some compilers accept and most grammars do not.
    return reader.outline(text.replaceAll('\u00a0', ' '), path);
  } catch (error) {
    const whole = { ...topLevelCode(text, undefined), name: basename(path), pastLimit: limitBehind(error) };
    return { routines: [whole], types: [], halting: [] };
  }
}

export function lowerRoutine(routine: Routine, reader: Reader): ZoneProgram {
  if (routine.pastLimit) return { steps: [], pastLimit: routine.pastLimit };
  try {
    enforce.routineLength(routine.text.length);
    const steps = reader.lower(routine);
    if (routine.text.length > SHALLOW_LENGTH) enforce.programDepth(depthOf(steps));
    return { steps };
  } catch (error) {
    return { steps: [], pastLimit: limitBehind(error) };
  }
}

function depthOf(data: object): number {
  let depth = 0;
  for (let level = [data]; level.length > 0; depth++) {
    const next: object[] = [];
    for (const each of level)
      for (const value of Object.values(each) as unknown[])
        if (value && typeof value === 'object') next.push(value);
    level = next;
  }
  return depth;
}
