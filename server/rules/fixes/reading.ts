/** What a piece of code does, as far as its words tell. All of it takes text that is masked. */

import { variablesIn } from '../../source/expressions';

/** Calls that only look something up or build a value. */
const QUERY =
  /^(?:(?:[gG]et|[iI]s|[hH]as|[cC]an|[sS]hould|[fF]ind|[cC]ontains|as|to|make)(?![a-z])\w*|\w*(?:[eE]mpty|[sS]ize|[cC]ount|[vV]alid|[eE]nabled|Error)|len|at|min|max|data|c_str|into|clone|sizeof|Ok|Err|Some|FAILED|SUCCEEDED|if|return)$/;
const CALL = /(\w+)(?:<[^()<>]*>)?\s*\(/g;
/** As Objective-C sends one. */
const MESSAGE = /(?:\[[\w.]+|\]) +(\w+)[:\]]/g;
const DECLARATION =
  /(?:\b(?!(?:return|else|throw|goto|case|new|delete|await|yield|in|of|if|match)\b)[A-Za-z_]\w*|(?<=[\w*])>|\[\])[ \t*&?]+(\w+)\s*(?:[;({[,]|=(?!=)|:(?!:))/g;
const PATTERN_DECLARATION = /\b(?:let|const|var|auto&*)\s*\w*[([{]([^=;]*)[)\]}]\s*=/g;
const SECOND_DECLARATOR = /,[ *&]*(\w+)\s*(?:=(?!=)|;)/g;

/** Whether it may record work, which a zone must then go on measuring. */
export function doesWork(code: string): boolean {
  const calls = [CALL, MESSAGE].flatMap((pattern) => [...code.matchAll(pattern)].map((match) => match[1]!));
  return /\b(?:co_)?await\b/.test(code) || calls.some((name) => !QUERY.test(name) && !name.endsWith('_cast'));
}

export const mentions = (code: string, names: string[]): boolean =>
  variablesIn(code.replaceAll('->', '.')).some((name) => names.includes(name));

export function declaredIn(code: string): string[] {
  return [DECLARATION, PATTERN_DECLARATION, SECOND_DECLARATOR]
    .flatMap((pattern) => [...code.matchAll(pattern)])
    .flatMap((match) => variablesIn(match[1]!));
}

/** The last name of each thing that it gives a new value. */
export function assignedIn(code: string): string[] {
  const assignments = code.matchAll(/(\w+)\s*(?:[-+*/|&^]?=(?![=>])|\+\+|--)|(?:\+\+|--)(\w+)/g);
  return [...assignments].map((match) => match[1] ?? match[2]!);
}

/** Whether `expression` has the same meaning on both sides of `code`. */
export function isUnaffectedBy(expression: string, code: string): boolean {
  const words: string[] = expression.match(/\w+/g) ?? [];
  return !mentions(expression, declaredIn(code)) && !assignedIn(code).some((name) => words.includes(name));
}

export function unusedName(name: string, code: string): string {
  const taken = new Set(code.match(/\w+/g));
  let candidate = name;
  for (let number = 2; taken.has(candidate); number++) candidate = `${name}${number}`;
  return candidate;
}
