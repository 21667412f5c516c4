import type { Mark } from '../../flow/marks';
import { onlyAround } from '../../flow/verdict';
import type { Span } from '../../source/zone-program';
import type { Code, Statement } from './code';
import { under, writtenEnd } from './conditions';
import { type Edit, type Fix, insert } from './fix';
import { declaredIn, mentions } from './reading';
import { ifAround, indented, linesOf, remove, replace } from './rewrite';

/** Makes the end happen exactly when the begin does. */
export function matchCondition(code: Code, begins: Mark[], ends: Mark[]): Fix | undefined {
  const [[begin], [end]] = [begins, ends];
  if (!begin || !end || begins.length > 1 || ends.length > 1) return undefined;
  const statement = writtenEnd(code, end);
  const [wanted, present] = [onlyAround(begin, end), onlyAround(end, begin)];
  if (!statement || present.length > 1 || wanted.length + present.length === 0) return undefined;
  const lines = under(code, wanted, linesOf(code, statement), statement.start);
  if (!lines) return undefined;

  const [arm] = present;
  if (arm && (arm.kind === 'loop' || arm.isCase || arm.test.directive)) return undefined;
  const edits = arm ? moveOut(code, statement, arm.test.span, lines) : replace(code, statement, lines);
  const title =
    wanted.length > 0 ? "Put the end under the begin's condition" : 'End the zone whatever the condition';
  return edits && { title, edits };
}

/** Takes the last statement of a branch out of the `if` that has this `condition`, as `lines` after it. */
function moveOut(code: Code, statement: Statement, condition: Span, lines: string[]): Edit[] | undefined {
  const branch = code.statementFrom(code.masked.lastIndexOf('if', condition.start - 'if'.length));
  if (!branch || branch.head || branch.end < statement.end) return undefined;
  const declared = declaredIn(code.bare({ start: branch.start, end: statement.start }));
  if (mentions(code.bare(statement), declared)) return undefined;
  if (ifAround(code, statement)?.start === branch.start) return replace(code, branch, lines);
  if (statement.head || code.after(statement).length > 0 || !code.endsLine(branch.end)) return undefined;
  const moved = ['', ...indented(lines, code.indentAt(branch.start))].join(code.style.lineBreak);
  return [remove(code, statement), insert(code.lineEnd(branch.end), moved)];
}
