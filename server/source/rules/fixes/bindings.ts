import type { Span } from '../../index/zone-program';
import { unicode } from '../../unicode';
import type { Code } from './code';
import { between } from './fix';
import { pathsIn } from './phrases';
import { declarationsIn } from './variables';

export interface Binding {
  names: string[];
  value: Span;
}

/** Each place where a routine keeps a value: by assigning it, constructing from it or adding it to a collection. */
export function bindingsOf(code: Code): Binding[] {
  const assigned = [...code.masked.matchAll(/(?<![-+*/%|&^=!<>])=(?![=>])/g)].map(({ index }) => {
    const target = /[^;{}\n]*$/.exec(code.before(index))![0].replace(/(?<!:):(?!:).*/, '');
    const paths = pathsIn(target);
    const start = code.next(index + 1);
    return {
      names: /[)\]]$/.test(target) ? paths : paths.slice(-1),
      value: between(start, code.endOf(start)),
    };
  });
  const constructed = declarationsIn(code, code.body).flatMap(({ name, at }) => {
    const open = code.next(at + name.length);
    const value = between(open + 1, code.afterGroup(open) - 1);
    return /[({]/.test(code.masked[open] ?? '') && !code.maskedAt(value).includes(',')
      ? [{ names: [name], value }]
      : [];
  });
  const collected = [...code.masked.matchAll(unicode(/\b(\w+)\.(?:push|insert|extend)\(/g))].map(
    ({ 0: head, 1: name, index }) => ({
      names: [name!],
      value: between(index + head.length, code.afterGroup(index + head.length - 1) - 1),
    }),
  );
  return [...assigned, ...constructed, ...collected].filter(({ value }) => value.start > code.body.start);
}
