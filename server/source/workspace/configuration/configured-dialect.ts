/** Turns a project's own markup into rows of the catalogue. */

import {
  type Api,
  type CallForm,
  type Contract,
  NESTING,
  ONE_LIST,
  ONE_THREAD,
  type Shape,
} from '../../markup/api';
import type { Dialect } from '../../markup/dialect';
import type { Guard, Pair, Settings } from './schema';

/** The project's rows come first, so that they hold where the catalogue knows the same name. */
export function configuredDialect(dialect: Dialect, { markup, threads }: Settings): Dialect {
  const pairs = markup.filter((entry) => 'begin' in entry);
  const apis = markup.map((entry) => ('guard' in entry ? guardApi(entry) : pairApi(entry, pairs)));
  return {
    ...dialect,
    apis: [...apis, ...dialect.apis],
    threadBoundaries: [...threads.map(shapeOf), ...dialect.threadBoundaries],
  };
}

/** Of the characters that a name may have, only this one means something in a regular expression. */
const literally = (name: string): string => name.replaceAll('$', '\\$');

/** The name, and then what qualifies it. */
const partsOf = (written: string): string[] =>
  written
    .replace(/!$/, '')
    .split(/::|\.|->/)
    .reverse();

/** The words by which code that uses the project's own markup is found. */
export const configuredNames = ({ markup }: Settings): string[] =>
  markup
    .flatMap((entry) => ('guard' in entry ? [entry.guard] : [entry.begin, entry.end]))
    .map((each) => partsOf(each)[0]!);

function shapeOf(written: string): Shape {
  const [name = '', owner] = partsOf(written).map(literally);
  return { names: name, on: owner === undefined ? undefined : new RegExp(`(?:^|[.:])${owner}$`) };
}

function contractOf({ mayCross = [] }: Pair | Guard): Contract {
  const { crossList, outlivesRecording } = ONE_LIST;
  return {
    ...(mayCross.includes('threads') ? NESTING : ONE_THREAD),
    ...(mayCross.includes('targets') ? {} : { crossList, outlivesRecording }),
  };
}

export const isMacroByDefault = (guard: string): boolean => /\b[A-Z][A-Z\d_]*$|!$/.test(guard);

function guardApi(entry: Guard): Api {
  const { guard, name, target, macro = isMacroByDefault(guard) } = entry;
  const form: CallForm = { ...shapeOf(guard), role: macro ? 'scope' : 'guard', name, target };
  return { title: guard, contract: contractOf(entry), calls: [form] };
}

function pairApi(entry: Pair, all: Pair[]): Api {
  const formOf = (role: 'begin' | 'end'): CallForm => {
    const target = typeof entry.target === 'object' ? entry.target[role] : entry.target;
    const handle = entry.handle?.[role];
    return { ...shapeOf(entry[role]), role, handle, target: target === handle ? undefined : target };
  };
  return {
    title: titleOf(entry),
    family: titleOf(firstRelative(entry, all)),
    contract: contractOf(entry),
    calls: [{ ...formOf('begin'), name: entry.name }, formOf('end')],
  };
}

const titleOf = ({ begin, end }: Pair): string => `${begin} and ${end}`;

/** Pairs that share a begin or an end share a stack, also by way of a third. */
function firstRelative(entry: Pair, all: Pair[]): Pair {
  const relatives = new Set([entry]);
  for (const { begin, end } of relatives)
    for (const other of all) if (other.begin === begin || other.end === end) relatives.add(other);
  return all.find((other) => relatives.has(other))!;
}
