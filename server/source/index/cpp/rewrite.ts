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
/** `MACRO_BEGIN Push(name);` would read as the declaration of an object. */
const OPENS_BLOCK = /_(?:BEGIN|START|OPEN)$/;
/** The name that a macro makes for a variable, as `JOIN(zone, __LINE__)` does. */
const MADE_NAME = unicode(/\b\w*(?:CAT|JOIN|PASTE|GLUE)\w*\( ?\w+, ?__LINE__ ?\)/g);
const KEYWORD = /^(?:if|else|for|while|do|switch|try|catch|return|case|default)$/;
const JOINED_STRING = unicode(
  /(\b[LuU8]{1,2}" *"|"(?<=[(,=]\s*") *")((?:\s+\w+(?:\([^()]*\))?(?:\s*" *")*)+)/g,
);
/** With the white space on either side, of which one character makes room for a brace. */
const DECLARES_OBJECT = unicode(
  /(\s*[ \t])(?!(?:return|co_\w+|throw|delete|new|if|do)\b)[\w:]+ \w+[({][^;]{0,400};(?:[ \t\r]|\n(?!\s*#))/y,
);
const LAMBDA_HEAD = unicode(/([,(=\]]\s*)((?:(?:[A-Z][A-Z\d_]{3,}|__\w+__)\s*?){1,2})\s*\(/g);
const LAMBDA_BODY = unicode(/\s*(?:(?:mutable|noexcept)\s*)*(?:\{|->[\s\w:<>&*]{1,80}\{)/y);
/** C lets a variable or a field have a name that is a keyword of C++. */
const KEYWORD_AS_NAME = unicode(
  /\b(?:new|delete|class|template|namespace|private|public|try)\b(?=\s*(?:->|[,;)=&|]|\.\w))(?<!(?:operator|=)\s*delete)/g,
);
const CONDITION_MACRO = unicode(/\b(if|while)(?<!#\s{0,20}if) (?!constexpr)\w+ ?\(/g);
const IF_MACRO = unicode(/\b((?:if|IF)_\w+) ?\(/g);
const TYPE_MACRO = unicode(/\bconst [A-Z_][A-Z\d_]+(\([^()]*\))(?=\s*[&*]?\s*\w+\s*=)/g);
const SPACED_NAME = unicode(/\([A-Z]\w*(?: \w+){1,8}\)(?<=\b[A-Z_][A-Z\d_]+\([\w ]+\))/g);
/** Empty macros that show the reader what a call writes to, as in `Copy(OUT result, source)`. */
const DIRECTION_MACRO = unicode(/\b(?:IN|OUT|INOUT)(?= +[&*]?\w)(?<=[(,]\s{0,40}\w+)/g);
/** Stands for `[[likely]]`, as in `if (failed) UNLIKELY { … }`. */
const ATTRIBUTE_MACRO = unicode(/\b[A-Z_]*LIKELY(?=\s+[\w{])/g);
/** Only a macro takes one. */
const EMPTY_ARGUMENT = / (?<=, )(?=,)/g;
/** In a macro that is given one statement, as `DEBUG_ONLY(Push(name);)` is. */
const LAST_SEMICOLON = unicode(/;(?= *\))(?<=\b[A-Z_][A-Z\d_]+\([^;\n]{1,200};)(?<!\bfor\b[^\n]{0,200})/g);
/** No statement ends in a parenthesis, unless a macro brings its own braces. */
const MACRO_BEFORE_ELSE = unicode(/\)(?=\s+else\b)(?!\n\s*#)/g);
const SPARE_SPACE = /[ \t\r]|\n(?!\s*#)/y;
const HANDLER_MACRO = unicode(/(\s*)(\w+)(?:\([^()]*\))?;?/y);
const BEFORE_STATEMENT = unicode(/[;{}](?<!=\s{0,80}\{)\s*(?=[A-Za-z_])/g);

export function rewrite(text: string): string {
  const written = codeOf(text);
  refuseDeepNesting(written);
  // These come first, so that they are not taken for statements.
  const ifs = ifMacros(written);
  const code = overwrite(written, ifs);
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
    ...Array.from(code.matchAll(KEYWORD_AS_NAME), ({ index }) => ({ at: index, text: '_' })),
    ...deviceLambdas(code),
    ...joinedStrings(code),
    ...typeMacros(code),
    ...Array.from(code.matchAll(EMPTY_ARGUMENT), ({ index }) => ({ at: index, text: '_' })),
    ...Array.from(code.matchAll(LAST_SEMICOLON), ({ index }) => ({ at: index, text: ' ' })),
    ...[...code.matchAll(DIRECTION_MACRO), ...code.matchAll(ATTRIBUTE_MACRO)].map(({ 0: word, index }) =>
      blanked(code, index, index + word.length),
    ),
    ...spacedNames(code),
    ...conditionMacros(code),
    ...ifs,
    ...handlerMacros(code),
    ...Array.from(code.matchAll(MACRO_BEFORE_ELSE), ({ index }) => ({ at: index + 1, text: ';' })),
    ...statementMacros(code),
    ...loneDeclarations(code),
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

/** Rewrites the heads of `KOKKOS_LAMBDA(int i) { … }` and of `[=] __device__ (int i) { … }` as those of plain lambdas. */
function deviceLambdas(code: string): Patch[] {
  return [...code.matchAll(LAMBDA_HEAD)].flatMap(({ 0: head, 1: before = '', 2: words = '', index }) => {
    const isLambda = matchAt(LAMBDA_BODY, code, afterGroup(code, index + head.length - 1));
    const text = (before.startsWith(']') ? '' : '[]').padEnd(words.length);
    return isLambda ? { at: index + before.length, text } : [];
  });
}

/** Leaves a plain type of the macro in `const VECTOR_OF(Light)& lights = …`. */
function typeMacros(code: string): Patch[] {
  return Array.from(code.matchAll(TYPE_MACRO), ({ 0: whole, 1: list = '', index }) =>
    blanked(code, index + whole.length - list.length, index + whole.length),
  );
}

/** Makes one word of the name that a macro turns into a string, as in `PUSH_GROUP(Sun rays);`. */
function spacedNames(code: string): Patch[] {
  return Array.from(code.matchAll(SPACED_NAME), ({ 0: whole, index }) => ({
    at: index,
    text: whole.replaceAll(' ', '_'),
  }));
}

/** Adds the parentheses that the macro brings in `if FAILED(result) return;`. */
function conditionMacros(code: string): Patch[] {
  return [...code.matchAll(CONDITION_MACRO)].flatMap(({ 0: head, 1: keyword = '', index }) => {
    const end = afterGroup(code, index + head.length - 1);
    return matchAt(SPARE_SPACE, code, end)
      ? [
          { at: index + keyword.length, text: '(' },
          { at: end, text: ')' },
        ]
      : [];
  });
}

/** Makes an `if` of `if_likely(ready) draw();` and of `IF_FAILED(result) { … }`. */
function ifMacros(code: string): Patch[] {
  return [...code.matchAll(IF_MACRO)].flatMap(({ 0: head, 1: name = '', index }) => {
    const [, next = ''] = matchAt(/\s*(\S?)/y, code, afterGroup(code, index + head.length - 1))!;
    const isIf = next === '{' || (name.startsWith('if') && /\p{L}/u.test(next));
    return isIf ? { at: index, text: 'if'.padEnd(name.length) } : [];
  });
}

/** Rewrites the macro in `try { … } CATCH_ALL(result)` as a handler that does nothing. */
function handlerMacros(code: string): Patch[] {
  return [...code.matchAll(unicode(/\btry\s*\{/g))].flatMap(({ 0: head, index }) => {
    const end = afterGroup(code, index + head.length - 1);
    const [whole = '', gap = '', name = ''] = matchAt(HANDLER_MACRO, code, end) ?? [];
    const text = 'catch(_){}'.padEnd(whole.length - gap.length);
    return isMacroName(name) && gap.length + text.length === whole.length
      ? { at: end + gap.length, text }
      : [];
  });
}

/** Puts braces around a declaration that is all of an `if`'s arm. */
function loneDeclarations(code: string): Patch[] {
  return [...code.matchAll(unicode(/\bif\s*\(|\belse\b/g))].flatMap(({ 0: head, index }) => {
    const end = head === 'else' ? index + head.length : afterGroup(code, index + head.length - 1);
    const [whole, before] = matchAt(DECLARES_OBJECT, code, end) ?? [];
    return whole
      ? [
          { at: end + before!.length - 1, text: '{' },
          { at: end + whole.length - 1, text: '}' },
        ]
      : [];
  });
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
  ).replace(MADE_NAME, (made) => made.replace(/[(), ]/g, '_'));
}

function statementMacros(code: string): Patch[] {
  const patches: Patch[] = [];
  for (const match of code.matchAll(BEFORE_STATEMENT))
    for (let start: number | undefined = match.index + match[0].length; start !== undefined;)
      start = rewriteMacro(code, start, patches);
  return patches;
}

/** Whether the block at `open` has a `break` or a `continue` before any loop or `switch` of its own. */
function jumpsAsInLoop(code: string, open: number): boolean {
  const block = code.slice(open, afterGroup(code, open));
  return unicode(/\b(?:(break|continue)|for|while|do|switch)\b/).exec(block)?.[1] !== undefined;
}

/** Rewrites the statement at `start` if it is a macro with no semicolon, and returns where the next one starts. */
function rewriteMacro(code: string, start: number, patches: Patch[]): number | undefined {
  const [opening = '', name = ''] = matchAt(unicode(/(\w+)(?:[ \t]*\()?/y), code, start) ?? [];
  if (!name || KEYWORD.test(name)) return undefined;
  const hasArguments = opening.endsWith('(');
  const end = hasArguments ? afterGroup(code, start + opening.length - 1) : start + name.length;
  const [, gap = '', next = ''] = matchAt(/(\s*)([^]?)/y, code, end) ?? [];

  const isLoop = (): boolean => LOOP_MACRO.test(name) || jumpsAsInLoop(code, end + gap.length);
  const keyword =
    next === '{' && (SCOPE_EXIT_MACRO.test(name) ? 'if(_)' : hasArguments && isLoop() && 'while(_)');
  if (keyword && keyword.length <= end - start) {
    patches.push({ at: start, text: keyword.padEnd(end - start) });
    return undefined;
  }
  const endsLine = isMacroName(name) && gap.includes('\n') && unicode(/[\w}[@]/).test(next);
  // `AUTORELEASE_SCOPE { … }` would read as an object that is made from a list.
  const opensBlock =
    (next === '{' && (isMacroName(name) ? gap !== '' : !hasArguments && gap.includes('\n'))) ||
    (OPENS_BLOCK.test(name) && unicode(/\w/).test(next));
  const standsAlone = endsLine || opensBlock || (hasArguments && gap !== '' && unicode(/[\w{}]/).test(next));
  if (!standsAlone) return undefined;
  // A directive on the next line needs its line break, and the grammar forgives a semicolon missing there.
  if (gap.length > 1 || gap === ' ' || next === '}' || next === '{') patches.push({ at: end, text: ';' });
  return end + gap.length;
}
