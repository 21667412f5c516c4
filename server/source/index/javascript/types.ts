import { unicode, wordsIn } from '../../unicode';
import type { Node } from '../syntax-node';
import type { TypeDefinition } from '../zone-program';
import { constructedType, declaredType, lastName, parametersOf } from './syntax';

/** A class or an interface. */
export function typeDefinition(node: Node, name: string): TypeDefinition {
  const body = node.childForFieldName('body');
  const fields = new Map<string, string>();
  for (const [field, type] of (body?.namedChildren ?? []).flatMap(fieldsOf))
    if (type !== undefined && !fields.has(field)) fields.set(field, type);
  return { name, bases: basesOf(node), fields };
}

/** What it extends comes first. */
function basesOf(node: Node): string[] {
  const heritage = node.namedChildren.find(({ type }) =>
    /^(?:class_heritage|extends_type_clause)$/.test(type),
  );
  return wordsIn(heritage?.text.replace(unicode(/<[^]*?>|\b(?:extends|implements)\b|\w+\./g), ''));
}

function fieldsOf(member: Node): [name: string, type: string | undefined][] {
  const name = member.childForFieldName('name');
  if (!name) return [];
  if (name.text !== 'constructor') return [[lastName(name), declaredType(member)]];

  // A constructor's parameters are nearly always kept under their own names, by `private` or by hand.
  const parameters = new Map(parametersOf(member).map((parameter) => [parameter.name, parameter.type]));
  const assigned = member.descendantsOfType('assignment_expression').flatMap((assignment) => {
    const [left, right] = [assignment.childForFieldName('left'), assignment.childForFieldName('right')];
    if (!left || !right || left.childForFieldName('object')?.type !== 'this') return [];
    return [
      [lastName(left), constructedType(right) ?? parameters.get(right.text)] as [string, string | undefined],
    ];
  });
  return [...assigned, ...parameters];
}
