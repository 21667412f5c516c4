import type { ZoneKind } from '../protocol/capture';
import { MultiMap } from '../multi-map';
import type { Report } from '../source/workspace/report';
import type { MarkerCall } from './marker-calls';
import { formOf, isNamedByFunction, type MarkerForm } from './marker-forms';

/** A line that makes a zone of this name. */
export interface Marker {
  name: string;
  kind: ZoneKind;
  path: string;
  line: number;
  /** `name` is that of the function around it, which each compiler spells in its own way. */
  isFunction?: boolean;
}

export type PlacedCall = MarkerCall & { path: string };

const STRINGS = /(?:(?:"(?:[^"\\]|\\.)*")\s*)+|'[^']*'|`[^`]*`/;

/** The named GPU zones that the server knows, through wrappers too. */
export function markersOfReport(report: Report): Marker[] {
  return report.routines
    .flatMap(({ sites }) => sites)
    .flatMap(({ role, name, through, routine, span }): Marker[] => {
      const literal = name?.literal;
      if (role !== 'begin' || !literal) return [];
      // A wrapper that spells the name out is the place, and not each of its callers.
      if (through.some((inner) => inner.name?.literal === literal)) return [];
      const { file, start } = report.fileOf(routine).locate(routine, span);
      return [{ name: unescaped(literal), kind: 'gpu', path: file, line: start.line }];
    });
}

export function markersOfCalls(calls: PlacedCall[]): Marker[] {
  const formsOf = withWrappers(calls.filter(({ macro }) => macro));
  const markers: Marker[] = [];
  const scopesById = new MultiMap<string, Marker>();
  const stats: { id: string; declarations: Marker[] }[] = [];
  for (const call of calls) {
    for (const form of formsOf(call.callee)) {
      const place = { kind: form.kind, path: call.path, line: call.line };
      const id = form.token === undefined || call.macro ? undefined : call.args[form.token];
      const names = [id, stringOf(call, form)].flatMap((name) => (name ? [{ name, ...place }] : []));
      if (form.declares) {
        if (id) stats.push({ id: `${form.kind} ${id}`, declarations: names });
        continue;
      }
      if (id) scopesById.add(`${form.kind} ${id}`, { name: id, ...place });
      markers.push(...names);
      if (names.length === 0 && isNamedByFunction(form, call.args) && call.function)
        markers.push({ name: call.function, isFunction: true, ...place });
    }
  }
  // A stat's display text leads to the scopes that use its id, or else to its declaration.
  const ofStats = stats.flatMap(({ id, declarations }) => {
    const scopes = scopesById.get(id);
    if (scopes.length === 0) return declarations;
    return declarations.flatMap(({ name }) => scopes.map((scope) => ({ ...scope, name })));
  });
  return [...markers, ...ofStats];
}

/** The forms of a callee: its own, or those that it has as a macro around markers. */
function withWrappers(inMacros: MarkerCall[]): (callee: string) => MarkerForm[] {
  const bodies = new MultiMap<string, MarkerCall>();
  for (const call of inMacros) bodies.add(call.macro!.name, call);
  const known = new Map<string, MarkerForm[]>();
  return function formsOf(callee: string): MarkerForm[] {
    const settled = known.get(callee);
    if (settled) return settled;
    // A macro may name itself.
    known.set(callee, []);
    const own = formOf(callee);
    const forms = own
      ? [own]
      : bodies.get(callee).flatMap((call) => formsOf(call.callee).map((form) => wrap(form, call)));
    const distinct = [...new Map(forms.map((form) => [JSON.stringify(form), form])).values()];
    known.set(callee, distinct);
    return distinct;
  };
}

/** What `form` becomes for the users of the macro in which `call` stands. */
function wrap(form: MarkerForm, call: MarkerCall): MarkerForm {
  const { name, parameters } = call.macro!;
  const parameterIn = (args: string[]): number | undefined =>
    args
      .flatMap((arg) => arg.replace('__VA_ARGS__', '...').match(/\w+|\.{3}/g) ?? [])
      .map((word) => parameters.indexOf(word))
      .find((position) => position >= 0);
  const hasOwnName = stringOf(call, form) !== undefined;
  const strings = form.string === undefined || hasOwnName ? [] : call.args.slice(form.string);
  const tokens = form.token === undefined ? [] : call.args.slice(form.token, form.token + 1);
  return {
    names: name,
    kind: form.kind,
    declares: form.declares,
    string: parameterIn(strings.filter((arg) => !arg.includes('#'))),
    token: parameterIn([...tokens, ...strings.filter((arg) => /^#\s*\w+$/.test(arg))]),
    byFunction: (isNamedByFunction(form, call.args) && !hasOwnName) || undefined,
  };
}

function stringOf({ args }: MarkerCall, { string }: MarkerForm): string | undefined {
  if (string === undefined) return undefined;
  const written = STRINGS.exec(args.slice(string).join(','))?.[0].trim();
  // Adjacent strings are one.
  return written && unescaped(written.slice(1, -1).replace(/(?<!\\)"\s*"/g, ''));
}

const unescaped = (literal: string): string => literal.replace(/\\(["'\\])/g, '$1');
