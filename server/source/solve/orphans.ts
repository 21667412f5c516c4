/** Judges the begins and ends that routines leave to their callers, now that all routines are known. */

import { familyOf } from '../markup/api';
import { soundsLike } from '../markup/names';
import type { Routine } from '../index/zone-program';
import { areOpposite, Counterparts, type HomeOf } from './counterparts';
import { RETURNED } from './effects';
import { groupBy } from './group-by';
import { type Mark, shareFamily } from './marks';
import type { RoutineFacts } from './routine-facts';
import { endsOnlyIfOpen, isWrapped, passesOnName } from './summary';

export interface Balance {
  /** Begins and ends that nothing balances. Each is given where it arises, and not in every caller above. */
  orphans: Mark[];
  /** The marks of the same class or file that balance one which its function leaves to its callers. */
  counterpartsOf(mark: Mark): Mark[];
}

/** A begin or an end that its function does not balance. */
interface Leftover {
  mark: Mark;
  facts: RoutineFacts;
  /** Its function exists to begin or to end a zone. */
  isWrapper: boolean;
  isCalled: boolean;
  /** Its function's summary has it, so that callers are checked with it. */
  reachesCallers: boolean;
}

export function balance(all: RoutineFacts[], pathOf: (routine: Routine) => string): Balance {
  const homeOf: HomeOf = ({ routine }) => routine.owner ?? pathOf(routine);
  const counterparts = new Counterparts(homeOf);
  for (const facts of all) joinCalls(facts, counterparts);
  const leftovers = leftoversIn(all);
  joinWrappers(leftovers, counterparts, homeOf);

  const byMark = new Map(leftovers.map((each) => [each.mark, each]));
  const needsNone = selfBalancing(all);
  const isBalanced = (mark: Mark): boolean =>
    counterparts.isPaired(mark) ||
    needsNone(mark) ||
    (counterparts.has(mark) && !isOneTooMany(byMark.get(mark), counterparts.of(mark), byMark));
  const hasCallableCounterpart = (mark: Mark): boolean =>
    isBalanced(mark) && counterparts.of(mark).some((other) => byMark.get(other)?.reachesCallers ?? true);
  // What a callee leaves by accident is its callers' duty only if one of them is seen to do it.
  const arisesHere = (mark: Mark): boolean =>
    mark.through.every((inner) => {
      if (inner.routine === mark.routine) return isBalanced(inner) || arisesHere(inner);
      if (counterparts.isPaired(inner) || mark.thread) return isBalanced(inner);
      return !mark.incidental && hasCallableCounterpart(inner);
    });
  const isSuspect = ({ mark }: Leftover): boolean => !mark.doubt && !isBalanced(mark) && arisesHere(mark);

  // Once a function has a counterpart, its calls need theirs.
  const isFree = ({ mark }: Leftover): boolean => !counterparts.has(mark);
  const freeAndSuspect = (): Leftover[] => leftovers.filter((each) => isFree(each) && isSuspect(each));
  for (let suspects = freeAndSuspect(); suspects.length > 0; suspects = freeAndSuspect()) {
    const pairs = nearestFirst(suspects, leftovers.filter(isFree), pathOf);
    if (pairs.length === 0) break;
    for (const [first, second] of pairs) counterparts.join(first.mark, second.mark);
  }

  // Whoever uses such a function may well call the API itself for the other end. A class would have both.
  const used = groupBy(
    all.flatMap(({ sites }) => sites),
    ({ role, apis }) => apis.map((api) => role + familyOf(api)),
  );
  const isOnOffer = (each: Leftover): boolean => {
    const { routine, role, apis, through } = each.mark;
    const isMethod = routine.owner !== undefined && routine.kind !== 'destructor';
    const takesAnyZone = role === 'end' || routine.variadic || each.facts.isBare || passesOnName(each.mark);
    const other = role === 'begin' ? 'end' : 'begin';
    return (
      each.isWrapper &&
      takesAnyZone &&
      !each.isCalled &&
      !isMethod &&
      through.length === 0 &&
      rankOf(each) === 1 &&
      apis.some((api) => used(other + familyOf(api)).length > 0)
    );
  };
  const suspects = leftovers.filter(
    (each) =>
      isSuspect(each) &&
      !isOnOffer(each) &&
      !each.facts.unchecked &&
      (each.mark.role === 'begin' || !each.mark.handle),
  );
  const suspectsIn = groupBy(suspects, ({ facts }) => [facts]);
  const isRepetition = (each: Leftover): boolean => {
    const beside = suspectsIn(each.facts);
    return beside.slice(0, beside.indexOf(each)).some((earlier) => areAlternatives(earlier, each));
  };
  return {
    orphans: suspects.filter((each) => !isRepetition(each)).map(({ mark }) => mark),
    counterpartsOf: (mark) => counterparts.of(mark).filter((other) => homeOf(other) === homeOf(mark)),
  };
}

