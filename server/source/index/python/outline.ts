/**
 * Lists a file's classes and functions by their indentation. A function inside another stays a lambda, and what
 * remains of the file is one more routine.
 */

import { unicode } from '../../unicode';
import { itemsAt } from '../brackets';
import { topLevelCode } from '../front-end';
import { enforce } from '../limits';
import { blank, overwrite, type Patch } from '../patches';
import type { Outline, Parameter, Routine, Span } from '../zone-program';
import { type Line, logicalLines } from './lines';
import type { Surroundings } from './lower-expressions';
import { annotatedType, type Imports, NAME, Names, typesIn } from './names';

export interface Body extends Omit<Surroundings, 'names'> {
  imports: Imports;
  /** How much of the routine's text is its source. */
  length: number;
  /** That of the first line, which the source starts after. */
  indent: string;
}

interface Definition {
  name: string;
  isClass: boolean;
  decorators: Line[];
  /** Its head, and all that is indented under that. */
  lines: Line[];
}

const HEAD = unicode(String.raw`^(?:(class)|(?:async\s+)?def)\s+(${NAME})`);
const PARAMETER = unicode(String.raw`^\s*(\**${NAME})\s*(:)?`);
const CONTEXT_MANAGER = unicode(/^@\s*(?:\w+\.)*(?:async)?contextmanager$/);
/** A package may pass on what is defined this far below it. */
const PACKAGE_DEPTH = 4;
/** For markup, to enter a context manager is to construct a guard, and to leave it is to destroy one. */
const SPECIAL_METHODS = new Map<string, Routine['kind']>([
  ['__init__', 'constructor'],
  ['__enter__', 'constructor'],
  ['__aenter__', 'constructor'],
  ['__exit__', 'destructor'],
  ['__aexit__', 'destructor'],
  ['__del__', 'destructor'],
]);

export function outline(text: string, path: string): Outline<Body> {
  const namespaces = path
    .replace(unicode(/(?:[\\/]__init__)?\.\w+$/), '')
    .split(/[\\/]/)
    .slice(-PACKAGE_DEPTH);
  const { definitions, rest } = split(logicalLines(text));
  const globals = new Names(rest);
  const defined = new Set(definitions.map(({ name }) => name));
  const module = { name: namespaces.at(-1)!, defined };
  const result: Outline<Body> = { routines: [], types: [], halting: [], globals: typesIn(rest) };
  /** Each function is replaced by a statement that does nothing, since no block may be empty. */
  const stubs: Patch[] = [];

  function addFunction({ name, decorators, lines }: Definition, owner?: string, base?: string): void {
    const [head] = lines as [Line];
    const all = [...decorators, ...lines];
    const { start, indent } = all[0]!;
    const [margin, source] = [text.slice(start - indent, start), text.slice(start, lines.at(-1)!.end)];
    const isStatic = decorators.some(({ code }) => code === '@staticmethod');
    const parameters = parametersOf(head, text).slice(owner === undefined || isStatic ? 0 : 1);
    const hidden = parameters.map((each) => each.name);
    const names = new Names(lines, globals.imports, hidden);
    const kind = (owner !== undefined && SPECIAL_METHODS.get(name)) || 'function';
    stubs.push({ at: start, text: `0${blank(source.slice(1))}` });
    result.routines.push({
      kind,
      name: kind === 'function' ? name : owner!,
      owner,
      namespaces,
      parameters,
      // `__enter__` goes with whatever `__init__` takes.
      variadic: kind === 'constructor' || hidden.some((each) => each.startsWith('*')),
      isStatic,
      isContextManager: decorators.some(({ code }) => CONTEXT_MANAGER.test(code)),
      fileLocal: false,
      damaged: false,
      text: source + names.originalsIn(all),
      origin: start,
      body: {
        module,
        imports: names.imports,
        base,
        types: typesIn(lines),
        length: source.length,
        indent: margin,
      },
    });
  }

  function addClass({ name, lines }: Definition, depth: number): void {
    enforce.declarationDepth(depth);
    const [head] = lines as [Line];
    const bases = bracketed(head).flatMap(
      ({ start, end }) =>
        unicode(/^\s*(?:\w+\.)*(\w+)\s*(?:\[|$)/).exec(head.code.slice(start, end))?.[1] ?? [],
    );
    const members = split(lines.slice(1));
    const assigned = [...typesIn(lines)].filter(([variable]) => variable.startsWith('self.'));
    const fields = new Map([
      // What `__init__` is given is nearly always kept under the same name.
      ...members.definitions
        .filter((member) => member.name === '__init__')
        .flatMap((member) => parametersOf(member.lines[0]!, text))
        .flatMap(({ name: field, type }) => (type ? [[field, type] as const] : [])),
      ...typesIn(members.rest),
      ...assigned.map(([variable, type]) => [variable.slice('self.'.length), type] as const),
    ]);
    result.types.push({ name, bases, fields });
    for (const member of members.definitions)
      if (member.isClass) addClass(member, depth + 1);
      else addFunction(member, name, bases[0]);
  }

  for (const definition of definitions)
    if (definition.isClass) addClass(definition, 1);
    else addFunction(definition);

  const script = overwrite(text, stubs);
  const body = { module, imports: globals.imports, length: script.length, indent: '' };
  result.routines.unshift(topLevelCode(script + globals.originalsIn(rest), body, namespaces));
  return result;
}

/** The outermost definitions among `lines`, also those under an `if` or a `try`, and the lines outside them. */
function split(lines: Line[]): { definitions: Definition[]; rest: Line[] } {
  const definitions: Definition[] = [];
  const rest: Line[] = [];
  let decorators: Line[] = [];
  let open: Definition | undefined;
  for (const line of lines) {
    if (open && line.indent > open.lines[0]!.indent) {
      open.lines.push(line);
      continue;
    }
    const [, keyword, name] = HEAD.exec(line.code) ?? [];
    open = name ? { name, isClass: keyword !== undefined, decorators, lines: [line] } : undefined;
    if (open) definitions.push(open);
    else if (line.code.startsWith('@')) decorators.push(line);
    else rest.push(line);
    if (!line.code.startsWith('@')) decorators = [];
  }
  return { definitions, rest };
}

const bracketed = ({ code }: Line): Span[] => (code.includes('(') ? itemsAt(code, code.indexOf('(')) : []);

function parametersOf(head: Line, text: string): Parameter[] {
  return bracketed(head).flatMap(({ start, end }) => {
    const [written = '', name, colon] = PARAMETER.exec(head.code.slice(start, end)) ?? [];
    const annotation = text.slice(head.start + start + written.length, head.start + end);
    return name ? [{ name, type: colon && annotatedType(annotation) }] : [];
  });
}
