/**
 * What a check recognised and what it left out, so that users can tell clean code from code that was not understood.
 */

import { groupBy } from '../../collections';
import { callsApi, type Mark } from '../solve/marks';
import type { RoutineFacts } from '../solve/routine-facts';
import { familyOf, type Role } from '../markup/api';
import type { Routine } from '../index/zone-program';
import type { Report, Skipped } from './report';

/** A routine, and where it is defined. */
export interface Definition {
  name: string;
  file: string;
  line: number;
}

export interface Family {
  name: string;
  /** Calls that reach it, directly or through wrappers. One call may reach several families. */
  sites: number;
  /** The library's own calls among them. */
  calls: Use[];
}

export interface Use {
  name: string;
  sites: number;
}

export interface Wrapper extends Definition {
  kind: Routine['kind'];
  does: Exclude<Role, 'scope' | 'timestamp'>[];
  /** The titles of the APIs. */
  reaches: string[];
  /** What it calls to get there. */
  through: string[];
  sites: number;
  /** False where data or an unknown callee decides what it does, so that its calls are not paired. */
  isCertain: boolean;
  /** Its begin or end is a side effect: it does other work too, and so is not a wrapper. */
  isIncidental: boolean;
}

export interface Explanation {
  files: number;
  sites: number;
  suppressed: number;
  isWhole: boolean;
  configurations: string[];
  families: Family[];
  wrappers: Wrapper[];
  threadBoundaries: Use[];
  notChecked: (Definition & { reason: NonNullable<RoutineFacts['unchecked']> })[];
  unfollowed: Use[];
  skipped: Skipped[];
}

export function explain(report: Report): Explanation {
  const { files, sites, suppressed, isWhole, configurations, routines } = report;
  const marks = routines.flatMap((facts) => facts.sites);
  const countSites = siteCounter(routines);
  const usesIn = (all: Mark[], nameOf: (mark: Mark) => string[]): Use[] =>
    busiestFirst(grouped(all, nameOf).map(([name, group]) => ({ name, sites: countSites(group) })));
  const callers = new Map(grouped(marks, ({ through }) => through.map(({ routine }) => routine)));

  return {
    files,
    sites,
    suppressed,
    isWhole,
    configurations,
    families: busiestFirst(
      grouped(marks, ({ apis }) => apis.map(familyOf)).map(([name, group]) => ({
        name,
        sites: countSites(group),
        calls: usesIn(group, (mark) => (callsApi(mark) ? [mark.callee] : [])),
      })),
    ),
    wrappers: busiestFirst(
      routines
        .filter(({ summary }) => summary.effects.length > 0)
        .map((facts) => wrapperOf(facts, report, countSites(callers.get(facts.routine) ?? []))),
    ),
    threadBoundaries: threadBoundariesOf(routines),
    notChecked: routines.flatMap(({ routine, unchecked }) =>
      unchecked ? [{ ...definitionOf(routine, report), reason: unchecked }] : [],
    ),
    unfollowed: report.unfollowed.map(({ name, calls }) => ({ name, sites: calls })),
    skipped: report.skipped.toSorted((a, b) => a.path.localeCompare(b.path)),
  };
}

function threadBoundariesOf(routines: RoutineFacts[]): Use[] {
  const spawners = routines.flatMap(({ handOvers }) => [
    ...new Map(handOvers.map(({ span, spawner }) => [span.start, spawner])).values(),
  ]);
  return busiestFirst(
    grouped(spawners, (name) => [name]).map(([name, { length }]) => ({ name, sites: length })),
  );
}

/** One call gives several marks when it does several things, or stands in several build configurations. */
function siteCounter(routines: RoutineFacts[]): (marks: Mark[]) => number {
  const numbers = new Map(routines.map(({ routine }, index) => [routine, index]));
  return (marks) => new Set(marks.map(({ routine, span }) => [numbers.get(routine), span.start].join())).size;
}

function wrapperOf({ routine, summary: { effects } }: RoutineFacts, report: Report, sites: number): Wrapper {
  const isGuardType =
    routine.kind === 'constructor' &&
    report.routines.some(
      (other) =>
        other.routine.kind === 'destructor' &&
        other.routine.name === routine.name &&
        other.summary.effects.length > 0,
    );
  return {
    ...definitionOf(routine, report),
    kind: routine.kind,
    does: isGuardType ? ['guard'] : unique(effects.map(({ role }) => (role === 'scope' ? 'guard' : role))),
    reaches: unique(effects.flatMap(({ apis }) => apis.map(({ title }) => title))),
    through: unique(effects.flatMap(({ through }) => through.map(({ callee }) => callee))),
    sites,
    isCertain: effects.every(({ uncertainty }) => !uncertainty),
    isIncidental: effects.every(({ isSideEffect }) => isSideEffect),
  };
}

function definitionOf(routine: Routine, report: Report): Definition {
  const { kind, owner, name, text } = routine;
  const start = Math.max(text.indexOf(name), 0);
  const location = report.fileOf(routine).locate(routine, { start, end: start });
  const prefix = kind === 'destructor' ? '~' : kind === 'function' && owner ? `${owner}::` : '';
  return { name: prefix + name, file: location.file, line: location.start.line };
}

function grouped<Item, Key>(items: Item[], keysOf: (item: Item) => Key[]): [Key, Item[]][] {
  const groupOf = groupBy(items, keysOf);
  return unique(items.flatMap(keysOf)).map((key) => [key, groupOf(key)]);
}

const unique = <Item>(items: Item[]): Item[] => [...new Set(items)];

const busiestFirst = <Each extends Use>(uses: Each[]): Each[] =>
  uses.sort((a, b) => b.sites - a.sites || a.name.localeCompare(b.name));
