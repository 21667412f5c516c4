/**
 * Finds counterparts: first from how callers pair calls, then in the same class or file, then in ever more distant
 * folders.
 */

import { groupBy, memoised } from '../../collections';
import type { Routine } from '../index/zone-program';
import { resemble, soundsLikeBeginOf } from '../markup/name-hints';
import { isWord } from '../unicode';
import { reads } from './branch-facts';
import { areOpposite, type Counterparts } from './counterparts';
import type { UnpairedMark } from './unpaired';
import { calledClassOf, chainOf, enclosuresBefore, haveSameConditions, type Mark } from './marks';
import type { RoutineFacts } from './routine-facts';
import { typesReturnedBy } from './types';
import { subjectsIn } from './verdict';

export type PathOf = (routine: Routine) => string;

const folderOf = (path: string): string =>
  path.slice(0, Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);

/** A mark's class, or else its file. Classes of one name that define the same method are told apart by their folders. */
export function homeFinder(all: RoutineFacts[], pathOf: PathOf): (mark: Mark) => string {
  const routines = all.flatMap(({ routine, sites }) => (sites.length > 0 ? routine : []));
  const namesakes = groupBy(routines, ({ owner, name }) => [`${owner} ${name}`]);
  const isCopied = (routine: Routine): boolean =>
    namesakes(`${routine.owner} ${routine.name}`).some(
      (other) => folderOf(pathOf(other)) !== folderOf(pathOf(routine)),
    );
  const copied = new Set(routines.filter(isCopied).map(({ owner }) => owner));
  const homeOf = (routine: Routine): string =>
    routine.owner === undefined
      ? pathOf(routine)
      : (copied.has(routine.owner) ? folderOf(pathOf(routine)) : '') + routine.owner;
  const homes = new Map<Routine, string>();
  return ({ routine }) => memoised(homes, routine, () => homeOf(routine));
}

/** Joins the calls that a function pairs, and those that it may pair, as where data decides. */
export function joinCalls({ verdicts, sites }: RoutineFacts, counterparts: Counterparts): void {
  const pairs = verdicts.flatMap((verdict) => verdict.pairs);
  // What a callee leaves over displaces one end of a zone that is written here, unless another callee makes up for it.
  const displaces = (effect: Mark, written: Mark): boolean =>
    effect.isSideEffect === true &&
    !sites.some((site) => site.isSideEffect && areOpposite(site, effect)) &&
    pairs.some(
      (pair) =>
        pair[written.role] === written &&
        !pair[effect.role].isSideEffect &&
        haveSameConditions(pair.begin, pair.end),
    );
  for (const { begin, end } of pairs)
    if (!displaces(begin, end) && !displaces(end, begin)) counterparts.joinCallees(begin, end, true);
  // A lambda's own marks count too, and not only those that stand for it in its function.
  const unpaired = verdicts.flatMap(({ outcomes }) => outcomes.flatMap(({ marks }) => marks));
  const settled = new Set([...unpaired, ...pairs.flatMap(({ begin, end }) => [begin, end])]);
  for (const mark of sites.filter((each) => !settled.has(each))) {
    const others = sites.filter((each) => areOpposite(mark, each) && !unpaired.includes(each));
    const other = others.find((each) => !settled.has(each)) ?? others[0];
    if (other && mark.uncertainty) counterparts.add(mark, other);
    // An uncertain call must not hide a missing begin or end in its callee.
    if (other && !(mark.uncertainty && settled.has(other)) && areMeantAsPair(mark, other))
      counterparts.joinCallees(mark, other, false);
  }
}

/** Whether the begin can run before the end. */
const areInOrder = (first: Mark, second: Mark): boolean =>
  first.order < second.order === (first.role === 'begin') ||
  [first, second].every(({ within }) => within.length > 0);

/** Calls whose marks are side effects, or out of order, are a pair only if they are two methods of one class. */
const areMeantAsPair = (first: Mark, second: Mark): boolean =>
  (!first.isSideEffect && !second.isSideEffect && areInOrder(first, second)) ||
  (first.callee !== second.callee &&
    calledClassOf(first) !== undefined &&
    calledClassOf(first) === calledClassOf(second));

