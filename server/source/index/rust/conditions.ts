/** Rust's patterns, `Option` tests and `cfg` predicates as conditions, so that equal meanings compare equal. */

import { unicode } from '../../unicode';
import { splitAtCommas } from '../brackets';
import { not, plainText, truthOf } from '../expressions';
import type { Node } from '../syntax-node';
import type { Condition } from '../zone-program';

export const ALWAYS: Condition = { kind: 'constant', value: true };

/** Methods whose result stands for the same object as their receiver. */
const SAME_OBJECT =
  /^(?:unwrap|expect|take|clone|cloned|copied|lock|borrow(?:_mut)?|as_(?:ref|mut|deref|deref_mut)|with_parent)$/;

export const parts = (node: Node | null | undefined): Node[] =>
  node?.namedChildren.filter(({ isExtra }) => !isExtra) ?? [];

export const isAlways = (condition: Condition): boolean => condition.kind === 'constant' && condition.value;

export function allOf(conditions: Condition[]): Condition {
  const [first = ALWAYS, ...rest] = conditions.filter((condition) => !isAlways(condition));
  return rest.reduce((left, right) => ({ kind: 'and', left, right }), first);
}

const anyOf = (conditions: Condition[]): Condition => not(allOf(conditions.map(not)));

/** The receiver and the name of the method that `node` calls, if it calls one. */
export function methodCall(node: Node): { receiver: Node; name: string } | undefined {
  let target = node.type === 'call_expression' ? node.childForFieldName('function') : null;
  if (target?.type === 'generic_function') target = target.childForFieldName('function');
  if (target?.type !== 'field_expression') return undefined;
  return { receiver: target.childForFieldName('value')!, name: target.childForFieldName('field')!.text };
}

/** `self.pass` for `self.pass.as_mut().unwrap()`. */
export function objectOf(node: Node): Node {
  if (node.type === 'parenthesized_expression') return objectOf(parts(node)[0]!);
  const method = methodCall(node);
  return method && SAME_OBJECT.test(method.name) ? objectOf(method.receiver) : node;
}

export const succeeded = (result: Node): Condition => truthOf(`${plainText(objectOf(result).text)}.is_ok()`);

const isBinding = ({ type, text }: Node): boolean =>
  type === 'shorthand_field_identifier' || (type === 'identifier' && unicode(/^[a-z_]/).test(text));

/** The variables that a pattern declares. */
export function bindingsOf(pattern: Node): string[] {
  if (isBinding(pattern)) return [pattern.text];
  return pattern.type.startsWith('scoped_') ? [] : parts(pattern).flatMap(bindingsOf);
}

/** Whether a pattern inside another takes any value. */
function takesAnything(pattern: Node): boolean {
  if (isBinding(pattern)) return true;
  const isGroup = /^(?:(?:tuple|ref|mut|reference|field|remaining_field)_pattern|mutable_specifier)$/;
  const inner = pattern.childForFieldName('pattern');
  return isGroup.test(pattern.type) && (inner ? [inner] : parts(pattern)).every(takesAnything);
}

/** The condition that `value` matches `pattern`. `Some(x)` tests what `is_some()` does. */
export function matching(value: Node, pattern: Node, owner = 'Self'): Condition {
  if (pattern.text === '_' || takesAnything(pattern)) return ALWAYS;
  const subject = plainText(objectOf(value).text);
  const opaque = truthOf(`${subject}~${pattern.text}`);
  const variant = (path: string): Condition => {
    if (path === 'Some' || path === 'true') return truthOf(subject);
    if (path === 'None' || path === 'false') return not(truthOf(subject));
    if (path === 'Ok') return succeeded(value);
    if (path === 'Err') return not(succeeded(value));
    return { kind: 'equals', subject, value: plainText(path).replace(unicode(/^Self\b/), owner) };
  };
  switch (pattern.type) {
    case 'or_pattern':
      return anyOf(alternativesOf(pattern).map((each) => matching(value, each, owner)));
    case 'reference_pattern':
    case 'captured_pattern':
      return matching(value, pattern.lastChild!, owner);
    case 'tuple_struct_pattern':
    case 'struct_pattern': {
      const [path, ...fields] = parts(pattern);
      return allOf([variant(path!.text), fields.every(takesAnything) ? ALWAYS : opaque]);
    }
    case 'tuple_pattern': {
      const values = value.type === 'tuple_expression' ? parts(value) : [];
      const patterns = alternativesOf(pattern);
      if (values.length !== patterns.length) return opaque;
      return allOf(patterns.map((each, index) => matching(values[index]!, each, owner)));
    }
    default:
      return /identifier$|literal$/.test(pattern.type) ? variant(pattern.text) : opaque;
  }
}

/** The patterns directly inside another. The grammar gives `_` no name. */
const alternativesOf = (pattern: Node): Node[] =>
  pattern.children.filter(({ isNamed, isExtra, type }) => (isNamed && !isExtra) || type === '_');

/** The condition of `#[cfg(predicate)]` and of `cfg!(predicate)`. */
export function configured(predicate: string): Condition {
  const [, operator, list = ''] = /^\s*(not|all|any)\s*\((.*)\)\s*$/s.exec(predicate) ?? [];
  if (!operator) return truthOf(`cfg.${predicate.replace(unicode(/\W+/g), '_').replace(/^_|_$/g, '')}`);
  const operands = splitAtCommas(list).map(configured);
  if (operator === 'not') return not(allOf(operands));
  return operator === 'all' ? allOf(operands) : anyOf(operands);
}
