/** Extracts the calls, variables and assignments of a piece of masked code, in one form for all languages. */

import { argumentsAt } from '../../index/brackets';
import { unicode } from '../../unicode';

export interface Call {
  /** Of the function or, in `Type name(…)`, of the type. Empty where a pointer is called. */
  name: string;
  receiver: string;
  args: string[];
}

const MESSAGE = unicode(/\[\s*([\w.]+(?:\([^[\]]*\))?)\s+(\w+)\s*(?::([^[\]]*))?\]/g);
const DEEPEST_MESSAGE = 4;
const CALL = unicode(
  /(?:\b(?<type>\w+)(?:<[^(){};]*>)?[ \t]+)?(?:\b(?<name>\w+)!?(?:(?:::)?<[^(){};]*>)?(?:\s*\(|\{)|[)\]]\()/g,
);
const OPERATOR = unicode(/\b(?<name>delete|new|(?:co_)?(?:await|yield))\b(?<operand>[^;\n]*)/g);
const KEYWORD =
  /^(?:if|else|for|foreach|while|do|switch|case|try|catch|unsafe|constexpr|(?:co_)?(?:return|await|yield)|throw|new|delete|const|true|false|null|nullptr|undefined)$/;
/** In some language each of these can be a name, but not with another word after it. */
const MODIFIER = /^(?:match|using|in|of|as|is|let|var|mut|ref|out)$/;
const PATH = unicode(/(?<![\w.]|::)(?:\w+::)*[A-Za-z_]\w*(?:\.\w+)*/g);
const ASSIGNS = String.raw`(?:[-+*/%|&^?]{0,2}|<<|>>)=(?![=>])`;
const IS_ASSIGNED = unicode(String.raw`^(?:\[[^\]]*\][\w.]*)*\s*(?:${ASSIGNS}|\+\+|--)`);
/** As in `[a, b] = …` and `tie(a, b) = …`. */
const IS_UNPACKED_INTO = unicode(/^(?:\s*,[\w\s,.]*)?\s*[)\]}]\s*=(?![=>])/);

/** Every kind of member access becomes a dot, and a message of Objective-C a call. */
function normalised(code: string): string {
  let text = code.replace(/(?:->|[?!]?\.)\s*/g, '.').replace(/(?<=\S)\s+\./g, '.');
  for (let depth = 0; depth < DEEPEST_MESSAGE; depth++) text = text.replace(MESSAGE, '$1.$2($3)');
  return text.replace(unicode(/\bthis\./g), '');
}

/** `new`, `delete` and `await` count as calls. */
export function callsIn(code: string): Call[] {
  const text = normalised(code);
  const calls = [...text.matchAll(CALL)].flatMap(({ 0: head, index, groups }): Call[] => {
    const { type, name = '' } = groups!;
    const [receiver = ''] =
      unicode(/(?:[\w.]|\(\)|\[\w*\])+(?=\.$)/).exec(text.slice(Math.max(0, index - 80), index)) ?? [];
    if (receiver === '' && KEYWORD.test(name)) return [];
    const args = argumentsAt(text, index + head.length - 1);
    return [
      { name: type === undefined || KEYWORD.test(type) || MODIFIER.test(type) ? name : type, receiver, args },
    ];
  });
  const operators = [...text.matchAll(OPERATOR)].map(({ groups }) => ({
    name: groups!.name!,
    receiver: '',
    args: [groups!.operand!],
  }));
  return [...operators, ...calls];
}

interface Mention {
  /** A variable and the fields that are taken from it, as in `frame.list`. */
  path: string;
  before: string;
  after: string;
}

function mentionsIn(code: string): Mention[] {
  const text = normalised(code);
  return [...text.matchAll(PATH)].flatMap(({ 0: whole, index }) => {
    const after = text.slice(index + whole.length, index + whole.length + 80);
    const path = unicode(/^(?:!?\(|<[\w\s:*]*>\()/).test(after)
      ? whole.replace(unicode(/\.?[\w:]+$/), '')
      : whole;
    const before = text.slice(Math.max(0, index - 80), index);
    return path === '' || KEYWORD.test(path) || (MODIFIER.test(path) && unicode(/^ +\w/).test(after))
      ? []
      : [{ path, before, after }];
  });
}

const pathsWhere = (code: string, test: (mention: Mention) => boolean): string[] =>
  mentionsIn(code)
    .filter(test)
    .map(({ path }) => path);

export const pathsIn = (code: string): string[] => pathsWhere(code, () => true);

/** The variables that are assigned or initialised. */
export const writtenIn = (code: string): string[] =>
  pathsWhere(
    code,
    ({ before, after }) =>
      IS_ASSIGNED.test(after) ||
      IS_UNPACKED_INTO.test(after) ||
      unicode(/(?:\+\+|--|>>|\b(?:ref|out))\s*$/).test(before),
  );

/** What has its address taken or a reference bound to it, so that it can change under another name. */
export const lentIn = (code: string): string[] =>
  pathsWhere(
    code,
    ({ before, after }) =>
      !after.startsWith('(') &&
      unicode(/(?:[(,={?:]|\)(?=&)|\breturn)\s*&\s*(?:mut\s+)?$|&\s*(?:\w+|\[[^\]]*\])\s*[=({]\s*$/).test(
        before,
      ),
  );

export const rootOf = (path: string): string => path.split('.')[0]!;

/** Whether any path in the first list equals, contains or is part of one in the second. */
export const overlap = (paths: string[], others: string[]): boolean =>
  paths.some((path) =>
    others.some((other) => `${path}.`.startsWith(`${other}.`) || other.startsWith(`${path}.`)),
  );

export const mentions = (code: string, paths: string[]): boolean => overlap(pathsIn(code), paths);

export const takes = ({ receiver, args }: Call, paths: string[]): boolean =>
  [receiver, ...args].some((part) => mentions(part, paths));
