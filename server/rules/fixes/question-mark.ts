import type { Span } from '../../source/zone-program';
import type { Code } from './code';
import type { Edit } from './fix';
import { unusedName } from './reading';
import { braced, linesOf, replace } from './rewrite';

/** Spells out a Rust `?` that ends its statement, so that `ends` can run on the way out. */
export function spellOutQuestionMark(code: Code, { end }: Span, ends: string[]): Edit[] | undefined {
  const statement = code.statementsIn(code.opener(end)).find((each) => each.end === end + ';'.length);
  // A closure has a result type of its own, which is seldom written.
  if (!statement || code.isInLambda(end)) return undefined;
  const [, binding, value = ''] =
    /^(?:(let\s[^=]*?)\s*=\s*)?([^]*)\?;$/.exec(linesOf(code, statement).join('\n')) ?? [];
  if (value === '' || /^[&*!-]|^return\b|[{?]|\s[-+*/=<>&|]+\s/.test(value)) return undefined;

  const returned = /\)\s*->\s*(?:\w+::)*\w*(Result|Option)\b/.exec(code.signature)?.[1];
  if (returned === undefined) return undefined;
  const error = unusedName('error', ends.join());
  const [success, failure, exit] =
    returned === 'Result'
      ? ['Ok', `Err(${error})`, `return Err(${error}.into());`]
      : ['Some', 'None', 'return None;'];
  const arms = [`${success}(value) => value,`, ...braced(code, `${failure} =>`, [...ends, exit])];
  const lines = binding
    ? braced(code, `${binding} = match ${value}`, arms).with(-1, '};')
    : braced(code, `if let ${failure} = ${value}`, [...ends, exit]);
  return replace(
    code,
    statement,
    lines.flatMap((line) => line.split('\n')),
  );
}
