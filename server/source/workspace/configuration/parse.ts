import {
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser/lib/esm/main.js';
import type * as z from 'zod';
import type { Span } from '../../index/zone-program';
import { DEFAULT_SETTINGS, type Settings, SETTINGS } from './schema';

export interface Mistake {
  span: Span;
  message: string;
}

type Issue = z.core.$ZodIssue;
type Path = Issue['path'];

const TYPE_NAMES: Record<string, string> = {
  array: 'a list in [ ]',
  object: 'an object in { }',
  string: 'text in quotes',
  boolean: 'true or false',
};
const START: Span = { start: 0, end: 0 };

/** The settings in the text of a configuration file, or else its mistakes in reading order. */
export function parseSettings(text: string): { settings?: Settings; mistakes: Mistake[] } {
  try {
    return parse(text);
  } catch (error) {
    // The stack has overflowed.
    if (error instanceof RangeError) return { mistakes: [{ span: START, message: 'It nests too deeply.' }] };
    throw error;
  }
}

function parse(text: string): ReturnType<typeof parseSettings> {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowEmptyContent: true, allowTrailingComma: true });
  // Only the first syntax error is reported, since the others mostly follow from it.
  if (errors[0]) return { mistakes: [syntaxMistake(errors[0])] };
  if (!root) return { settings: DEFAULT_SETTINGS, mistakes: [] };
  // Repeated keys are reported first, since they make the path of any other mistake ambiguous.
  const repeated = repeatedKeys(root);
  if (repeated.length > 0) return { mistakes: inReadingOrder(repeated) };

  const { data, error } = SETTINGS.safeParse(getNodeValue(root), { error: requirement });
  const mistakes = inReadingOrder([
    ...(error?.issues ?? []).flatMap((issue) => mistakesOf(issue, root)),
    ...(data?.markup ?? []).flatMap((entry, index) =>
      'end' in entry && entry.begin === entry.end
        ? [mistakeAt(root, ['markup', index, 'end'], 'must differ from "begin"')]
        : [],
    ),
  ]);
  return { settings: mistakes.length === 0 ? data : undefined, mistakes };
}

const inReadingOrder = (mistakes: Mistake[]): Mistake[] =>
  mistakes.sort((a, b) => a.span.start - b.span.start);

const spanOf = ({ offset, length }: Node | ParseError): Span => ({ start: offset, end: offset + length });

function syntaxMistake(error: ParseError): Mistake {
  const cause = printParseErrorCode(error.error).replace(/\B[A-Z]/g, ' $&');
  return { span: spanOf(error), message: `Not valid JSON: ${cause.toLowerCase()}.` };
}

/** JSON keeps the last of them, which would lose the others without a word. */
function repeatedKeys({ type, children = [] }: Node): Mistake[] {
  const keys = type === 'object' ? children.map((property) => property.children![0]!) : [];
  const firsts = new Map(keys.toReversed().map((key) => [key.value as string, key]));
  return [
    ...keys
      .filter((key) => firsts.get(key.value as string) !== key)
      .map((key) => ({ span: spanOf(key), message: `${JSON.stringify(key.value)} is given twice.` })),
    ...children.flatMap(repeatedKeys),
  ];
}

function requirement(issue: z.core.$ZodRawIssue): string | undefined {
  const quoted = (values: unknown[]): string => values.map((value) => JSON.stringify(value)).join(', ');
  if (issue.code === 'invalid_type') return `must be ${TYPE_NAMES[issue.expected] ?? issue.expected}`;
  if (issue.code === 'invalid_value') return `must be one of ${quoted(issue.values)}`;
  if (issue.code === 'unrecognized_keys') return quoted(Object.keys((issue.inst as z.ZodObject).shape));
  return undefined;
}

function mistakesOf(issue: Issue, root: Node, parent: Path = []): Mistake[] {
  const path = [...parent, ...issue.path];
  if (issue.code === 'unrecognized_keys')
    return issue.keys.map((key) => ({
      span: spanOf(nodeAt(root, [...path, key])!.parent!.children![0]!),
      message: `Unknown ${path[0] === 'rules' ? 'rule' : 'key'} ${JSON.stringify(key)}. Known here: ${issue.message}.`,
    }));
  const isEntry = path.length === 2 && path[0] === 'markup' && nodeAt(root, path)?.type === 'object';
  if (issue.code === 'invalid_union' && isEntry) {
    const [asPair = [], asGuard = []] = issue.errors;
    const has = (key: string): boolean => nodeAt(root, [...path, key]) !== undefined;
    const isGuard = has('guard') || (!has('begin') && !has('end') && asGuard.length < asPair.length);
    const meant = isGuard ? asGuard : asPair;
    // A misspelt key is also a missing one, and is still one mistake.
    const isMisspelt = meant.some(({ code }) => code === 'unrecognized_keys');
    return meant
      .filter((inner) => !isMisspelt || nodeAt(root, [...path, ...inner.path]))
      .flatMap((inner) => mistakesOf(inner, root, path));
  }
  return [mistakeAt(root, path, issue.message)];
}

function mistakeAt(root: Node, path: Path, requirement: string): Mistake {
  const node = nodeAt(root, path);
  const key = path.findLast((step) => typeof step === 'string');
  const subject = key ? `${typeof path.at(-1) === 'number' ? 'An item of ' : ''}"${key}"` : 'The file';
  if (node) return { span: spanOf(node), message: `${subject} ${requirement}.` };
  const { offset } = nodeAt(root, path.slice(0, -1)) ?? root;
  return { span: { start: offset, end: offset + 1 }, message: `${subject} is missing.` };
}

const nodeAt = (root: Node, path: Path): Node | undefined =>
  findNodeAtLocation(root, path as (string | number)[]);