/** Joins the calls that a function pairs, and those that it may pair, as where data decides. */
function joinCalls({ verdicts, sites, halves }: RoutineFacts, counterparts: Counterparts): void {
  const pairs = verdicts.flatMap((verdict) => verdict.pairs);
  for (const { begin, end } of pairs) counterparts.joinCallees(begin, end, true);
  const settled = new Set([...halves, ...pairs.flatMap(({ begin, end }) => [begin, end])]);
  for (const mark of sites.filter((each) => !settled.has(each))) {
    const other = sites.find((each) => areOpposite(mark, each) && (!mark.doubt || !settled.has(each)));
    if (other && mark.doubt) counterparts.join(mark, other);
    else if (other) counterparts.joinCallees(mark, other, false);
  }
}

const hasZones = ({ verdicts }: RoutineFacts): boolean => verdicts.some(({ pairs }) => pairs.length > 0);

function leftoversIn(all: RoutineFacts[]): Leftover[] {
  const called = new Set(all.flatMap(({ sites }) => sites.flatMap(({ through }) => through)));
  return all.flatMap((facts) =>
    [...facts.halves, ...facts.doubtful].map((mark) => {
      const { routine, role, thread, through } = mark;
      const { effects, exits } = facts.summary;
      const reachesCallers = [...effects, ...exits.flatMap((exit) => exit.effects)].some((effect) =>
        effect.through.includes(mark),
      );
      const isCalled = called.has(mark) || !reachesCallers;
      // A callback may be one of two hooks, which other code calls in turn.
      const isCallback = !thread && through[0]?.routine === routine;
      // Where nobody calls a function, only its name tells `FrameStart` from a `drawSky` that forgets its end.
      const isNamedSo = !isCalled && !hasZones(facts) && soundsLike(role, routine.name);
      const isWrapper = isCallback || isNamedSo || (isWrapped(mark, facts) && !mark.incidental);
      return { mark, facts, isWrapper, isCalled, reachesCallers };
    }),
  );
}

/** Joins the wrappers of one class or file, and a factory with the methods of what it returns. */
function joinWrappers(leftovers: Leftover[], counterparts: Counterparts, homeOf: HomeOf): void {
  const atHome = groupBy(leftovers, ({ mark }) => [homeOf(mark)]);
  for (const { mark, isWrapper } of leftovers) {
    const { returnType } = mark.routine;
    const opposites = (home: string): Leftover[] =>
      atHome(home).filter((other) => areOpposite(mark, other.mark));
    if (mark.role === 'begin' && returnType)
      for (const other of opposites(returnType)) counterparts.join(mark, other.mark);
    if (!isWrapper) continue;
    for (const other of opposites(homeOf(mark)).filter((each) => takeOneTarget(mark, each.mark)))
      if (other.isWrapper) counterparts.join(mark, other.mark);
      else if (counterparts.isPaired(other.mark)) counterparts.add(mark, other.mark);
  }
}

/** A function that ends a queue's zone is no counterpart of one that begins a list's. */
function takeOneTarget(first: Mark, second: Mark): boolean {
  const [begin, end] = first.role === 'begin' ? [first, second] : [second, first];
  const types = begin.routine.parameters.map(({ type }) => type);
  const wanted = end.routine.parameters[0]?.type;
  return end.routine.owner !== undefined || !wanted || types.includes(undefined) || types.includes(wanted);
}

