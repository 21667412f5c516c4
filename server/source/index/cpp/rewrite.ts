/** Rewrites what the grammar cannot read, mostly macros that act as statements, into what it can. */

import { unicode } from '../../unicode';
import { afterGroup, bracketsIn, depthChange } from '../brackets';
import { enforce } from '../limits';
import { matchAt } from '../lines';
import { blanked, overwrite, type Patch } from '../patches';
import { isMacroName } from './declarations';
import { codeOf, LEXICON } from './lexicon';
import { rewriteObjectiveC } from './objective-c/rewrite';

/** Macros whose block runs when the scope ends. They are rewritten into an `if`, and recognised by their source. */
export const SCOPE_EXIT_MACRO = unicode(
  /^(?:\w*SCOPE_?(?:EXIT|GUARD|FAIL|SUCCESS)|\w*DEFER|defer|finally)\b/,
);

const LOOP_MACRO = /for_?each|^for_|_for$|loop/i;
const KEYWORD = /^(?:if|else|for|while|do|switch|try|catch|return|case|default)$/;
const JOINED_STRING = unicode(
  /(\b[LuU8]{1,2}" *"|"(?<=[(,=]\s*") *")((?:\s+\w+(?:\([^()]*\))?(?:\s*" *")*)+)/g,
);
const BEFORE_STATEMENT = unicode(/[;{}]\s*(?=[A-Za-z_])/g);

export function rewrite(text: string): string {
  const code = codeOf(text);
  refuseDeepNesting(code);
  const attributes = [...code.matchAll(unicode(/\b(?:__declspec|__attribute__)\s*\(/g))].map((match) =>
    blanked(code, match.index, afterGroup(code, match.index + match[0].length - 1)),
  );
  const kernelLaunches = [...code.matchAll(/<<<[^;]*?>>>/g)].map(({ 0: launch, index }) =>
    blanked(code, index, index + launch.length),
  );
  return overwrite(text, [
    ...rewriteObjectiveC(code),
    ...attributes,
    ...kernelLaunches,
    ...joinedStrings(code),
    ...statementMacros(code),
  ]);
}

/** Rewriting looks for the end of each group, which takes time in proportion to their depth. */
function refuseDeepNesting(code: string): void {
  let depth = 0;
  for (const bracket of bracketsIn(code)) {
    depth = Math.max(0, depth + depthChange(bracket));
    enforce.bracketDepth(depth);
  }
}

/** Leaves one part of a string that macros continue, as in `"pass " NAME` and `"" name`. */
function joinedStrings(code: string): Patch[] {
  return [...code.matchAll(JOINED_STRING)].map(({ 1: string = '', 2: rest = '', index }) =>
    unicode(/^\w*""$/).test(string)
      ? blanked(code, index, index + string.length)
      : blanked(code, index + string.length, index + string.length + rest.length),
  );
}

/** Turns the replacement text of a `#define` into statements. */
export function rewriteMacroBody(body: string): string {
  const joined = body.replace(/\\(?=\r?\n)/g, ' ');
  const operators = [...LEXICON.mask(joined).matchAll(/\s*##\s*|#/g)];
  return overwrite(
    joined,
    operators.map(({ 0: operator, index }) => ({
      at: index,
      text: operator === '#' ? ' ' : '_'.repeat(operator.length),
    })),
  );
}

function statementMacros(code: string): Patch[] {
  const patches: Patch[] = [];
  for (const match of code.matchAll(BEFORE_STATEMENT))
    for (let start: number | undefined = match.index + match[0].length; start !== undefined;)
      start = rewriteMacro(code, start, patches);
  return patches;
}

/** Rewrites the statement at `start` if it is a macro with no semicolon, and returns where the next one starts. */
function rewriteMacro(code: string, start: number, patches: Patch[]): number | undefined {
  const [opening = '', name = ''] = matchAt(unicode(/(\w+)(?:[ \t]*\()?/y), code, start) ?? [];
  if (!name || KEYWORD.test(name)) return undefined;
  const hasArguments = opening.endsWith('(');
  const end = hasArguments ? afterGroup(code, start + opening.length - 1) : start + name.length;
  const [, gap = '', next = ''] = matchAt(/(\s*)([^]?)/y, code, end) ?? [];

  const keyword = SCOPE_EXIT_MACRO.test(name) ? 'if(_)' : hasArguments && LOOP_MACRO.test(name) && 'while(_)';
  if (keyword && next === '{' && keyword.length <= end - start) {
    patches.push({ at: start, text: keyword.padEnd(end - start) });
    return undefined;
  }
  const endsLine = isMacroName(name) && gap.includes('\n') && unicode(/[\w}[@]/).test(next);
  // `AUTORELEASE_SCOPE { … }` would read as an object that is made from a list.
  const opensBlock = isMacroName(name) && next === '{' && gap !== '';
  const standsAlone = endsLine || opensBlock || (hasArguments && gap !== '' && unicode(/[\w{}]/).test(next));
  if (!standsAlone) return undefined;
  // A directive on the next line needs its line break, and the grammar forgives a semicolon missing there.
  if (gap.length > 1 || gap === ' ' || next === '}') patches.push({ at: end, text: ';' });
  return end + gap.length;
}
