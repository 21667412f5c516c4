/**
 * Solves mutually recursive routines by iterating to a fixed point. The result depends only on their text, not on their
 * order.
 */

import { memoised } from '../../collections';
import type { Routine } from '../index/zone-program';
import type { Analysis } from './analyses';
import { type Effect, isMeantAsWrapper, NEUTRAL, type Summary } from './effects';
import { byContent, type Library } from './library';
import { chainOf, type Event, type Mark } from './marks';
import type { RoutineFacts } from './routine-facts';

/** Contradictory summaries never converge. The others need two or three rounds. */
const MAX_ROUNDS = 12;

type Analyse = (routine: Routine, assumed: Library['summaryOf']) => Analysis;

/** Starts from the assumption that none of `members` has an effect. */
export function solveTogether(members: Routine[], analyse: Analyse): Map<Routine, Analysis> {
  const summaries = new Map<Routine, Summary>();
  const analyseOne = (member: Routine): Analysis =>
    analyse(member, (callee) =>
      callee === member ? undefined : seenBy(member, summaries.get(callee) ?? NEUTRAL),
    );
  const solved = new Map(members.map((member) => [member, analyseOne(member)]));
  if (members.length === 1) return solved;

  const order = [...solved.values()].map(({ facts }) => facts).sort(likeliestWrapperFirst);
  for (let round = 0, isSettled = false; !isSettled && round < MAX_ROUNDS; round++) {
    isSettled = true;
    for (const { routine } of order) {
      const analysis = analyseOne(routine);
      solved.set(routine, analysis);
      const [before, after] = [summaries.get(routine) ?? NEUTRAL, analysis.facts.summary];
      if (before === after || shapeOf(before) === shapeOf(after)) continue;
      summaries.set(routine, after);
      isSettled = false;
    }
  }
  if (summaries.size > 0) linkToFinalMarks(solved);
  return solved;
}

/**
 * If one routine begins and another ends, either may be the wrapper that balances the other, and both are fixed
 * points. The one that is solved first becomes the wrapper.
 */
function likeliestWrapperFirst(a: RoutineFacts, b: RoutineFacts): number {
  const isMeant = ({ summary }: RoutineFacts): number => Number(isMeantAsWrapper(summary));
  return a.returns.length - b.returns.length || isMeant(b) - isMeant(a) || byContent(a.routine, b.routine);
}

/** The results of `seenBy` keep their identity, since `Analyses` compares summaries by reference. */
const views = new WeakMap<Summary, WeakMap<Routine, Summary | undefined>>();

/**
 * A callee's summary without the effects that come from `caller` itself, so that recursion does not count them again in
 * each round.
 */
function seenBy(caller: Routine, summary: Summary): Summary | undefined {
  if (summary === NEUTRAL) return NEUTRAL;
  const byCaller = memoised(views, summary, () => new WeakMap<Routine, Summary | undefined>());
  return memoised(byCaller, caller, () => {
    const effects = summary.effects.flatMap((effect) => {
      const through = effect.through.filter((mark) => !passesThrough(caller, mark));
      return through.length > 0 ? [{ ...effect, through }] : [];
    });
    const isOwn = (event?: Event): boolean => !!event && (event.routine === caller || isOwn(event.through));
    const rest = { ...summary, effects, events: summary.events.filter(({ through }) => !isOwn(through)) };
    return shapeOf(rest) === shapeOf(NEUTRAL) ? undefined : rest;
  });
}

const passesThrough = (routine: Routine, mark: Mark): boolean =>
  chainOf(mark).some((each) => each.routine === routine);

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

/** Points each call at the marks of its callee's final analysis, in place of those from an earlier round. */
function linkToFinalMarks(solved: Map<Routine, Analysis>): void {
  for (const [routine, { facts }] of solved) {
    const final = (inner: Mark): Mark =>
      solved
        .get(inner.routine)
        ?.facts.summary.effects.flatMap(({ through }) => through)
        .find(
          (mark) =>
            mark.span.start === inner.span.start && mark.role === inner.role && !passesThrough(routine, mark),
        ) ?? inner;
    for (const site of facts.sites) site.through = site.through.map(final);
  }
}
