/** The names that a routine's facts make worth looking for, and how far each is followed. */

import { goesOnlyThroughHalves } from '../flow/events';
import type { RoutineFacts } from '../flow/routine-facts';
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
  /** It is also the name of much else, and counts only where it looks like a call. */
  isCommon?: boolean;
}

export function leadsFrom(facts: RoutineFacts): Lead[] {
  const { sites, events, possibleSpawners } = facts;
  const apis = new Set([...sites.flatMap((site) => site.apis), ...events.flatMap(({ api }) => api ?? [])]);
  const watched = [...apis].flatMap(({ watches }) => watches ?? []);
  return [
    ...leadsToCallers(facts),
    ...possibleSpawners.map((name) => ({ name, reach: Reach.None })),
    ...watched.map((name) => ({ name, reach: Reach.All })),
  ];
}

function leadsToCallers({ routine: { kind, name }, summary: { effects, events } }: RoutineFacts): Lead[] {
  const passedOn = events.filter(({ event }) => event !== 'suspend');
  if (effects.length + passedOn.length === 0) return [];
  const reach = effects.length === 0 && passedOn.every(goesOnlyThroughHalves) ? Reach.Halves : Reach.All;
  // Every container has a `begin`, and every range a `start`.
  return [{ name, reach, isCommon: kind === 'function' && wordsOf(name).length < 2 }];
}
