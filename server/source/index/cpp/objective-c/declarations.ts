/** Reads the heads of Objective-C classes and methods from masked text. */

import { unicode, wordsIn } from '../../../unicode';
import { afterGroup, topLevel } from '../../brackets';
import type { TypeDefinition } from '../../zone-program';
import { plainTypeName, type CallForm, fieldsIn, type Signature, variable } from '../declarations';

/** `@interface Name (Category) : Base <Protocols>` and its kin, or `@end`. Not `@protocol Name;`. */
export const CLASS_KEYWORD = String.raw`@(?:end\b|(?:interface|implementation|protocol)\s+\w+\b(?!\s*[;,])(?:\s*(?:\(\s*\w*\s*\)|:\s*\w+|<[\w\s,*]*>))*)`;

export function readClassHead(head: string): Pick<TypeDefinition, 'name' | 'bases'> {
  const [, name = '', ...bases] = wordsIn(head.replace(/\(.*?\)/s, ''));
  return { name, bases };
}

/** A method goes by the first part of its selector, with one parameter for each colon. */
export function readMethodHead(head: string): Signature | undefined {
  const top = topLevel(head);
  const found = unicode(/^[ \t]*[-+]\s*(\(\s*\))?\s*(\w+)/m).exec(top);
  if (!found) return undefined;
  const typeAt = (open: number): string | undefined =>
    head[open] === '(' ? plainTypeName(head.slice(open + 1, afterGroup(head, open) - 1)) : undefined;
  const callForm: CallForm = {
    parameters: [...top.matchAll(unicode(/(:\s*)(?:\(\s*\))?\s*(\w+)/g))].map(
      ({ 1: colon = '', 2: name = '', index }) => ({
        name,
        type: typeAt(index + colon.length),
      }),
    ),
    variadic: top.includes('...'),
    returnType: found[1] && typeAt(top.indexOf('(', found.index)),
  };
  return { path: [found[2]!], callForm, isStatic: false };
}

/** The instance variables and properties of a class, given what stands between its head and `@end`. */
export function variablesOfClass(members: string): Map<string, string> {
  const open = members.search(/\S/);
  const braced = members[open] === '{' ? members.slice(open + 1, afterGroup(members, open) - 1) : '';
  const fields = fieldsIn(braced.replace(unicode(/@\w+/g), ''));
  for (const [, declaration = ''] of members.matchAll(/@property\s*(?:\([^)]*\))?([^;]*);/g)) {
    const { name, type } = variable(declaration.trim());
    if (type) fields.set(name, type).set(`_${name}`, type);
  }
  return fields;
}
