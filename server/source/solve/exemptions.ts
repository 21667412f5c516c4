/** The begins and ends that lack a counterpart and are still not reported, since theirs may be out of sight. */

import { groupBy } from '../../collections';
import { familyOf } from '../markup/api';
import { soundsLike } from '../markup/name-hints';
import { isEnginesOwn } from '../markup/names';
import { areOpposite, type Counterparts } from './counterparts';
import { callsApi, chainOf, type Mark, shareFamily, textOf, unwinds } from './marks';
import type { RoutineFacts } from './routine-facts';
import { passesOnName } from './summary';
import type { UnpairedMark } from './unpaired';

export function exemptionFinder(
  all: RoutineFacts[],
  byMark: ReadonlyMap<Mark, UnpairedMark>,
  counterparts: Counterparts,
): (candidate: UnpairedMark) => boolean {
  const sites = all.flatMap((facts) => facts.sites);
  const callsOf = groupBy(sites, ({ through }) => through);
  const isPublicWrapper = publicWrapperFinder(all);

  // A class with a stack of its own may end any number of the zones that its wrapper has begun, from anywhere.
  const isUnwound = ({ mark, hasZones }: UnpairedMark): boolean => {
    const ends = mark.through.flatMap((inner) => counterparts.atHome(inner));
    return !hasZones && ends.some(unwinds) && ends.every(({ uncertainty }) => uncertainty);
  };

  // An object that is begun by hand, and has no end but its destructor, may live anywhere.
  const diesWithObject = ({ role, through }: Mark): boolean => {
    const methods = through.filter(({ routine }) => routine.kind === 'function');
    const ends = methods.flatMap((inner) => counterparts.atHome(inner));
    return role === 'begin' && ends.length > 0 && ends.every(({ routine }) => routine.kind === 'destructor');
  };

  // One of the project's own functions may only sound like markup, as `PushGpuSample` does that adds to a chart.
  const isNamedByChance = (mark: Mark): boolean =>
    mark.apis.every(isEnginesOwn) && !sites.some((other) => areOpposite(mark, other));

  // The zone of such a begin goes with a list or depends on data, and is not followed to the callers of its end.
  const isLostToCallers = (begin: Mark): boolean =>
    begin.uncertainty !== undefined ||
    begin.spansRecording === true ||
    byMark.get(begin)?.handsOnList === true;
  const isOnlyBegunSo = (begin: Mark): boolean =>
    isLostToCallers(begin) || (callsOf(begin).length > 0 && callsOf(begin).every(isLostToCallers));
  const endsLostZone = (end: Mark): boolean =>
    chainOf(end)
      .slice(1)
      .some((inner) => {
        const begins = counterparts.atHome(inner);
        const isHandedOn = inner.through.length > 0 && begins.some((each) => byMark.get(each)?.handsOnList);
        return isHandedOn || (begins.length > 0 && begins.every(isOnlyBegunSo));
      });
  // Such an end takes the zone that is open, and so makes a later end look like one too many.
  const followsLostZone = ({ mark, facts }: UnpairedMark): boolean =>
    mark.role === 'end' &&
    !mark.repeats &&
    !mark.finishesOwnList &&
    facts.sites.some(
      (end) => end.role === 'end' && end.order <= mark.order && shareFamily(end, mark) && endsLostZone(end),
    );

  // Whoever submits a list may end the zone that was begun as it started.
  const isEndedElsewhere = ({ role, spansRecording, through }: Mark): boolean =>
    role === 'begin' &&
    spansRecording === true &&
    through
      .flatMap((inner) => counterparts.atHome(inner))
      .some((end) => callsOf(end).every((call) => byMark.has(call)) && callsOf(end).length > 0);

  // The class makes the opposite call too, on an object whose type could not be followed.
  const factsIn = groupBy(all, ({ routine }) => (routine.owner ? [routine.owner] : []));
  const hasUnresolvedOpposite = ({ mark, isWrapper }: UnpairedMark): boolean =>
    isWrapper &&
    mark.through
      .flatMap((inner) => counterparts.atHome(inner))
      .some(({ routine: { name } }) =>
        factsIn(mark.routine.owner ?? '').some(
          ({ unresolved, unpaired }) =>
            unresolved.includes(name) && unpaired.some(({ role }) => role !== mark.role),
        ),
      );

  return (each) =>
    each.mark.followsUnknownBegin === true ||
    hasUnresolvedOpposite(each) ||
    isPublicWrapper(each) ||
    isUnwound(each) ||
    diesWithObject(each.mark) ||
    isNamedByChance(each.mark) ||
    followsLostZone(each) ||
    isEndedElsewhere(each.mark);
}

/** Finds the uncalled wrappers that a library provides, and whose users may get the other end elsewhere. */
function publicWrapperFinder(all: RoutineFacts[]): (candidate: UnpairedMark) => boolean {
  // A loader has a macro for every entry point, whether anything uses it or not.
  const used = new Set(
    all
      .filter(({ routine }) => routine.kind !== 'macro')
      .flatMap(({ sites }) => sites.flatMap(({ role, apis }) => apis.map((api) => role + familyOf(api)))),
  );
  return ({ mark, facts, isWrapper, isSurelyCalled, rank }) => {
    const { routine, role, apis } = mark;
    // A class that calls the API directly should have both a begin and an end. Any code may wrap an end alone, to close
    // its callers' zones.
    const isMethod = routine.owner !== undefined && routine.kind !== 'destructor';
    const takesAnyZone = role === 'end' || routine.variadic || facts.onlyForwards || passesOnName(mark);
    const hasOtherEnd = apis.some((api) => used.has((role === 'begin' ? 'end' : 'begin') + familyOf(api)));
    const isAlone = callsApi(mark) ? !isMethod : role === 'end';
    const onlyEnds = facts.isOnlyMarkup && facts.written.length === 0;
    const isMeant =
      role === 'begin' || routine.kind !== 'function' || onlyEnds || soundsLike(role, routine.name);
    const isPublicWrapper =
      routine.kind === 'macro' ||
      (isWrapper && (routine.isExtension === true || (takesAnyZone && isAlone && isMeant)));
    const skipsOwnEnd = facts.verdicts.some(({ skipped }) => skipped.some(({ begin }) => begin === mark));
    const onlyRenames =
      routine.kind === 'macro' && (!textOf(mark).includes('(') || routine.name.endsWith(`_${mark.callee}`));
    return isPublicWrapper && !skipsOwnEnd && !isSurelyCalled && ((rank === 1 && hasOtherEnd) || onlyRenames);
  };
}
