import { type Mark, onlyAround } from '../../solve/marks';
import type { Span } from '../../index/zone-program';
import type { Statement } from './code';
import { under } from './conditions';
import { between, type Edit, type Fix, insert } from './fix';
import { isHeldAt } from './holders';
import type { Markup } from './markup';
import { reaches } from './placement';
import { ifAround, indented, linesOf, remove, replace } from './rewrite';
import { hasOnlyPlainVariables } from './scope';

/** Makes the end happen exactly when the begin does. */
export function matchCondition(markup: Markup, begins: Mark[], ends: Mark[]): Fix | undefined {
  const { code } = markup;
  const [[begin], [end]] = [begins, ends];
  if (!begin || !end || begins.length > 1 || ends.length > 1) return undefined;
  const statement = markup.statementOf(end);
  const [wanted, present] = [onlyAround(begin, end), onlyAround(end, begin)];
  if (!statement || present.length > 1 || wanted.length + present.length === 0) return undefined;

  const [arm] = present;
  if (arm && (arm.kind === 'loop' || arm.isCase || arm.test.directive)) return undefined;
  const inPlace = (): Edit[] | undefined => {
    const lines = under(markup, end, wanted, linesOf(code, statement), statement.start);
    return lines && replace(code, statement, lines);
  };
  const edits = arm ? moveOut(markup, begin, end, statement, arm.test.span) : inPlace();
  const title =
    wanted.length > 0 ? "Put the end under the begin's condition" : 'End the zone whatever the condition';
  return edits && { title, edits };
}

/** Takes the end, which is the last statement of its branch, out of the `if` that has this `condition`. */
function moveOut(
  markup: Markup,
  begin: Mark,
  end: Mark,
  statement: Statement,
  condition: Span,
): Edit[] | undefined {
  const { code } = markup;
  const branch = code.statementFrom(code.masked.lastIndexOf('if', condition.start - 'if'.length));
  if (!branch || branch.head || branch.end < statement.end) return undefined;
  const list = markup.listOf(end);
  // Nothing shows that the list is still recording on the paths that had no end.
  const otherwise = list.effectsIn(code.maskedAt(between(statement.end, branch.end)));
  const isSound =
    reaches(code, list, begin, end, branch.end) &&
    !isHeldAt(code, begin, end, branch.end) &&
    otherwise.every((effect) => effect !== 'unknown' && effect !== 'finishes');
  const call = isSound ? markup.copyOf(end, begin, branch.end) : undefined;
  const lines = call && under(markup, end, onlyAround(begin, end), call, branch.end);
  if (!lines) return undefined;
  if (ifAround(code, statement)?.start === branch.start) return replace(code, branch, lines);

  const isLast =
    !statement.head && code.next(statement.end) === code.blocksAround(statement.start)[0]!.end - 1;
  if (
    !isLast ||
    !code.endsLine(branch.end) ||
    !hasOnlyPlainVariables(markup, code.statementsBeside(statement.start))
  )
    return undefined;
  const moved = ['', ...indented(lines, code.indentAt(branch.start))].join(code.style.lineBreak);
  return [remove(code, statement), insert(code.lineEnd(branch.end), moved)];
}
