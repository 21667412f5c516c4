import { argumentsAt } from '../source/index/brackets';
import { frontEndFor } from '../source/index/front-ends';
import type { Routine } from '../source/index/zone-program';
import { Lines } from '../source/index/lines';
import type { MarkerForm } from '../source/markup/api';
import type { Dialect } from '../source/markup/dialect';
import { DIALECTS } from '../source/markup/dialects';
import { unicode } from '../source/unicode';

/** A call of a marker, or of a macro that may turn out to wrap one. */
export interface MarkerCall {
  callee: string;
  form?: MarkerForm;
  args: string[];
  /** The first string of each argument. */
  strings: (string | undefined)[];
  line: number;
  /** The function around it, with its class, where the zone could be named after that. */
  function?: string;
  /** The macro whose definition it stands in. */
  macro?: { name: string; parameters: string[] };
}

/** Macros with these words are noted too, so that one reading of each file finds the uses of wrappers. */
const WRAPPER = String.raw`(?![a-z\d]|_)\w{0,40}?(?:ZONE|Zone|SCOPE|PROF|TRAC[EY]|EVENT|MARK|PERF|TIME|STAT\b)\w*`;
const FUNCTION_MACRO = unicode(/\b__(?:func|FUNCTION|PRETTY_FUNCTION|FUNCSIG)__\b/);
const DEFINE = unicode(/^[ \t]*#[ \t]*define[ \t]+(\w+)(?:\(([^)\n]*)\))?(?:.*\\\r?\n)*.*/dgm);
const IN_ATTRIBUTE = unicode(/#\[[\w:]*$/);
const MAX_ATTRIBUTE_PATH = 40;
const MAX_CALL_LENGTH = 2000;

export const isNamedByFunction = (form: MarkerForm, args: string[]): boolean =>
  form.byFunction ?? args.some((arg) => FUNCTION_MACRO.test(arg));

/**
 * The marker calls of one language. The checker's report already names GPU zones, so of its calls only those that
 * take an id are added.
 */
function markersOf({ markers, apis }: Dialect): { forms: MarkerForm[]; callee: RegExp } {
  const withIds = apis
    .flatMap(({ calls }) => calls)
    .flatMap(({ names, id }) => (id === undefined ? [] : { names, id, name: id + 1, isGpu: true }));
  const forms = [...markers, ...withIds];
  const names = [...forms.map((form) => `(${form.names})`), WRAPPER].join('|');
  return { forms, callee: unicode(String.raw`\b(?:${names})(?=\s*[(;\]]|[ \t]*\\?$)`, 'gm') };
}

const MARKERS = new Map(Object.entries(DIALECTS).map(([language, each]) => [language, markersOf(each)]));

export async function findMarkerCalls(path: string, source: string): Promise<MarkerCall[]> {
  const frontEnd = frontEndFor(path);
  const markers = frontEnd && MARKERS.get(frontEnd.language);
  if (!markers || source.search(markers.callee) < 0) return [];
  const { lexicon } = frontEnd;
  const [text, code] = [lexicon.withoutComments(source), lexicon.mask(source)];
  const defineAt = definesOf(code);
  const lines = new Lines(source);
  let routines: Routine[] | undefined;

  const calls: MarkerCall[] = [];
  for (const match of code.matchAll(markers.callee)) {
    const { 0: callee, index } = match;
    const define = defineAt(index);
    if (define?.indices?.[1]?.[0] === index) continue;
    const args = argumentsAfter(index + callee.length, code, text);
    const form = markers.forms.find((_, position) => match[position + 1]);
    const strings = args.map((arg) => lexicon.stringsIn(arg)[0]);
    const call: MarkerCall = { callee, form, args, strings, line: lines.positionAt(index).line };
    if (define) {
      call.macro = { name: define[1]!, parameters: define[2]?.split(',').map((name) => name.trim()) ?? [] };
    } else if (IN_ATTRIBUTE.test(code.slice(Math.max(index - MAX_ATTRIBUTE_PATH, 0), index))) {
      call.function = unicode(/\bfn\s+(\w+)/).exec(code.slice(index, index + MAX_CALL_LENGTH))?.[1];
    } else if (form ? isNamedByFunction(form, args) : args.length === 0) {
      routines ??= (await frontEnd.load()).outline(source, path).routines;
      call.function = functionAround(index, routines);
    }
    calls.push(call);
  }
  return calls;
}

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

function argumentsAfter(offset: number, code: string, text: string): string[] {
  const [masked, written] = [code, text].map((each) => each.slice(offset, offset + MAX_CALL_LENGTH));
  return /^\s*\(/.test(masked!) ? argumentsAt(masked!, masked!.indexOf('('), written) : [];
}

function functionAround(offset: number, routines: Routine[]): string | undefined {
  const routine = routines.findLast(({ origin, text }) => origin <= offset && offset < origin + text.length);
  if (!routine) return undefined;
  const name = routine.kind === 'destructor' ? `~${routine.name}` : routine.name;
  return routine.owner ? `${routine.owner}::${name}` : name;
}
