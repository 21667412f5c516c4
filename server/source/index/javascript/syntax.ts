/** What the outline and the lowering both read from a syntax tree. */

import { unicode } from '../../unicode';
import type { Node } from '../syntax-node';
import type { Parameter } from '../zone-program';

export const FUNCTIONS = new Set([
  'function_declaration',
  'generator_function_declaration',
  'function_expression',
  'generator_function',
  'arrow_function',
  'method_definition',
]);

const TRANSPARENT = new Set([
  'parenthesized_expression',
  'non_null_expression',
  'as_expression',
  'satisfies_expression',
  'type_assertion',
]);
const NO_CLASS = unicode(/^(?:any|unknown|object|[A-Z])$/);

/** `node` without the parentheses and type assertions around it. */
export function unwrap(node: Node): Node {
  if (!TRANSPARENT.has(node.type)) return node;
  const inner = node.namedChildren.find(({ type, isExtra }) => !isExtra && type !== 'type_arguments');
  return inner ? unwrap(inner) : node;
}

/** The last name of `a.b.#c`, or of a quoted key. */
export const lastName = (node: Node): string => unicode(/([\w$]*)['"]?$/).exec(node.text)![1]!;

/** The one class that an annotation names: `Pass` for `gfx.Pass<T>[] | null`. */
export function annotatedType(annotation: Node | null): string | undefined {
  const text = annotation?.text.replace(unicode(/\s|\b(?:null|undefined|readonly)\b/g), '') ?? '';
  const name = unicode(/^:?\|*(?:\w+\.)*(\w+)(?:<.*>)?(?:\[\])*\|*$/).exec(text)?.[1];
  const inner = unicode(/^:?(?:Readonly|Nullable|NonNullable|Array|ReadonlyArray)<(\w+)>/).exec(text)?.[1];
  return NO_CLASS.test(inner ?? name ?? '') ? undefined : (inner ?? name);
}

export function constructedType(value: Node | null): string | undefined {
  const constructor = value && unwrap(value).childForFieldName('constructor');
  return constructor ? lastName(constructor) : undefined;
}

/** The type of a variable, a field or a parameter: from its annotation, or else from the `new` that it is given. */
export const declaredType = (declaration: Node): string | undefined =>
  annotatedType(declaration.childForFieldName('type')) ??
  constructedType(declaration.childForFieldName('value'));

export function parametersOf(definition: Node): Parameter[] {
  const only = definition.childForFieldName('parameter');
  if (only) return [{ name: only.text }];
  return (definition.childForFieldName('parameters')?.namedChildren ?? []).flatMap((parameter) => {
    const name = parameter.childForFieldName('pattern')?.text;
    return name === undefined || name === 'this' ? [] : [{ name, type: declaredType(parameter) }];
  });
}

/** The variables that a name or a destructuring pattern binds. */
export function boundNames(pattern: Node): string[] {
  if (!pattern.type.endsWith('_pattern')) return [pattern.text];
  return pattern
    .descendantsOfType(['identifier', 'shorthand_property_identifier_pattern'])
    .map(({ text }) => text);
}