/** Joins the wrappers of one class or file, and a factory with the methods of what it returns. */
export function joinWrappers(unpairedMarks: UnpairedMark[], counterparts: Counterparts): void {
  const atHome = groupBy(unpairedMarks, ({ mark }) => [
    ...new Set([counterparts.homeOf(mark), mark.routine.owner]),
  ]);
  for (const wrapper of unpairedMarks) {
    const { mark, isWrapper } = wrapper;
    const opposites = (home: string): UnpairedMark[] =>
      atHome(home).filter((other) => areOpposite(mark, other.mark));
    for (const type of mark.role === 'begin' && !wrapper.hasZones ? typesReturnedBy(mark.routine) : [])
      for (const other of [type, ...backEndsOf(type, mark)].flatMap(opposites))
        counterparts.join(mark, other.mark);
    if (mark.routine.kind === 'constructor')
      for (const other of opposites(counterparts.homeOf(mark)))
        if (other.mark.routine.kind === 'destructor') counterparts.join(mark, other.mark);
    if (mark.role === 'begin')
      for (const other of opposites(counterparts.homeOf(mark)))
        if (
          isNamedAsPair(wrapper, other) ||
          markOneMember(wrapper, other) ||
          takesListBack(wrapper, other) ||
          forwardToOneLayer(mark, other.mark, counterparts)
        )
          counterparts.join(mark, other.mark);
    if (!isWrapper) continue;
    // One that nothing calls would be used as its overloads are.
    for (const { mark: other } of wrapper.isSurelyCalled ? [] : atHome(counterparts.homeOf(mark)))
      if (other.callee === mark.callee && other.through.length > 0 && counterparts.isPaired(other))
        for (const counterpart of counterparts.of(other)) counterparts.add(mark, counterpart);
    const isTaken = (one: Mark, other: Mark): boolean =>
      counterparts.isUnserved(one) && counterparts.isPaired(other);
    const others = opposites(counterparts.homeOf(mark)).filter(
      ({ mark: other }) => takeOneTarget(mark, other) && !isTaken(mark, other) && !isTaken(other, mark),
    );
    // An end with a condition that no begin wrapper has is meant for the function that shares it.
    const ownTests = (mark.role === 'end' ? testsOf(wrapper) : []).filter(
      (test) => !others.some((other) => other.isWrapper && testsOf(other).includes(test)),
    );
    const sharesTest = (other: UnpairedMark): boolean =>
      !other.mark.isSideEffect &&
      !other.mark.uncertainty &&
      testsOf(other).some((test) => ownTests.includes(test));
    for (const other of others)
      if (other.isWrapper || sharesTest(other)) counterparts.join(mark, other.mark);
      else if (counterparts.isPaired(other.mark)) counterparts.add(mark, other.mark);
  }
}

/** `BeginTile` and `EndTile` may draw too, and in zones of their own. With no callers, only their names pair them. */
const isNamedAsPair = (begin: UnpairedMark, end: UnpairedMark): boolean =>
  !begin.isSurelyCalled &&
  !end.isSurelyCalled &&
  soundsLikeBeginOf(begin.mark.routine.name, end.mark.routine.name);

/** One function hands out a list with an open zone, and another ends it. Neither has a caller to show that. */
const takesListBack = (begin: UnpairedMark, end: UnpairedMark): boolean =>
  begin.handsOnList && !begin.isCalled && !end.isCalled && !end.hasZones;

/** Two functions with no other zones each mark a list that one object keeps, such as `upload.commands`. */
const markOneMember = (begin: UnpairedMark, end: UnpairedMark): boolean =>
  !begin.mark.isSideEffect &&
  !begin.hasZones &&
  !end.hasZones &&
  begin.mark.target?.text.includes('.') === true &&
  begin.mark.target.text === end.mark.target?.text;

/** Two functions of one layer start and finish an object of the layer below, which keeps a zone open meanwhile. */
function forwardToOneLayer(begin: Mark, end: Mark, counterparts: Counterparts): boolean {
  const below = begin.through.map((inner) => counterparts.homeOf(inner));
  return (
    begin.isSideEffect === true &&
    !below.includes(counterparts.homeOf(begin)) &&
    end.through.some((inner) => inner.through.length > 0 && below.includes(counterparts.homeOf(inner)))
  );
}

/** The classes that begin the zone of `mark`, and may be what it returns as a `type`. */
const backEndsOf = (type: string, mark: Mark): string[] =>
  chainOf(mark).flatMap(({ routine: { owner } }) =>
    owner !== undefined && owner !== mark.routine.owner && resemble(owner, type) ? owner : [],
  );

const testsOf = ({ mark, facts }: UnpairedMark): string[] =>
  subjectsIn(enclosuresBefore(mark, facts.returns));

/** A function that ends a queue's zone is no counterpart of one that begins a list's. */
function takeOneTarget(first: Mark, second: Mark): boolean {
  const [begin, end] = first.role === 'begin' ? [first, second] : [second, first];
  const types = begin.routine.parameters.map(({ type }) => type);
  const wanted = end.routine.parameters[0]?.type;
  return end.routine.owner !== undefined || !wanted || types.includes(undefined) || types.includes(wanted);
}

/**
 * Pairs `suspects` with each other or with other marks that are `free` of counterparts. A mark that finds one nearby
 * is none for a mark further away.
 */
