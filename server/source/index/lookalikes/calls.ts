/** Reads a call from the text around its name. No grammar is loaded, since most projects have no markup at all. */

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

/** These bounds keep the time linear in the text, whatever it holds. */
const MAX_LEAD = 160;
const MAX_ARGUMENTS = 400;
export const MAX_BODY = 3000;

const NAME_CHARACTER = /[\w$\u00a1-\uffff]/;
const NAME = String.raw`[\w$\u00a1-\uffff]{1,80}`;
const HEAD = new RegExp(String.raw`(${NAME}!?)(?:::new|[ \t]+(${NAME})(?=\s?[({]))?\s?[({]`, 'y');
const OWNER = new RegExp(String.raw`(?<=(${NAME})(\(\))?\s{0,40}(\??\.|->|::))`, 'y');
const RESULT = new RegExp(String.raw`(?<=(${NAME}) ?= ?(?:new )?[\w$.:>()?-]{0,80})`, 'y');
/** A type or a keyword such as `fn` stands before a name that is being declared. */
const DECLARED =
  /(?<=(?<!\b(?:return|else|await|new|do|using|with))(?<=\w|\w[*&>])[ \t][*&]?(?:\w{1,80}::){0,4})/y;
const USED = /(?<=(?:[=(,]|\breturn|\bnew)\s{0,80}[\w$.:>?-]{0,80})/y;
const HELD = /(?<=\b(?:using ?\((?:new )?|with )[\w.]{0,80})/y;
const PIECE = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|[()[\]{},;]/g;

function matchAt(pattern: RegExp, text: string, offset: number): RegExpExecArray | null {
  pattern.lastIndex = offset;
  return pattern.exec(text);
}

/** The call whose name has the character at `within`, if there is one and its name is wanted. */
export function callAround(
  text: string,
  within: number,
  wants: (name: string, owner?: string) => boolean,
): WrittenCall | undefined {
  let offset = within;
  while (offset > within - MAX_LEAD && NAME_CHARACTER.test(text.charAt(offset - 1))) offset--;
  const head = matchAt(HEAD, text, offset);
  if (!head || (head[0].endsWith('{') && !head[2])) return undefined;
  const owner = matchAt(OWNER, text, offset);
  const list = wants(head[1]!, owner?.[1]) && argumentsAt(text, offset + head[0].length);
  if (!list) return undefined;
  const hasBody = /^[ \t]*\r?\n?[ \t]*\{/.test(text.slice(list.end, list.end + MAX_LEAD));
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

export const hasString = (argument: string): boolean => /["`]|'[^']{2,}'/.test(argument);

function argumentsAt(text: string, start: number): Pick<WrittenCall, 'args' | 'end'> | undefined {
  const rest = text.slice(start, start + MAX_ARGUMENTS);
  const args: string[] = [];
  let [depth, from] = [0, 0];
  for (const { 0: piece, index } of rest.matchAll(PIECE)) {
    if (piece === ';') return undefined;
    if ('([{'.includes(piece)) depth++;
    else if (')]}'.includes(piece)) depth--;
    if (depth > 0 || (depth === 0 && piece !== ',')) continue;
    args.push(rest.slice(from, index).trim());
    from = index + 1;
    if (depth < 0) return { args: args.filter(Boolean), end: start + from };
  }
  return undefined;
}

/** Whether no brace of this code closes the block that it starts in. */
export function staysInBlock(code: string): boolean {
  let depth = 0;
  for (const [piece] of code.matchAll(PIECE)) {
    if (piece === '{') depth++;
    if (piece === '}' && --depth < 0) return false;
  }
  return true;
}

/** The body that follows a declaration, or nothing if it has none. */
export function bodyOf(text: string, { end }: WrittenCall): string {
  const rest = text.slice(end, end + MAX_BODY);
  let depth = 0;
  for (const { 0: piece, index } of rest.matchAll(PIECE)) {
    if (piece === ';' && depth === 0) return '';
    if (piece === '{') depth++;
    if (piece === '}' && --depth <= 0) return rest.slice(0, index);
  }
  return rest;
}
