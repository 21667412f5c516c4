import { frontEndFor } from '../source/index/front-ends';
import type { Routine } from '../source/index/zone-program';
import { Lines } from '../source/index/lines';
import { formOf, isNamedByFunction, MARKER_FORMS } from './marker-forms';

/** A call of a marker, or of a macro that may turn out to wrap one. */
export interface MarkerCall {
  callee: string;
  args: string[];
  line: number;
  /** The function around it, with its class, where the zone could be named after that. */
  function?: string;
  /** The macro whose definition it stands in. */
  macro?: { name: string; parameters: string[] };
}

/** Macros with these words are noted too, so that one reading of each file finds the uses of wrappers. */
const WRAPPER = String.raw`(?=[A-Z])\w{0,40}?(?:ZONE|Zone|SCOPE|PROF|TRAC[EY]|EVENT|MARK|PERF|TIME|STAT\b)\w*`;
const CALLEE = new RegExp(
  String.raw`\b(?:${MARKER_FORMS.map(({ names }) => names).join('|')}|${WRAPPER})(?=\s*[(;\]]|[ \t]*\\?$)`,
  'gm',
);
const DEFINE = /^[ \t]*#[ \t]*define[ \t]+(\w+)(?:\(([^)\n]*)\))?(?:.*\\\r?\n)*.*/dgm;
const IN_ATTRIBUTE = /#\[[\w:]*$/;
const MAX_ATTRIBUTE_PATH = 40;
const MAX_CALL_LENGTH = 2000;

export async function findMarkerCalls(path: string, source: string): Promise<MarkerCall[]> {
  const frontEnd = frontEndFor(path);
  if (!frontEnd || source.search(CALLEE) < 0) return [];
  // Both keep the offsets of `source`: `text` has no comments, and `code` no strings either.
  const text = frontEnd.lexicon.replace(source, (token, isComment) => (isComment ? blank(token) : token));
  const code = frontEnd.lexicon.replace(source, blank);
  const defineAt = definesOf(code);
  const lines = new Lines(source);
  let routines: Routine[] | undefined;

  const calls: MarkerCall[] = [];
  for (const { 0: callee, index } of code.matchAll(CALLEE)) {
    const define = defineAt(index);
    if (define?.indices?.[1]?.[0] === index) continue;
    const args = argumentsAt(index + callee.length, code, text);
    const form = formOf(callee);
    const call: MarkerCall = { callee, args, line: lines.positionAt(index).line };
    if (define) {
      call.macro = { name: define[1]!, parameters: define[2]?.split(',').map((name) => name.trim()) ?? [] };
    } else if (IN_ATTRIBUTE.test(code.slice(Math.max(index - MAX_ATTRIBUTE_PATH, 0), index))) {
      call.function = /\bfn\s+(\w+)/.exec(code.slice(index, index + MAX_CALL_LENGTH))?.[1];
    } else if (form ? isNamedByFunction(form, args) : args.length === 0) {
      routines ??= (await frontEnd.load()).outline(source, path).routines;
      call.function = functionAround(index, routines);
    }
    calls.push(call);
  }
  return calls;
}

const blank = (token: string): string => token.replace(/[^\r\n]/g, ' ');

/** Gives the `#define` around each of a rising series of offsets: a generated header has too many to search. */
function definesOf(code: string): (offset: number) => RegExpExecArray | undefined {
  const ahead = [...code.matchAll(DEFINE)].reverse();
  const endOf = (define: RegExpExecArray): number => define.index + define[0].length;
  return (offset) => {
    while (ahead.length > 0 && endOf(ahead.at(-1)!) <= offset) ahead.pop();
    const next = ahead.at(-1);
    return next && next.index <= offset ? next : undefined;
  };
}

function argumentsAt(offset: number, code: string, text: string): string[] {
  const call = code.slice(offset, offset + MAX_CALL_LENGTH);
  if (!/^\s*\(/.test(call)) return [];
  const args: string[] = [];
  let depth = 0;
  let start = call.indexOf('(') + 1;
  for (const { 0: sign, index } of call.matchAll(/[()[\]{},]/g)) {
    if ('([{'.includes(sign)) depth++;
    else if (sign !== ',') depth--;
    if (depth === 0 || (depth === 1 && sign === ',')) {
      args.push(text.slice(offset + start, offset + index).trim());
      start = index + 1;
    }
    if (depth === 0) return args.length === 1 && args[0] === '' ? [] : args;
  }
  return [];
}

function functionAround(offset: number, routines: Routine[]): string | undefined {
  const routine = routines.findLast(({ origin, text }) => origin <= offset && offset < origin + text.length);
  if (!routine) return undefined;
  const name = routine.kind === 'destructor' ? `~${routine.name}` : routine.name;
  return routine.owner ? `${routine.owner}::${name}` : name;
}
