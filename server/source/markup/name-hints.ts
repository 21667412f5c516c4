/**
 * Everything that the analysis guesses from the names in the user's code. Each hint only breaks a tie that types or a
 * compiler would decide, and docs/markup.md lists them all under "Where names matter".
 */

import { unicode } from '../unicode';
import { VERBS, wordsOf } from './names';

type Role = keyof typeof VERBS;

const ROLE_WORDS = {
  begin: new Set([...VERBS.begin, 'pre', 'before']),
  end: new Set([...VERBS.end, 'post', 'after']),
};

/** Whether a function or a query is named for this role, as `FrameStart` is for a begin. */
export const soundsLike = (role: Role, name: string): boolean =>
  wordsOf(name).some((word) => ROLE_WORDS[role].has(word));

/** The same for `startQuery` and `endQuery`. */
export const withoutRole = (name: string): string =>
  wordsOf(name)
    .filter((word) => !ROLE_WORDS.begin.has(word) && !ROLE_WORDS.end.has(word))
    .join(' ');

/** Whether one function is named as the begin of another's zone, as `push_debug` is for `pop_debug`. */
export const soundsLikeBeginOf = (begin: string, end: string): boolean =>
  soundsLike('begin', begin) && withoutRole(begin) !== '' && withoutRole(begin) === withoutRole(end);

/** Whether two flags tell the first of several items, and the last. */
export const areFirstAndLast = (first: string, last: string): boolean =>
  /first|begin|start|open/i.test(first) && /last|end|finish|close/i.test(last);

/** Whether a call in a loop shows that it serves a thread, and does not just unwind zones. */
export const waitsForWork = (name: string): boolean => /wait|recv|receive/i.test(name);

/** Containers, streams, timers and command lists have such methods too, so that the name alone shows nothing. */
export const isCommonMethod = (name: string): boolean =>
  /^(?:begin|end|push|pop|start|stop|open|close|enter|leave|exit|finish|reset|clear|flush)$/i.test(name);

/** Prefixes, and words that all the classes of one back end may have. */
const EMPTY_WORD = /^(?:\p{Ll}|impl|base|vk|vulkan|gl|dx|mtl|metal|wgpu)$/u;

export const saysNothing = (name: string): boolean => wordsOf(name).every((word) => EMPTY_WORD.test(word));

/** Whether two names share a word, as `DeviceDx12` and `m_device` do. */
export function resemble(first: string, second: string): boolean {
  const words = wordsOf(second);
  return wordsOf(first).some((word) => !EMPTY_WORD.test(word) && words.includes(word));
}

const stateIn = (text: string): string =>
  wordsOf(text)
    .filter((word) => !/^(?:\p{Ll}|is|has|get)$/u.test(word))
    .join();

/** Whether two conditions likely agree: `IsEnabled()` is the getter of `m_enabled`, and `hasPush` comes with `hasPop`. */
export const mayBeSameState = (first: string, second: string): boolean =>
  first === second ||
  (first.endsWith('()') !== second.endsWith('()') && stateIn(first) === stateIn(second)) ||
  (soundsLikeBeginOf(first, second) && soundsLike('end', second)) ||
  (soundsLikeBeginOf(second, first) && soundsLike('end', first));

/** A function pointer of one word, such as `end`, cannot be told from the methods of that name. */
export const isDistinctivePointer = (name: string): boolean => wordsOf(name).length > 1;

/** Whether a parameter or field is likely to hold a zone's name. */
export const holdsName = (name: string): boolean =>
  /name|label|text|msg|message|title|tag|str|fmt|format|id$/i.test(name);

/** Whether an expression may fetch a command list that exists already. */
export const mayFetchList = (text: string): boolean =>
  /get|current|native|handle|cast|active|\.lock\(|[[?{]/i.test(text);

/** Whether an expression is a call that starts a new command list. */
export const makesList = (text = ''): boolean =>
  unicode(/(?:^|[.:])(?:begin|create|alloc|acquire)\w*\(/i).test(text);

/** Whether the last name in `text` is a command list's, as in `frame.commandBuffers[i]`. */
export const isNamedAsList = (text: string): boolean =>
  unicode(/(?:(?:cmd|command)_?(?:buf|buffer)?|list)s?\d*_?(?:\[[^\]]*\])?$/i).test(text);

/** Whether a call that follows the finish of a list may start its next recording. */
export const mayStartList = (name: string): boolean =>
  soundsLike('begin', name) || /reset|restart/i.test(name);

/**
 * Whether a call between two recordings is known to start and finish none: it is the API's own, checks a result, fills
 * in a struct, or submits the list that it is given. One that finds the list by itself may also replace it.
 */
export const leavesRecordingAlone = (name: string, isGivenList: boolean): boolean =>
  /^(?:if|for|sizeof|Get|unwrap|expect|ExecuteCommandLists|Signal|vk(?!Begin|End)[A-Z]\w*)$/.test(name) ||
  /check|assert|failed|info$|^get(?!.*(?:cmd|command|list))/i.test(name) ||
  (isGivenList && /submit|execute/i.test(name) && !mayStartList(name));

const HANDLE_WORD =
  /^(?:m|get|unwrap|native|raw|handle|impl|vk|d3d|dx|12|cmd|command|graphics|buf|buffer|list)$/;

/** Takes `cmd.GetHandle()`, `cmd.m_buffer` and `Unwrap(cmd)` for the command list `cmd` that wraps them. */
export function withoutHandle(text: string): string {
  const asMember = text.replace(unicode(/^(\w+)\(([\w.]+)\)$/), '$2.$1');
  const [, list = '', member = ''] = unicode(/^(.+)\.(\w+)(?:\(\))?$/).exec(asMember) ?? [];
  return isNamedAsList(list) && wordsOf(member).every((word) => HANDLE_WORD.test(word)) ? list : text;
}

/** What is taken from a pool is a list of its own, and no other name for the pool. */
export const isPool = (name: string): boolean => /pool$/i.test(name);

/** Whether a type, function or macro runs its lambda when the enclosing block ends. */
export const isScopeExit = (name: string): boolean =>
  unicode(
    /scope_?(?:exit|guard)|exit_?scope|^(?:\w+_)?defer$|^(?:make_?)?(?:finally|final_action|cleanup)$|^make_?guard$/i,
  ).test(name);

const EVERY_FRAME =
  /^(?:on)?(?:(?:begin|start|end|new|render|draw|record|run|do)frame|frame(?:begin|start|end)?|render|draw|tick|update|present)$/;

export const runsEveryFrame = (name: string): boolean => EVERY_FRAME.test(wordsOf(name).join(''));

const FEW =
  /^(?:frame|flight|queue|family|families|image|swapchain|buffer|cmd|list|pool|thread|worker|executor|device|gpu|adapter|context|ctx|stream|window|slot)s?$/;

/** Whether a loop's bound counts things that a renderer has only a few of. */
export const countsFew = (bound: string): boolean => wordsOf(bound).some((word) => FEW.test(word));

/** Whether code that could not be analysed may collect a profiler's queries. */
export const mayCollect = (text: string): boolean => /collect|resolve_queries|gpu_time/i.test(text);
