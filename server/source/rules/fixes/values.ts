/** Whether an expression keeps its value from one place to another. */

import type { Span } from '../../index/zone-program';
import { unicode } from '../../unicode';
import type { Code } from './code';
import { bodiesBehind, effectOf, isInert, snakeCase } from './effects';
import { between } from './fix';
import { type Call, callsIn, lentIn, mentions, overlap, pathsIn, writtenIn } from './phrases';
import { codeBetween, declarationOf, declarationsIn, meansTheSame } from './variables';

/** Getters whose result does not change by itself, unlike that of a clock or a fence. */
const STEADY_QUERY =
  /(?:^|_)(?:empty|size|len|enabled|debug|some|none|value|cast|failed|succeeded|c_str)$|^get$/;

/**
 * Whether the expression at `span` can be evaluated at `at`, for the same value and with no other effect.
 * @param markup The functions that the routine calls as markup.
 * @param list The variables that hold the command list.
 */
export function keepsValue(code: Code, span: Span, at: number, markup: string[], list: string[]): boolean {
  const text = code.maskedAt(span);
  const queries = callsIn(text);
  const isSteady = isInert(code, text) && queries.every(({ name }) => STEADY_QUERY.test(snakeCase(name)));
  if (!isSteady || declarationsIn(code, span).length > 0 || !meansTheSame(code, text, span.start, at))
    return false;

  const [from, to] = at < span.start ? [at, span.start] : [span.end, at];
  const passed = codeBetween(code, from, to);
  // A variable that was passed by reference or captured earlier can change without being mentioned.
  const soFar = code.maskedAt(between(code.body.start, from)) + passed;
  const paths = pathsIn(`${text};${bodiesBehind(code, text).join(';')}`);
  const otherCalls = (of: string): Call[] => callsIn(of).filter(({ name }) => !markup.includes(name));
  const values = paths.filter((path) => !list.includes(path));
  if (
    overlap([...writtenIn(`${passed};${lambdasOf(code)}`), ...lentIn(soFar)], paths) ||
    overlap(lastNames(writtenIn(bodiesBehind(code, passed).join(';'))), lastNames(paths)) ||
    otherCalls(soFar).some((call) => mayTakeByReference(code, call, values)) ||
    lastNames(paths).some((name) => changesByItself(code, name)) ||
    // In Rust, to use anything but a flag may be to move it.
    (code.language === 'rust' && unicode(/[^\w\s!&|()]/).test(text) && mentions(passed, paths))
  )
    return false;

  const isLocal = (path: string): boolean => {
    const declaration = declarationOf(code, path, to);
    return declaration !== undefined && !unicode(/&|\b(?:static|ref)\b/).test(declaration.type);
  };
  if (queries.length === 0 && !/[*[]/.test(text) && paths.every(isLocal)) return true;
  // Any code that is not known may change a field, a global or what a pointer points to.
  return (
    writtenIn(passed).every((path) => isLocal(path) && !overlap([path], lentIn(soFar))) &&
    !/(?:^|[;{})])\s*\*|\]\s*=(?!=)/.test(passed) &&
    otherCalls(passed).every((call) => ['none', 'logs', 'records'].includes(effectOf(code, call, list)))
  );
}

/** Whether `call` may keep a reference to one of `paths`, or assign to it, with nothing at the call to show it. */
export function mayTakeByReference(code: Code, call: Call, paths: string[]): boolean {
  const isPassed = call.args.some(
    (arg) => unicode(/^[\w.(*[\])]+$|\?/).test(arg) && !unicode(/\w\(/).test(arg) && mentions(arg, paths),
  );
  if (code.language !== 'cpp' || !isPassed) return false;
  const definitions = code.definitionsOf(call.name);
  if (definitions.length > 0)
    return definitions.some(
      (each) =>
        /macro|destructor/.test(each.routine.kind) ||
        unicode(/(?<!\bconst\b[^,]*)&/).test(each.signature.replace(/^[^(]*/, '')),
    );
  if (/\.[cm]$/.test(code.file.path)) return !unicode(/[a-z]/).test(call.name);
  return !/^(?:records|logs)$/.test(effectOf(code, call)) && !STEADY_QUERY.test(snakeCase(call.name));
}

/** Whether the file declares it as one that other threads write, or as a property with code behind it. */
const changesByItself = ({ file }: Code, name: string): boolean =>
  unicode(
    String.raw`\b(?:volatile|atomic\w*)\b[^;(){}]*\b${name}\b|\w ${name}\s*(?:=>|\{\s*get\s*[{=])|\bget ${name}\(`,
  ).test(file.text);

const lastNames = (paths: string[]): string[] => paths.map((path) => path.split('.').at(-1)!);

/** The lambdas and local functions, whose code runs elsewhere than where it is written. */
function lambdasOf(code: Code): string {
  const starts = code.language === 'rust' ? /\{|\|[^|;]*\|/g : /\{|=>/g;
  return [...code.masked.matchAll(starts)]
    .filter(({ 0: token, index }) => (token === '{' ? code.isInLambda(index + 1) : index > code.body.start))
    .map(({ 0: token, index }) =>
      code.maskedAt(between(index, code.endOf(token === '{' ? index : index + token.length))),
    )
    .join(';');
}
