import { basename } from 'node:path';
import type { Reader } from '../index/front-end';
import { limitBehind } from '../index/limits';
import type { Outline, Routine } from '../index/zone-program';

/** A file that is past a limit becomes one routine, which is then reported as not checked like any other. */
export function outlineWithinLimits(reader: Reader, text: string, path: string): Outline {
  try {
    // Code pasted from a web page has no-break spaces, which some compilers accept and most grammars do not.
    return reader.outline(text.replaceAll('\u00a0', ' '), path);
  } catch (error) {
    const whole: Routine = {
      kind: 'function',
      name: basename(path),
      namespaces: [],
      parameters: [],
      variadic: false,
      fileLocal: true,
      damaged: false,
      text,
      origin: 0,
      pastLimit: limitBehind(error),
      body: undefined,
    };
    return { routines: [whole], types: [], halting: [] };
  }
}
