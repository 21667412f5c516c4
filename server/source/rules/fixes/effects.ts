/** What a call is known to do: by its definition where the file has one, and otherwise by its name. */

import { unicode, wordsIn } from '../../unicode';
import type { Code } from './code';
import { type Call, callsIn, lentIn, takes, writtenIn } from './phrases';

export type Effect = 'none' | 'logs' | 'records' | 'finishes' | 'unknown';

/** How far calls are followed into their definitions. */
export const DEEPEST_CALL = 3;

// These match a name in snake case.
const QUERY = unicode(
  /^(?:(?:get|is|has|can|should|find|contains|as|to)(?:_\w+)?|(?:\w+_)?(?:empty|size|count|valid|enabled|cast)|len|length|at|min|max|data|c_str|into|clone|sizeof|nameof|ok|err|some|failed|succeeded|text|file|line)$/,
);
const HIDDEN_WORK = /(?:^|_)(?:next|or|and|mut|lock|error)(?:_|$)/;
const LOGGING = /(?:^|_)(?:log|note|warn|warning|puts|[ef]?print(?:f|ln)?)(?:_|$)/;
const COMMAND = /^(?:vk_)?cmd_|^gl_(?!delete)|^execute_(?:indirect|bundles?)$|_temporary_rt$/;
const WORK = /draw|(?:^|_)(?:dispatch|blit|launch)(?:_|$)|^render(?:_|$)/;
const STATE_OF_LIST =
  /(?:^|_)(?:set|bind|clear|copy|resolve|barriers?|transition|pass|rendering|write)(?:_|$)/;
const FINISHING = unicode(
  /(?:^|_)(?:close|finish|submit|commit|execute|flush(?!\w*barrier)|present|reset|release|recycle|return|dispose|destroy|delete|free|drop|cancel|discard|abort|shutdown|move|swap|exchange|replace|take|(?:unique|shared)_ptr)(?:_|$)|(?:^|encoder_|buffer_|list_)end$|end_(?:command|encod|record|frame)/,
);

export const snakeCase = (name: string): string =>
  name.replace(unicode(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g), '_').toLowerCase();

/** The definitions in the file that `text` may run, directly or through others. */
export function reachedFrom(code: Code, text: string): Code[] {
  const reached = new Map<string, Code[]>();
  let texts = [text];
  for (let depth = 0; depth < DEEPEST_CALL; depth++)
    texts = wordsIn(texts.join(' ')).flatMap((name) => {
      if (reached.has(name)) return [];
      reached.set(name, code.definitionsOf(name));
      return reached.get(name)!.map((each) => each.maskedBody);
    });
  return [...reached.values()].flat();
}

export const bodiesBehind = (code: Code, text: string): string[] =>
  reachedFrom(code, text).map((each) => each.maskedBody);

export function effectByName(call: Call, list: string[] = []): Effect {
  const name = snakeCase(call.name);
  if (COMMAND.test(name)) return 'records';
  if (FINISHING.test(name) || (name === 'clear' && call.args.length === 0)) return 'finishes';
  if (LOGGING.test(name) || call.receiver === 'console') return 'logs';
  if (QUERY.test(name)) return HIDDEN_WORK.test(name) ? 'unknown' : 'none';
  return WORK.test(name) || (STATE_OF_LIST.test(name) && takes(call, list)) ? 'records' : 'unknown';
}

/** @param list The variables that hold the command list. */
export function effectOf(code: Code, call: Call, list: string[] = []): Effect {
  const named = effectByName(call, list);
  const bodies = bodiesBehind(code, call.name);
  if (bodies.length === 0 || named === 'finishes') return named;
  const inner = bodies.flatMap(callsIn).map((each) => effectByName(each));
  if (named === 'records' || inner.includes('records')) return 'records';
  if (named === 'logs') return inner.includes('finishes') ? 'unknown' : named;
  return bodies.every(onlyReads) ? 'none' : 'unknown';
}

const onlyReads = (text: string): boolean =>
  writtenIn(text).length === 0 && callsIn(text).every((call) => effectByName(call) === 'none');

/** Whether evaluating `text` once more, or once less, makes no difference. */
export function isInert(code: Code, text: string): boolean {
  const macros = reachedFrom(code, text).filter(({ routine }) => routine.kind === 'macro');
  const isPlain = !/\+\+|--|<<(?!\s*\d)|[^=!<>]=(?![=>])/.test(text) && writtenIn(text).length === 0;
  return (
    isPlain &&
    macros.every((macro) => onlyReads(macro.maskedBody)) &&
    callsIn(text).every(
      (call) =>
        effectOf(code, call) === 'none' &&
        (code.language === 'rust' || lentIn(`(${call.args.join()}`).length === 0),
    )
  );
}
