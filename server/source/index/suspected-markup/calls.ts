/** Reads a call from the text around its name. No grammar is loaded, since most projects have no markup at all. */

import { unicode } from '../../unicode';
import { afterGroup, argumentsAt, itemsAt, pairBrackets } from '../brackets';
import { matchAt } from '../lines';

export interface WrittenCall {
  name: string;
  /** Where the name starts. */
  offset: number;
  /** The object, class or namespace before the name, and the `.`, `->` or `::` between them. */
  owner?: { name: string; joint: string; isResult: boolean };
  args: string[];
  /** A `variable` is declared with the name as its type, as in `Scope scope(…)`. A `resource` is held by `using` or `with`. */
  form: 'statement' | 'value' | 'variable' | 'resource' | 'declaration';
  /** The variable that it declares, or that takes its result. */
  result?: string;
  /** Where its arguments end. */
  end: number;
}

/** These limits keep the search linear in the length of the text, whatever it holds. */
const MAX_LOOK_AROUND = 160;
const MAX_ARGUMENTS = 400;
export const MAX_BODY = 3000;

const NAME_CHARACTER = unicode(/[\w$]/);
const NAME = String.raw`[\w$]{1,80}`;
const HEAD = unicode(String.raw`(${NAME}!?)(?:::new|[ \t]+(${NAME})(?=\s?[({]))?\s?[({]`, 'y');
const OWNER = unicode(String.raw`(?<=(${NAME})(\(\))?\s{0,40}(\??\.|->|::))`, 'y');
const RESULT = unicode(String.raw`(?<=(${NAME}) ?= ?(?:new )?[\w$.:>()?-]{0,80})`, 'y');
/** A type or a keyword such as `fn` stands before a name that is being declared. */
const DECLARED = unicode(
  /(?<=(?:(?<!\b(?:return|else|await|new|do|using|with))(?<=\w|\w[*&>])[ \t][*&]?|\bvoid\r?\n)(?:\w{1,80}::){0,4})/y,
);
const USED = unicode(/(?<=(?:[=(,]|\breturn|\bnew)\s{0,80}[\w$.:>?-]{0,80})/y);
const HELD = unicode(/(?<=\b(?:using ?\((?:new )?|with )[\w.]{0,80})/y);

type Wants = (name: string, owner?: string) => boolean;

/** The start of the call whose name has the character at `within`, if there is one and its name is wanted. */
export function headAround(text: string, within: number, wants: Wants): RegExpExecArray | undefined {
  let offset = within;
  while (offset > within - MAX_LOOK_AROUND && NAME_CHARACTER.test(text.charAt(offset - 1))) offset--;
  const head = matchAt(HEAD, text, offset);
  if (!head || (head[0].endsWith('{') && !head[2])) return undefined;
  return wants(head[1]!, matchAt(OWNER, text, offset)?.[1]) ? head : undefined;
}

/** Like `headAround`, but reads the whole call. The text must be masked. */
export function callAround(text: string, within: number, wants: Wants): WrittenCall | undefined {
  const head = headAround(text, within, wants);
  const list = head && listAt(text, head.index + head[0].length - 1);
  if (!list) return undefined;
  const offset = head.index;
  const owner = matchAt(OWNER, text, offset);
  // In TypeScript, the type of the result comes first.
  const hasBody = /^:|^[ \t]*\r?\n?[ \t]*\{/.test(text.slice(list.end, list.end + MAX_LOOK_AROUND));
  const isDeclared = matchAt(DECLARED, text, offset) !== null || (hasBody && !list.args.some(hasString));
  const use = matchAt(HELD, text, offset) ? 'resource' : matchAt(USED, text, offset) ? 'value' : 'statement';
  return {
    name: head[1]!,
    offset,
    owner: owner ? { name: owner[1]!, joint: owner[3]!, isResult: owner[2] !== undefined } : undefined,
    form: head[2] ? 'variable' : isDeclared ? 'declaration' : use,
    result: head[2] ?? matchAt(RESULT, text, offset)?.[1],
    ...list,
  };
}

export const hasString = (argument: string): boolean => /"|' {2,}'/.test(argument);

function listAt(code: string, open: number): Pick<WrittenCall, 'args' | 'end'> | undefined {
  const rest = code.slice(open, open + MAX_ARGUMENTS);
  const { end } = itemsAt(rest, 0).at(-1)!;
  const isList = end < rest.length && rest.lastIndexOf(';', end) < 0;
  return isList ? { args: argumentsAt(rest, 0), end: open + end + 1 } : undefined;
}

/** Whether no brace of this code closes the block that it starts in. */
export const staysInBlock = (code: string): boolean => !pairBrackets(`{${code}`).closing.has(0);

/** The body that follows a declaration, or nothing if it has none. */
export function bodyOf(code: string, { end }: WrittenCall): string {
  const rest = code.slice(end, end + MAX_BODY);
  const open = rest.search(/[;{}]/);
  if (open < 0) return rest;
  return rest[open] === ';' ? '' : rest.slice(0, rest[open] === '{' ? afterGroup(rest, open) : open);
}
