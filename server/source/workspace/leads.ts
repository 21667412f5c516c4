/** The names that a routine's facts make worth looking for, and how far each is followed. */

import { goesOnlyThroughHalves } from '../solve/events';
import type { RoutineFacts } from '../solve/routine-facts';
import { JOB_ENTRY } from '../markup/control';
import { wordsOf } from '../markup/names';

/** Which of the routines that use a name it can matter to. Each takes in those before it. */
export enum Reach {
  /** Only what it stands for has to be found. */
  None,
  /** Macros, and functions that sound like a begin or an end. */
  Halves,
  All,
}

export interface Lead {
  name: string;
  reach: Reach;
  /** It is followed only in this district. */
  district?: string;
  /** It is followed only in files that have this word too. */
  beside?: string;
  /** It is also the name of much else, and counts only where it looks like a call. */
  isCommon?: boolean;
}

export function leadsFrom(facts: RoutineFacts, district: string): Lead[] {
  const { sites, events, possibleSpawners } = facts;
  const apis = new Set([...sites.flatMap((site) => site.apis), ...events.flatMap(({ api }) => api ?? [])]);
  const watched = [...apis].flatMap(({ watches }) => watches ?? []);
  // A call may have been taken for a far wrapper's only because a namesake nearby has not been read.
  const callees = [
    ...sites.filter(({ through }) => through.length > 0),
    ...events.filter(({ through }) => through),
  ];
  return [
    ...leadsToCallers(facts, district),
    // Whoever schedules a job names only its type.
    ...(facts.routine.name === JOB_ENTRY && facts.summary.effects.length > 0 && facts.routine.owner
      ? [{ name: facts.routine.owner, reach: Reach.All }]
      : []),
    ...possibleSpawners.map((name) => ({ name, reach: Reach.None })),
    ...watched.map((name) => ({ name, reach: Reach.All, district })),
    ...callees.map(({ callee }) => ({ name: callee, reach: Reach.None, district })),
  ];
}

/** What is meant as a wrapper is followed everywhere, and what only happens to be one, nearby. */
function leadsToCallers({ routine, summary: { effects, events } }: RoutineFacts, district: string): Lead[] {
  const { kind, name, owner, namespaces } = routine;
  const passedOn = events.filter(({ event }) => event !== 'suspend');
  // Every container has a `begin`, and every range a `start`.
  const isCommon = kind === 'function' && wordsOf(name).length < 2;
  const everywhere: Lead = { name, reach: Reach.All, isCommon };
  const nearby = { ...everywhere, district };
  if (effects.length === 0) {
    if (passedOn.length === 0) return [];
    return [passedOn.every(goesOnlyThroughHalves) ? { ...nearby, reach: Reach.Halves } : nearby];
  }
  if (effects.every(({ doubt, incidental }) => doubt ?? incidental)) return [nearby];
  return isCommon ? [nearby, { ...everywhere, beside: owner ?? namespaces.at(-1) }] : [everywhere];
}