/** Pairs up what is left. A mark that has a counterpart nearby is none for a mark further away. */
function nearestFirst(
  suspects: Leftover[],
  free: Leftover[],
  pathOf: (routine: Routine) => string,
): [Leftover, Leftover][] {
  const isSuspect = new Set(suspects);
  const nearness = ({ routine: ours }: Mark, { routine: theirs }: Mark): number => {
    const [first, second] = [pathOf(ours).split(/[\\/]/), pathOf(theirs).split(/[\\/]/)];
    const parting = first.findIndex((part, index) => part !== second[index]);
    return 2 * (parting < 0 ? first.length : parting) + Number(ours.owner === theirs.owner);
  };
  const candidates = suspects.flatMap((suspect) =>
    free
      .filter((other) => areOpposite(suspect.mark, other.mark))
      .filter(({ mark }) => !mark.handle === !suspect.mark.handle || mark.routine === suspect.mark.routine)
      .filter((other) => (isSuspect.has(other) ? mayGoTogether(suspect, other) : mayExcuse(other, suspect)))
      .map((other) => ({
        pair: [suspect, other] as [Leftover, Leftover],
        near: nearness(suspect.mark, other.mark),
      })),
  );
  const best = new Map<Leftover, number>();
  return candidates
    .sort((a, b) => b.near - a.near)
    .filter(({ pair, near }) => {
      if (pair.some((each) => (best.get(each) ?? near) > near)) return false;
      for (const each of pair) best.set(each, near);
      return true;
    })
    .map(({ pair }) => pair);
}

const haveOneOwner = ({ mark: { routine } }: Leftover, { mark: { routine: other } }: Leftover): boolean =>
  routine === other || (routine.owner !== undefined && routine.owner === other.owner);

/** Two functions that each do other work may be two faults, unless members or callers out of sight can join them. */
function mayGoTogether(first: Leftover, second: Leftover): boolean {
  const mayBeJoined = ({ isCalled, facts }: Leftover): boolean => isCalled && !hasZones(facts);
  return (
    haveOneOwner(first, second) || first.isWrapper || second.isWrapper || [first, second].every(mayBeJoined)
  );
}

/** Whether a mark that is itself beyond blame, as it is uncertain or only passed on, may balance `suspect`. */
function mayExcuse(other: Leftover, suspect: Leftover): boolean {
  const { routine, doubt, through } = other.mark;
  if (!other.reachesCallers && suspect.mark.routine.text.includes(`${routine.name}(`)) return true;
  const isOwn = through.every((inner) => inner.routine === routine);
  return doubt && !isOwn
    ? haveOneOwner(other, suspect) && suspect.isWrapper
    : isOwn && mayGoTogether(other, suspect);
}

/** How many marks of its kind its function has left when it leaves this one, on the path with the fewest. */
function rankOf({ mark, facts }: Leftover): number {
  const ranks = facts.verdicts
    .flatMap(({ outcomes }) => outcomes)
    .map(({ marks }) =>
      marks.filter(({ role, target }) => role === mark.role && target?.text === mark.target?.text),
    )
    .map((marks) => marks.indexOf(mark) + 1);
  return Math.min(...ranks.filter((rank) => rank > 0));
}

/** Whether a function ends more zones than its counterparts begin, or the reverse. */
function isOneTooMany(own: Leftover | undefined, others: Mark[], byMark: Map<Mark, Leftover>): boolean {
  if (!own || own.mark.doubt || rankOf(own) === 1) return false;
  return others.every(
    (other) => !other.doubt && byMark.has(other) && rankOf(byMark.get(other)!) < rankOf(own),
  );
}

/** Finds the marks that need no counterpart: a guard or token lives on, or an end knows whether a zone is open. */
function selfBalancing(all: RoutineFacts[]): (mark: Mark) => boolean {
  const beginners = groupBy(
    all.filter(({ halves, doubtful }) => [...halves, ...doubtful].some(({ role }) => role === 'begin')),
    ({ routine }) => [routine.owner],
  );
  const testsFlag = (end: Mark, { routine, returns, locals }: RoutineFacts): boolean => {
    const flags = beginners(routine.owner)
      .filter(({ sites }) => sites.some((site) => areOpposite(site, end)))
      .flatMap(({ written }) => written.filter((flag) => !locals.has(flag)));
    return endsOnlyIfOpen(end, returns, flags);
  };
  const flagged = new Set(
    all.flatMap((facts) => facts.halves.filter((mark) => mark.role === 'end' && testsFlag(mark, facts))),
  );
  const isFlagged = (mark: Mark): boolean => flagged.has(mark) || mark.through.some(isFlagged);
  return (mark) => mark.guard === true || mark.kept === true || mark.handle === RETURNED || isFlagged(mark);
}

/** Marks that are left over on different paths of one routine are one fault, as in a relay with no last end. */
function areAlternatives({ mark: first, facts }: Leftover, { mark: second }: Leftover): boolean {
  const areLeftTogether = facts.verdicts.some(({ outcomes }) =>
    outcomes.some(({ marks }) => marks.includes(first) && marks.includes(second)),
  );
  return first.role === second.role && shareFamily(first, second) && !areLeftTogether;
}
