import { unicode } from '../../unicode';
import type { Code } from './code';
import { between, type Edit } from './fix';
import { affixed, braced, linesOf, replace } from './rewrite';
import { unusedName } from './variables';

/** Spells out a Rust `?` that ends its statement at `end`, so that `ends` can run on the way out. */
export function spellOutQuestionMark(code: Code, end: number, ends: string[]): Edit[] | undefined {
  const statement = code.statementsBeside(end).find((each) => each.end === end + ';'.length);
  // A closure has a result type of its own, which is seldom written.
  if (!statement || code.isInLambda(end)) return undefined;
  const [binding = ''] = /^let\s[^=\n]*=\s*/.exec(code.maskedAt(statement)) ?? [];
  const operand = between(statement.start + binding.length, end - '?'.length);
  const returned = unicode(/\)\s*->\s*(?:\w+::)*\w*(Result|Option)\b/).exec(code.signature)?.[1];
  if (returned === undefined || !isChainOfCalls(code.maskedAt(operand))) return undefined;

  const error = ends.join().includes('error') ? unusedName(code, 'error') : 'error';
  const [success, failure, exit] =
    returned === 'Result'
      ? ['Ok', `Err(${error})`, `return Err(${error}.into());`]
      : ['Some', 'None', 'return None;'];
  const headed = (prefix: string, body: string[]): string[] => {
    const head = affixed(prefix, linesOf(code, operand), '');
    return [...head.slice(0, -1), ...braced(code, head.at(-1)!, body)];
  };
  const arms = [`${success}(value) => value,`, ...braced(code, `${failure} =>`, [...ends, exit])];
  const lines = binding
    ? headed(`${code.source(between(statement.start, operand.start)).trimEnd()} match `, arms)
    : headed(`if let ${failure} = `, [...ends, exit]);
  // The temporaries of a block's last expression would outlive its variables.
  const needsSemicolon = binding !== '' || code.after(statement).length === 0;
  return replace(code, statement, affixed('', lines, needsSemicolon ? ';' : ''));
}

/** Only then does the `?` apply to all of it. */
function isChainOfCalls(text: string): boolean {
  let outermost = text;
  for (let previous = ''; previous !== outermost;) {
    previous = outermost;
    outermost = outermost.replace(/\([^()]*\)|\[[^[\]]*\]|::<[^<>]*>/g, '');
  }
  return !text.includes('?') && unicode(/^\w+(?:(?:::|\s*\.)\w+)*$/).test(outermost);
}
