/** Finds the call of an API function that is spelt as an argument, as in `GL_CHECKED(glPushDebugGroup, …)`. */

import type { Call, Routine } from '../index/zone-program';
import { isWord, unicode, wordsIn } from '../unicode';
import type { Library } from './library';

export function forwardedCall(call: Call, library: Library): Call | undefined {
  const name = call.args[0]?.text.replace(/^&/, '');
  if (call.receiver || !name || !isWord(name) || !library.catalogue.isMarkupName(name)) return undefined;
  const forwards =
    (call.qualifier === 'std' && call.name === 'invoke') ||
    library.routines(call.name).some(({ routine }) => callsFirstParameter(routine));
  return forwards ? { ...call, name, qualifier: undefined, args: call.args.slice(1) } : undefined;
}

/** The name may be pasted into that of a function pointer. A loader's macro passes other arguments than its own. */
function callsFirstParameter({ kind, text, parameters: [callee, ...rest] }: Routine): boolean {
  if (kind !== 'macro' || !callee || !isWord(callee.name)) return false;
  const calls = text.matchAll(unicode(String.raw`\b${callee.name}(?:\s*##\s*\w+)?\s*\(([^()]*)\)`, 'g'));
  const isOwn = (word: string): boolean => word === '__VA_ARGS__' || rest.some(({ name }) => name === word);
  return [...calls].some(([, args]) => wordsIn(args).every(isOwn));
}
