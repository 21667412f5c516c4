import { comparison, not, truthOf } from '../expressions';
import type { Node } from '../syntax-node';
import type { Condition } from '../zone-program';

/** The condition that `subject` matches `pattern`. */
export function matches(subject: string, pattern: Node): Condition {
  const [first = pattern, second = pattern] = pattern.namedChildren;
  switch (pattern.type) {
    case 'discard':
      return { kind: 'constant', value: true };
    case 'parenthesized_pattern':
      return matches(subject, first);
    case 'negated_pattern':
      return not(matches(subject, first));
    case 'and_pattern':
      return { kind: 'and', left: matches(subject, first), right: matches(subject, second) };
    case 'or_pattern':
      return { kind: 'or', left: matches(subject, first), right: matches(subject, second) };
    case 'relational_pattern':
      return comparison(subject, pattern.firstChild!.type, first.text) ?? truthOf(pattern.text);
    case 'declaration_pattern':
      return first.text === 'var'
        ? { kind: 'constant', value: true }
        : comparison(subject, '==', first.text)!;
    default:
      return /^\{\s*\}/.test(pattern.text) ? truthOf(subject) : comparison(subject, '==', pattern.text)!;
  }
}
