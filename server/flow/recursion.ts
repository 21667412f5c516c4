/** Solves routines that call one another, to a fixed point that their text alone decides. */

import type { Routine } from '../source/zone-program';
import { type Effect, NEUTRAL, type Summary } from './effects';
import { byContent, type Library } from './library';
import type { Event, Mark } from './marks';
import type { RoutineFacts } from './routine-facts';

/** Summaries that contradict one another never settle. Those that do need two or three rounds. */
const SPARE_ROUNDS = 8;

type Analyse = (routine: Routine, assumed: Library['summaryOf']) => RoutineFacts;

/** The last analysis of each member is its solution. */
export function solveTogether(members: Routine[], analyse: Analyse): void {
  const callers = new Map(members.map((member) => [member, new Set<Routine>()]));
  const summaries = new Map<Routine, Summary>();
  const analyseOne = (member: Routine): RoutineFacts =>
    analyse(member, (callee) => {
      if (callee === member) return undefined;
      callers.get(callee)?.add(member);
      const summary = summaries.get(callee);
      return summary && without(member, summary);
    });

  const order = members
    .map(analyseOne)
    .sort(likeliestWrapperFirst)
    .map(({ routine }) => routine);
  const due = new Set(order);
  for (let round = 0; due.size > 0 && round < members.length + SPARE_ROUNDS; round++)
    for (const member of order) {
      if (!due.delete(member)) continue;
      const before = summaries.get(member);
      const { summary } = analyseOne(member);
      summaries.set(member, summary);
      if (before && shapeOf(before) === shapeOf(summary)) noteRevision(before, summary);
      else for (const caller of callers.get(member)!) due.add(caller);
    }
}

/**
 * If one routine begins and another ends, either may be the wrapper that balances the other, and both are fixed
 * points. The one that is solved first becomes the wrapper.
 */
function likeliestWrapperFirst(a: RoutineFacts, b: RoutineFacts): number {
  const isMeant = ({ summary }: RoutineFacts): number =>
    Number(summary.effects.some(({ incidental }) => !incidental));
  return isMeant(b) - isMeant(a) || a.returns.length - b.returns.length || byContent(a.routine, b.routine);
}

/** What a routine leaves undone is counted once, and not again each time that the recursion comes round to it. */
function without(caller: Routine, summary: Summary): Summary {
  const effects = summary.effects.flatMap((effect) => {
    const through = effect.through.filter((mark) => !passesThrough(caller, mark));
    return through.length > 0 ? [{ ...effect, through }] : [];
  });
  const isOwn = (event?: Event): boolean => !!event && (event.routine === caller || isOwn(event.through));
  const events = summary.events.filter(({ through }) => !isOwn(through));
  const rest = { ...summary, effects, events };
  return shapeOf(rest) === shapeOf(NEUTRAL) ? NEUTRAL : rest;
}

function passesThrough(routine: Routine, mark: Mark): boolean {
  const reached = new Set([mark]);
  for (const each of reached) {
    if (each.routine === routine) return true;
    for (const inner of each.through) reached.add(inner);
  }
  return false;
}

/** Equal for two summaries of one routine that mean the same to its callers. */
function shapeOf({ effects, events, exits, goesOn, spawns }: Summary): string {
  const ofEffect = ({ apis, name, through, ...rest }: Effect): unknown => [
    rest,
    apis.map(({ title }) => title),
    typeof name === 'object' ? name.text : name,
    through.map(({ span }) => span.start),
  ];
  return JSON.stringify([
    effects.map(ofEffect),
    events.map(({ event, api, target, through }) => [event, api?.title, target, through?.span.start]),
    exits.map(({ how, label, effects: before }) => [how, label, before.map(ofEffect)]),
    goesOn,
    spawns !== undefined,
  ]);
}

/** The callers are not analysed again, so they still hold the earlier marks. */
function noteRevision(before: Summary, after: Summary): void {
  const revised = after.effects.flatMap(({ through }) => through);
  before.effects.flatMap(({ through }) => through).forEach((mark, at) => (mark.revisedAs = revised[at]));
}
