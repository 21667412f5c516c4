/** Decides which suspected markup to propose to the user, and the line of configuration for each proposal. */

import { groupBy, MultiMap } from '../../../collections';
import type { MarkupEntry, Proposal } from '../../../protocol/unfollowed';
import { isMacroByDefault } from '../configuration/configured-dialect';
import type { Settings } from '../configuration/schema';
import { saysGpu, saysZone } from '../../index/suspected-markup/evidence';
import type { Definition, SuspectedCall, SuspectedMarkup } from '../../index/suspected-markup/finder';

type Call = SuspectedCall & { file: string };

/** What is known of a project besides its suspected markup. */
export interface Knowledge {
  /** Whether the analysis gave a meaning to the call at this place, or to the wrapper around it. */
  isFollowed(file: string, offset: number): boolean;
  /** The configuration that governs a file, and where it is or would be saved. */
  configurationOf(file: string): { path: string; settings: Pick<Settings, 'markup' | 'notMarkup'> };
}

export function proposalsFor(files: ReadonlyMap<string, SuspectedMarkup>, knowledge: Knowledge): Proposal[] {
  const definitions = new MultiMap<string, Definition>();
  for (const file of files.values()) for (const each of file.definitions) definitions.add(each.name, each);
  const calls = [...files.keys()]
    .sort()
    .flatMap((file) => files.get(file)!.calls.map((call) => ({ ...call, file })));
  return groupsOf(calls, ({ file, name, end }) => [knowledge.configurationOf(file).path, name, end].join())
    .flatMap((namesakes) => onGpu(namesakes, definitions.get(namesakes[0]!.name)))
    .flatMap(({ prefix, calls }) => proposalFor(prefix, calls, knowledge) ?? [])
    .sort((a, b) => b.calls - a.calls || a.name.localeCompare(b.name));
}

/** A name that other things have too, such as `begin`, is proposed only with the objects that point to a GPU. */
function onGpu(namesakes: Call[], definitions: Definition[]): { prefix: string; calls: Call[] }[] {
  const { name } = namesakes[0]!;
  const qualifies = (calls: Call[], meant: Definition[]): boolean =>
    [...calls, ...meant].every(({ processor }) => processor !== 'cpu') &&
    (isMost(calls, isOnGpu) || isMost(meant, isOnGpu) || (definitions.length === 0 && isGraphicsPair(calls)));
  const isShared =
    !saysZone(name) ||
    (!definitions.every(isOnGpu) && namesakes.some(({ prefix, processor }) => prefix && !processor));
  if (saysGpu(name) || (!isShared && qualifies(namesakes, definitions)))
    return [{ prefix: '', calls: namesakes }];
  return groupsOf(namesakes, ({ prefix }) => prefix ?? '').flatMap((calls) => {
    const { prefix = '' } = calls[0]!;
    const meant = definitions.filter(({ owner }) => isNamedAfter(prefix, owner));
    return prefix && qualifies(calls, meant) ? [{ prefix, calls }] : [];
  });
}

const isOnGpu = ({ processor }: Call | Definition): boolean => processor === 'gpu';

/** A CPU profiler is used all over a program, and a graphics library's begin and end only in its graphics code. */
const isGraphicsPair = (calls: Call[]): boolean =>
  new Set(calls.map(({ file }) => file)).size > 1 &&
  calls.every(({ end, isInGraphicsCode }) => end !== undefined && isInGraphicsCode);

/** Types are not looked up, so an object has to be named after its class, as `m_profiler` is after `FrameProfiler`. */
function isNamedAfter(prefix: string, type = ''): boolean {
  const object = prefix.replace(/^[mgs]?_|^[mgsp](?=[A-Z])|[_.:]/g, '');
  return object !== '' && type.toLowerCase().endsWith(object.toLowerCase());
}

function proposalFor(prefix: string, calls: Call[], knowledge: Knowledge): Proposal | undefined {
  const unfollowed = calls.filter(({ file, offset }) => !knowledge.isFollowed(file, offset));
  const example = unfollowed.find(({ isUse }) => isUse);
  if (!example || unfollowed.length * 2 <= calls.length) return undefined;
  const { file, line, column, end, isMacro } = example;
  const name = prefix + example.name;
  const { path, settings } = knowledge.configurationOf(file);
  const answered = [
    ...(settings.notMarkup ?? []),
    ...settings.markup.map((each) => ('guard' in each ? each.guard : each.begin)),
  ];
  if (answered.includes(name) || answered.includes(example.name)) return undefined;

  const handle = calls.find((each) => each.handle !== undefined)?.handle;
  const entry: MarkupEntry = end === undefined ? { guard: name } : { begin: name, end: prefix + end };
  if ('begin' in entry && handle !== undefined) entry.handle = { begin: 'result', end: handle };
  if ('guard' in entry && isMacro !== isMacroByDefault(name)) entry.macro = isMacro;
  return { name, entry, calls: unfollowed.length, file, line, column, configuration: path };
}

const isMost = <Item>(items: Item[], holds: (item: Item) => boolean): boolean =>
  items.filter(holds).length * 2 > items.length;

function groupsOf(calls: Call[], keyOf: (call: Call) => string): Call[][] {
  return [...new Set(calls.map(keyOf))].map(groupBy(calls, (call) => [keyOf(call)]));
}
