/**
 * Lists the named functions of a file that are inside no other named function. So those in a module's wrapper
 * count, and what is nested in them stays a lambda. What remains of the file is one more routine.
 */

import { unicode } from '../../unicode';
import { topLevelCode } from '../front-end';
import { blank, overwrite } from '../patches';
import type { Node } from '../syntax-node';
import type { Outline, Routine } from '../zone-program';
import { type Linkage, linkageOf } from './imports';
import type { Surroundings } from './lower-expressions';
import { FUNCTIONS, lastName, parametersOf, unwrap } from './syntax';
import { typeDefinition } from './types';

export interface Body {
  surroundings: Surroundings;
  /** Where the function starts in the text, which may begin with the name that it is given. Absent for top-level code. */
  at?: number;
  isMethod?: boolean;
  isPlainTypeScript: boolean;
}

interface Place {
  owner?: string;
  base?: string;
  namespaces: string[];
}

/** A function or a class, with the node that names it. */
interface Definition {
  name: string;
  whole: Node;
  value: Node;
}

const TYPES = new Set(['class', 'class_declaration', 'abstract_class_declaration', 'interface_declaration']);
/** For each node that gives a value a name, the fields that hold the two. */
const NAMING: Record<string, [name: string, value: string] | undefined> = {
  variable_declarator: ['name', 'value'],
  public_field_definition: ['name', 'value'],
  pair: ['key', 'value'],
  assignment_expression: ['left', 'right'],
};
const MAY_DEFINE = /=>|\{/;
const DISPOSER = /^\[Symbol\.(?:async)?[dD]ispose\]$/;

export class Outliner {
  private readonly result: Outline<Body> = { routines: [], types: [], halting: [] };
  private readonly linkage: Linkage;
  /** The bodies of the routines found, in the order of the text, by where each function starts. */
  private readonly bodies = new Map<number, Node>();

  /** @param text The file as written. The tree may be of a text with less in it, at equal length. */
  constructor(
    private readonly text: string,
    private readonly program: Node,
    private readonly isPlainTypeScript: boolean,
  ) {
    this.linkage = linkageOf(program);
  }

  outline(): Outline<Body> {
    this.visitChildren(this.program, { namespaces: [] });
    this.addTopLevel();
    return this.result;
  }

  private visitChildren(node: Node, place: Place): void {
    for (const child of node.namedChildren) if (MAY_DEFINE.test(child.text)) this.visit(child, place);
  }

  private visit(node: Node, place: Place): void {
    const { name, value } = named(node) ?? {};
    if (!name || !value) {
      // What an anonymous function defines is no member of the object that the function stands in.
      this.visitChildren(node, FUNCTIONS.has(node.type) ? { namespaces: place.namespaces } : place);
      return;
    }
    const inner = { ...place, owner: ownerOf(name) ?? place.owner };
    const definition = { name: DISPOSER.test(name.text) ? name.text : lastName(name), whole: node, value };
    if (FUNCTIONS.has(value.type)) this.addFunction(definition, inner);
    else if (TYPES.has(value.type)) this.addType(definition, place);
    else if (value.type === 'internal_module')
      this.visitChildren(value, {
        owner: definition.name,
        namespaces: [...place.namespaces, definition.name],
      });
    else if (value.type === 'object') this.visitChildren(value, { ...place, owner: objectName(name) });
    else this.visitChildren(node, place);
  }

  private addType({ name, value }: Definition, { namespaces }: Place): void {
    const type = typeDefinition(value, name);
    this.result.types.push(type);
    this.visitChildren(value, { owner: name, base: type.bases[0], namespaces });
  }

  private addFunction({ name, whole, value }: Definition, { owner, base, namespaces }: Place): void {
    const body = value.childForFieldName('body');
    if (!body) return;
    this.bodies.set(value.startIndex, body);
    const { linkage, isPlainTypeScript } = this;
    const origin = whole.startIndex;
    const text = this.text.slice(origin, value.endIndex);
    const [at, isMethod] = [value.startIndex - origin, value.type === 'method_definition'];
    const kind = owner === undefined ? 'function' : kindOfMember(name);
    const parameters = parametersOf(value);
    this.result.routines.push({
      kind,
      name: kind === 'function' ? name : owner!,
      owner,
      namespaces,
      parameters,
      variadic: parameters.some((each) => each.name.startsWith('...')) || unicode(/\barguments\b/).test(text),
      fileLocal: owner === undefined && linkage.exported?.has(name) === false,
      damaged: false,
      text,
      origin,
      body: { surroundings: { linkage, base }, at, isMethod, isPlainTypeScript },
    });
  }

  private addTopLevel(): void {
    const patches = [...this.bodies.values()].map(({ startIndex: at, endIndex }) => {
      const body = blank(this.text.slice(at, endIndex));
      return { at, text: body.length > 1 ? `{${body.slice(2)}}` : '0' };
    });
    const surroundings = { linkage: this.linkage, outlined: new Set(this.bodies.keys()) };
    const body = { surroundings, isPlainTypeScript: this.isPlainTypeScript };
    this.result.routines.push(topLevelCode(overwrite(this.text, patches), body));
  }
}

function named(node: Node): { name: Node | null; value: Node | null } | undefined {
  const fields = NAMING[node.type];
  if (fields) {
    const value = node.childForFieldName(fields[1]);
    return { name: node.childForFieldName(fields[0]), value: value && unwrap(value) };
  }
  const namesItself = /_declaration$|^(?:method_definition|internal_module|class)$/.test(node.type);
  return namesItself ? { name: node.childForFieldName('name'), value: node } : undefined;
}

/** `Pass` for `Pass.prototype.draw` and `Pass.create`. What is put on `exports` is a free function. */
function ownerOf(name: Node): string | undefined {
  const object = name.type === 'member_expression' ? name.childForFieldName('object') : null;
  return object ? objectName(object) : undefined;
}

function objectName({ text }: Node): string | undefined {
  const name = unicode(/([\w$]+)(?:\.prototype)?$/).exec(text)?.[1];
  return /^(?:exports|module|window|globalThis)$/.test(name ?? '') ? undefined : name;
}

function kindOfMember(name: string): Routine['kind'] {
  if (name === 'constructor') return 'constructor';
  return DISPOSER.test(name) ? 'destructor' : 'function';
}