export function nearestFirst(suspects: UnpairedMark[], free: UnpairedMark[], pathOf: PathOf): [Mark, Mark][] {
  const isSuspect = new Set(suspects);
  const nearness = ({ routine: ours, handle }: Mark, { routine: theirs }: Mark): number => {
    if (handle !== undefined && ours === theirs) return Number.MAX_SAFE_INTEGER;
    const [first, second] = [pathOf(ours).split(/[\\/]/), pathOf(theirs).split(/[\\/]/)];
    const parting = first.findIndex((part, index) => part !== second[index]);
    return 2 * (parting < 0 ? first.length : parting) + Number(ours.owner === theirs.owner);
  };
  const placeOf = ({ mark }: UnpairedMark): string => folderOf(pathOf(mark.routine));
  const candidates = suspects.flatMap((suspect) =>
    free
      .filter(({ mark }) => areOpposite(suspect.mark, mark))
      .filter(({ mark }) => mayShareToken(suspect.mark, mark))
      // Sample programs in neighbouring folders each have their own `Sample::Render`, and must not balance one another.
      .filter((other) => !(other.hasZones || suspect.hasZones) || placeOf(other) === placeOf(suspect))
      .filter((other) => (isSuspect.has(other) ? mayGoTogether(suspect, other) : mayBalance(other, suspect)))
      .map(({ mark }) => ({
        pair: [suspect.mark, mark] as [Mark, Mark],
        near: nearness(suspect.mark, mark),
      })),
  );
  const best = new Map<Mark, number>();
  return candidates
    .sort((a, b) => b.near - a.near)
    .filter(({ pair, near }) => {
      if (pair.some((each) => (best.get(each) ?? near) > near)) return false;
      for (const each of pair) best.set(each, near);
      return true;
    })
    .map(({ pair }) => pair);
}

/** A token that never leaves its local variable can be ended only by that variable's name. */
function mayShareToken(first: Mark, second: Mark): boolean {
  const [begin, end] = first.role === 'begin' ? [first, second] : [second, first];
  if (!begin.handle || !end.handle) return begin.handle === end.handle || begin.routine === end.routine;
  return begin.kept === true || begin.handle === end.handle || ![begin.handle, end.handle].every(isWord);
}

const haveOneOwner = (
  { mark: { routine } }: UnpairedMark,
  { mark: { routine: other } }: UnpairedMark,
): boolean => routine === other || (routine.owner !== undefined && routine.owner === other.owner);

/**
 * Whether two unpaired marks can be a pair. In two functions that both do other work they may be two separate faults,
 * unless a shared class or unseen callers link them.
 */
function mayGoTogether(first: UnpairedMark, second: UnpairedMark): boolean {
  const fits = (one: UnpairedMark, other: UnpairedMark): boolean =>
    one.isWrapper || (!one.hasZones && !one.crossesZone && (one.isCalled || other.isWrapper));
  return haveOneOwner(first, second) || (fits(first, second) && fits(second, first));
}

/** Two hooks of one name are called in turn by a host program, and whoever is handed a list may end its zone. */
function mayBeCalledFromOutside(other: UnpairedMark, suspect: UnpairedMark): boolean {
  const [ours, theirs] = [suspect.mark.routine, other.mark.routine];
  const areHooks =
    ours.name === theirs.name && ours.owner !== theirs.owner && !suspect.isCalled && !suspect.hasZones;
  return (areHooks || suspect.handsOnList) && other.isWrapper && !other.isCalled;
}

/** Whether `end` waits for a flag that the function of `begin` sets. */
const waitsFor = (end: UnpairedMark, { mark, facts }: UnpairedMark): boolean =>
  end.mark.onlyIfOpen === true &&
  end.mark.routine.owner === mark.routine.owner &&
  testsOf(end).some((test) => facts.written.some((flag) => reads(test, flag)));

/** Whether `other`, which is uncertain, tests a flag or is only forwarded, and so is never reported itself, may balance `suspect`. */
function mayBalance(other: UnpairedMark, suspect: UnpairedMark): boolean {
  const { routine, uncertainty, onlyIfOpen, through } = other.mark;
  if (!other.reachesCallers && suspect.mark.routine.text.includes(`${routine.name}(`)) return true;
  if (mayBeCalledFromOutside(other, suspect) || waitsFor(other, suspect)) return true;
  const calledClass = calledClassOf(other.mark);
  if (onlyIfOpen && !uncertainty && calledClass && calledClass === calledClassOf(suspect.mark))
    return mayGoTogether(other, suspect);
  const isOwn = through.every((inner) => inner.routine === routine);
  if (isOwn && (uncertainty || (other.isWrapper && suspect.isWrapper))) return mayGoTogether(other, suspect);
  return haveOneOwner(other, suspect) && (isOwn || (uncertainty !== undefined && suspect.isWrapper));
}
