/** A lambda that is handed to a thread, and that holds the begin or the end of a zone. */

import { callsApi, type Mark, rootOf } from '../../solve/marks';
import { itemsAt } from '../../index/brackets';
import { plainText } from '../../index/expressions';
import type { Span } from '../../index/zone-program';
import { unicode } from '../../unicode';
import type { Code } from './code';
import { between, contains } from './fix';
import type { Markup } from './markup';
import { mask } from './mask';
import { pathsIn, writtenIn } from './phrases';
import { declarationOf, meansTheSame } from './variables';

export interface Job {
  /** The call that hands it over. */
  call: Span;
  body: Span;
  mark: Mark;
  /** That of `mark`, which stands directly in the body. */
  statement: Span;
  /** The operand of `mark` that is its command list. */
  list: Span;
  /** Its name, colour and context. */
  others: Span[];
}

const NAME = /"|name|label/i;
const COLOUR = /colou?r|^0x[\da-f]{6,8}u?$/i;
const CONTEXT = unicode(/^[\w.>-]*(?:ctx|context|device|profiler)_?$/i);
const TOKEN = /zone|scope|query|token|handle/i;
const CONSTANT = unicode(/(?:^|::|\.)(?:k[A-Z]\w*|[A-Z][A-Z\d_]+)$/);

/** Undefined if the call has an operand of unknown meaning, since a token or a query id cannot serve two zones. */
export function jobOf(markup: Markup, beginOrEnd: Mark): Job | undefined {
  const { code, facts } = markup;
  const mark = rootOf(beginOrEnd);
  const call = facts.handOvers.find(({ span }) => contains(span, mark.span))?.span;
  if (
    !call ||
    beginOrEnd.through.length !== 1 ||
    beginOrEnd.through[0] !== mark ||
    mark.routine !== code.routine
  )
    return undefined;
  const [body, ...outer] = code.blocksAround(mark.span.start).filter((block) => contains(call, block));
  const statement = markup.statementOf(mark);
  if (!body || !statement || statement.head || code.opener(statement.start) !== body.start) return undefined;
  const isOwnLambda = declarationOf(code, mark.callee, mark.span.start) !== undefined;
  const keepsToken = mark.handle !== undefined || writtenIn(code.maskedAt(statement)).length > 0;
  if (outer.length > 0 || isOwnLambda || keepsToken || !markup.isStateless(mark) || code.hasDirective(body))
    return undefined;

  const operands = operandsOf(code, mark);
  const isOfApi = callsApi(mark) && mark.apis.every(({ calls }) => calls.length > 0);
  const isTarget = (span: Span): boolean => plainText(code.source(span)) === mark.target?.text;
  const isOther = (span: Span): boolean =>
    [NAME, COLOUR].some((pattern) => pattern.test(code.maskedAt(span))) ||
    isContext(code, span) ||
    (isOfApi && mark.role === 'begin' && /^\d+$/.test(code.maskedAt(span)));
  const [list, ...unknown] = operands.filter((span) => isTarget(span) || !isOther(span));
  if (!list || unknown.length > 0) return undefined;
  return { call, body, mark, statement, list, others: operands.filter((span) => span !== list) };
}

function operandsOf(code: Code, { span, callee }: Mark): Span[] {
  if (code.masked[span.end - 1] !== ')') return [];
  const open = code.opener(span.end - 1);
  const receiver = code
    .maskedAt(between(span.start, open))
    .search(unicode(String.raw`\s*(?:\.|->)${callee}\b`));
  const args = itemsAt(code.masked, open)
    .map(({ start, end }) => between(code.next(start), code.previous(end)))
    .filter(({ start, end }) => start < end);
  return receiver > 0 ? [between(span.start, span.start + receiver), ...args] : args;
}

function isContext(code: Code, span: Span): boolean {
  const text = code.maskedAt(span);
  return CONTEXT.test(text) && !TOKEN.test(`${declarationOf(code, text, span.start)?.type ?? ''} ${text}`);
}

/** Whether the call of `from` can be made in `to`, on that job's list and with the same name and context. */
export function canCopy(markup: Markup, from: Job, to: Job): boolean {
  const { code } = markup;
  // What surrounds the variable, as in `&list`, `list.Get()` or `list->`, shows its type.
  const form = ({ list }: Job): string =>
    code.maskedAt(list).replace(unicode(/(?!mut\b)\b(?:[\w.]|->|\[[^\]]*\])+(?![\w(])/), '') +
    (/^\s*(\.|->)/.exec(code.masked.slice(list.end))?.[1] ?? '');
  const isUsedThere = (span: Span): boolean =>
    to.others.some((each) => code.source(each) === code.source(span));
  const hasOwnContext = to.others.some((span) => isContext(code, span));
  return (
    form(from) === form(to) &&
    from.others.every(
      (span) =>
        isUsedThere(span) ||
        (!(hasOwnContext && isContext(code, span)) &&
          meansTheSame(code, code.maskedAt(span), span.start, to.statement.start) &&
          pathsIn(code.maskedAt(span)).every((path) => isShared(markup, path, from, to))),
    )
  );
}

/** Whether `to` can read `path` as `from` does: it is a constant, or both capture it and only markup uses it. */
function isShared({ code, facts }: Markup, path: string, from: Job, to: Job): boolean {
  const [captures, otherCaptures] = [from, to].map(
    ({ call, body }) =>
      unicode(/\[[^[]*$|\bstatic\b|$/).exec(code.maskedAt(between(call.start, body.start)))![0],
  );
  const capturesAll =
    captures === otherCaptures && (code.language === 'csharp' || /^\[[&=]\]/.test(captures!));
  const declaration = declarationOf(code, path.split('.')[0]!, from.statement.start);
  if (!declaration)
    return isConstant(code, path) && (code.language !== 'cpp' || !code.routine.owner || capturesAll);
  const uses = [...code.masked.matchAll(unicode(String.raw`\b${declaration.name}\b`, 'g'))];
  // A variable that is made from another may refer to it, and change with it.
  const rest = code.maskedAt(between(declaration.at + declaration.name.length, code.endOf(declaration.at)));
  return (
    capturesAll &&
    (declaration.at < code.body.start || pathsIn(rest).length === 0) &&
    declaration.at < Math.min(from.call.start, to.call.start) &&
    uses.every(
      ({ index }) =>
        index === declaration.at || facts.sites.some(({ span }) => contains(span, between(index, index))),
    )
  );
}

/** A macro counts only if the file gives it no other meaning, and no variable. */
function isConstant({ file }: Code, path: string): boolean {
  const values = [...file.text.matchAll(unicode(String.raw`#\s*define\s+${path}\b(.*)`, 'g'))];
  return (
    CONSTANT.test(path) &&
    values.length <= 1 &&
    values.every(([, value]) => pathsIn(mask(value!, 'cpp')).length === 0)
  );
}
