/** Works out what a call of a routine does, from the verdicts on its body. */

import { memoised } from '../../collections';
import type { Slot } from '../markup/api';
import type { ThreadBoundary } from '../markup/dialect';
import { holdsName, waitsForWork } from '../markup/name-hints';
import { truthOf, variablesIn } from '../index/expressions';
import { callsIn, type Jump, type Routine } from '../index/zone-program';
import { reads } from './branch-facts';
import {
  asUncertain,
  type Effect,
  type HiddenExit,
  NEUTRAL,
  PACK,
  RETURNED,
  sameHandle,
  type Summary,
  THREAD,
  unite,
} from './effects';
import { eventsForCallers } from './events';
import { chainOf, enclosuresBefore, type Event, type Exit, type Mark, shareFamily, unwinds } from './marks';
import { switchesOf } from './switches';
import { type Outcome, subjectsIn, type Verdict } from './verdict';

/**
 * A side effect is passed up through this many callers. Otherwise one missing end would draw the whole engine into the
 * analysis.
 */
const MAX_SIDE_EFFECT_DISTANCE = 2;
/**
 * An end has no name to show that its caller exists to end a zone. Without a limit, every short function above one that
 * ends a zone in passing would count as a wrapper.
 */
const MAX_WORKING_LAYERS = 3;

export interface Judged {
  routine: Routine;
  verdicts: Verdict[];
  /** Marks that took no part in any verdict. */
  uncertainMarks: Mark[];
  events: Event[];
  returns: Exit[];
  locals: ReadonlySet<string>;
  /** For a macro: the jumps by which it leaves the code that uses it, and `undefined` if it can also just end. */
  waysOut?: (Jump | undefined)[];
  spawns?: ThreadBoundary;
  onlyForwards: boolean;
  isWrapperSized: boolean;
}

export function summarise(judged: Judged): Summary {
  const { routine, waysOut, spawns } = judged;
  if (routine.isContextManager) return asContextManager(judged);
  const isNear = ({ through: [mark] }: Effect): boolean =>
    sideEffectDistance(mark!) < MAX_SIDE_EFFECT_DISTANCE + Number(judged.isWrapperSized);
  const effects = [
    ...relevantToCallers(effectsOn(({ exit }) => !waysOut || !exit, judged)),
    ...uncertainEffects(judged),
  ].filter((effect) => isNear(effect) && !isBegunAgain(effect, judged));
  const exits = (waysOut ?? []).flatMap((jump) => (jump ? [hiddenExit(jump, judged)] : []));
  const goesOn = waysOut?.includes(undefined) ?? true;
  const passedOn = eventsForCallers(judged, (target) => slotOf(target, routine));
  const isNeutral = effects.length + passedOn.length + exits.length === 0 && goesOn && !spawns;
  return isNeutral ? NEUTRAL : { effects, events: passedOn, exits, goesOn, spawns };
}

/** A flush ends the zone that a member holds for its list, and begins the next list's. Callers have nothing to balance. */
const isBegunAgain = ({ role, handle, through: [end] }: Effect, { uncertainMarks }: Judged): boolean =>
  role === 'end' &&
  typeof handle === 'object' &&
  uncertainMarks.some(
    (begin) => begin.role === 'begin' && begin.handle === handle.shared && begin.order > end!.order,
  );

/** A context manager is a guard for the zone that it holds. A zone that it fails to end is not passed on to callers. */
function asContextManager(judged: Judged): Summary {
  const begins = judged.verdicts.flatMap(({ pairs }) => pairs.map(({ begin }) => begin));
  const effects = unite(
    begins.map((begin) => [asSeenByCaller({ ...begin, guard: true, kept: false }, judged)]),
  );
  return effects.length > 0 ? { ...NEUTRAL, effects } : NEUTRAL;
}

/** An end that first tests whether its zone is open is often a flush, which anything may ask for. */
const isInPassing = ({ workingLayers = 0, onlyIfOpen = false }: Mark): boolean =>
  workingLayers + Number(onlyIfOpen) >= MAX_WORKING_LAYERS;

/** Whether a routine is a wrapper of `mark`. One that gives its zone a name of its own and then does work is none. */
export function isWrapped(
  mark: Mark,
  { onlyForwards, isWrapperSized }: Pick<Judged, 'onlyForwards' | 'isWrapperSized'>,
): boolean {
  const takesAnyZone =
    !mark.isSideEffect &&
    !mark.name?.literal &&
    (mark.role === 'begin' || !(isInPassing(mark) || mark.finishesOwnList));
  const { kind } = mark.routine;
  return (
    kind === 'macro' ||
    mark.guard === true ||
    mark.inferred === 'timestamp' ||
    (isWrapperSized && (kind !== 'function' || onlyForwards || takesAnyZone))
  );
}

/** The marks that one family leaves to the caller, position by position, with the alternatives of each. */
export function leftToCaller(outcomes: Outcome[]): { marks: Mark[]; uncertain: boolean }[] {
  const lists = outcomes.map(({ marks }) => marks).filter((marks) => marks.length > 0);
  const shapes = new Set(lists.map((marks) => marks.map(({ role, handle }) => role + (handle ?? '')).join()));
  const columns = new Map<string, Set<Mark>>();
  for (const marks of lists) {
    const keys = marks.map(({ role, handle }) => role + (handle ?? ''));
    marks.forEach((mark, index) => {
      const key = `${keys[index]!} ${keys.slice(0, index).filter((other) => other === keys[index]).length}`;
      memoised(columns, key, () => new Set<Mark>()).add(mark);
    });
  }
  return [...columns.values()].map((marks) => ({ marks: [...marks], uncertain: shapes.size > 1 }));
}

function effectsOn(matches: (outcome: Outcome) => boolean, judged: Judged): Effect[] {
  // An end in a loop ends any number of zones, and a wrapper's begin in one begins as many.
  const repeats = (mark: Mark): boolean =>
    (mark.role === 'end' || isWrapped(mark, judged)) && mark.within.some(({ kind }) => kind === 'loop');
  const ofFamily = ({ outcomes, signalledBy }: Verdict): Effect[] =>
    leftToCaller(outcomes.filter(matches)).flatMap(({ marks, uncertain }) => {
      const effects = unite(
        marks
          .filter((mark) => outlivesRoutine(mark, judged))
          .map((mark) => [{ ...asSeenByCaller(mark, judged), signalledBy: signalledBy ?? mark.signalledBy }]),
      );
      if (marks.some(repeats)) return asUncertain(effects, 'unknown');
      return uncertain ? asUncertain(effects, 'data') : effects;
    });
  return unite(judged.verdicts.map(ofFamily));
}

function hiddenExit(jump: Jump, judged: Judged): HiddenExit {
  const parameter = judged.routine.parameters.findIndex(({ name }) => name === jump.label);
  const effects = effectsOn(({ exit }) => exit?.jump === jump, judged);
  return { how: jump.how, label: parameter >= 0 ? parameter : jump.label, effects };
}

/**
 * The effects of uncertain marks. A function that does work and both begins and ends zones by its data is `balanced`,
 * so that it cannot hide a caller's missing end.
 */
function uncertainEffects(judged: Judged): Effect[] {
  const marks = judged.uncertainMarks.filter((mark) => spreadsUncertainty(mark, judged));
  const effects = unite(marks.map((mark) => [asSeenByCaller(mark, judged)]));
  const byData = effects.filter(
    ({ uncertainty, switches }) => uncertainty === 'data' && switches!.every(({ value }) => value),
  );
  const isBalanced = (effect: Effect): boolean =>
    !judged.onlyForwards &&
    byData.includes(effect) &&
    effect.through.every(arisesHere) &&
    byData.some((other) => other.role !== effect.role && shareFamily(other, effect));
  return effects.map((effect) => (isBalanced(effect) ? { ...effect, uncertainty: 'balanced' } : effect));
}

const arisesHere = ({ uncertainty, through }: Mark): boolean =>
  uncertainty === 'data' && through.every((inner) => !inner.uncertainty);

/**
 * Uncertainty passes only through short functions that just forward, or unwind zones. Otherwise it would silence the warnings in every caller.
 */
function spreadsUncertainty(mark: Mark, judged: Judged): boolean {
  const diesWithScope = mark.guard && !mark.kept && mark.handle !== RETURNED && mark.routine.kind !== 'macro';
  // A function that returns a computed value and takes no name may only ask some container for its `end()`.
  const isForwarded =
    passesOnName(mark) ||
    (judged.onlyForwards &&
      judged.returns.every(({ jump }) => !jump?.value || truthOf(jump.value).kind === 'constant'));
  const isBegunHere = (other: Mark): boolean =>
    other.role === 'begin' && other.order < mark.order && shareFamily(other, mark);
  const passesOn =
    isWrapped(mark, judged) &&
    (mark.routine.kind !== 'function' ||
      mark.guard === true ||
      isForwarded ||
      (chainOf(mark).some(surelyUnwinds) && !judged.uncertainMarks.some(isBegunHere)));
  return !diesWithScope && (arisesHere(mark) || passesOn || (surelyUnwinds(mark) && servesThread(mark)));
}

const surelyUnwinds = (mark: Mark): boolean =>
  unwinds(mark) && !!mark.uncertainty && mark.through.every((inner) => !inner.uncertainty);

/** Whether it stands in a loop that waits for work. Whoever starts its thread is then worth analysing. */
const servesThread = ({ within }: Mark): boolean =>
  within.some(
    (each) => each.kind === 'loop' && callsIn(each.loop.body).some(({ name }) => waitsForWork(name)),
  );

/** A token or a list in a local variable is of no use to a caller. */
function outlivesRoutine(
  { handle, kept, guard, finishesOwnList, isListLabel, routine }: Mark,
  { locals }: Judged,
): boolean {
  if (handle === undefined || isListLabel) return !finishesOwnList && !isListLabel;
  const isKnownOutside = kept === true && (routine.kind === 'macro' || !locals.has(handle));
  return handle === RETURNED || guard === true || isKnownOutside;
}

/** How many calls lie between `mark` and the deepest mark behind it that is uncertain or a side effect. */
function sideEffectDistance({ isSideEffect, uncertainty, guard, routine, through: [inner] }: Mark): number {
  // A destructor that ends the zone shows that it was begun on purpose.
  if (guard && !uncertainty) return 0;
  const below = inner ? sideEffectDistance(inner) : 0;
  return inner && inner.routine !== routine && (below > 0 || isSideEffect || uncertainty) ? below + 1 : below;
}

/** Drops the side effects that do not concern callers, such as ending one zone and beginning the next. */
function relevantToCallers(effects: Effect[]): Effect[] {
  const sideEffects = effects.filter(({ isSideEffect, thread }) => isSideEffect && !thread);
  const [first, second, ...more] = sideEffects;
  const endsThenBegins =
    first?.role === 'end' &&
    !first.uncertainty &&
    second?.role === 'begin' &&
    shareFamily(first, second) &&
    more.length === 0;
  // Callers would see only some of what happens to a token in a member, which would mislead them.
  const isKeptInMember = (effect: Effect): boolean =>
    typeof effect.handle === 'object' && sideEffects.some((other) => sameHandle(other, effect));
  return effects.filter(
    (effect) => !isKeptInMember(effect) && !(endsThenBegins && sideEffects.includes(effect)),
  );
}

const parametersIn = (text: string, { parameters }: Routine): number[] =>
  variablesIn(text)
    .map((variable) => parameters.findIndex(({ name }) => name === variable))
    .filter((index) => index >= 0);

export const passesOnName = ({ name, routine }: Mark): boolean =>
  parametersIn(name?.text ?? '', routine).length > 0;

/** Where a caller names the target: it is a parameter, or else it belongs to the object. */
function slotOf(target: string, routine: Routine): Slot | undefined {
  if (target.startsWith(`${PACK}[`))
    return routine.parameters.length + parseInt(target.slice(PACK.length + 1));
  const isMethod = routine.owner !== undefined && routine.kind === 'function';
  return parametersIn(target, routine)[0] ?? (isMethod ? 'receiver' : undefined);
}

function handleFor({ handle, routine }: Mark): Effect['handle'] {
  if (handle === undefined) return undefined;
  if (handle === RETURNED) return 'result';
  // A macro may paste its parameter into the variable's name, and `##` has been rewritten as underscores.
  const names = routine.kind === 'macro' ? handle.replace(/_{2,}/g, ' ') : handle;
  return parametersIn(handle, routine)[0] ?? parametersIn(names, routine)[0] ?? { shared: handle };
}

/** Whether an end tests a flag or a count that it also keeps, so that calling it once too often is harmless. */
export function endsOnlyIfOpen(
  mark: Mark,
  { sites, returns }: { sites: Mark[]; returns: Exit[] },
  written: string[],
): boolean {
  if (mark.role !== 'end' || mark.onlyIfOpen) return mark.role === 'end';
  // One test protects only the first end of its block.
  const isSecond = sites.some(
    (other) =>
      other.role === 'end' &&
      other.order < mark.order &&
      other.within === mark.within &&
      shareFamily(other, mark),
  );
  const subjects = isSecond ? [] : subjectsIn(enclosuresBefore(mark, returns));
  return subjects.some((subject) => written.some((variable) => reads(subject, variable)));
}

function asSeenByCaller(mark: Mark, judged: Judged): Effect {
  const { routine, apis, name, target, handle, uncertainty, thread } = mark;
  const naming = parametersIn(name?.text ?? '', routine);
  const nameSlot = naming.find((index) => holdsName(routine.parameters[index]!.name)) ?? naming[0];
  const isGuard = mark.role === 'begin' && mark.guard && !mark.kept;
  const callersHandle = handleFor(mark);
  return {
    role: isGuard ? (routine.kind === 'macro' && handle !== RETURNED ? 'scope' : 'guard') : mark.role,
    apis,
    name: name?.literal ? name : nameSlot,
    needsName: subjectsIn(enclosuresBefore(mark, judged.returns)).some((subject) =>
      parametersIn(subject, routine).some((index) => index === nameSlot),
    ),
    returnsTrue: judged.returns.length > 0 && judged.returns.every(({ jump }) => jump?.value === 'true'),
    target: target?.text === THREAD ? 'thread' : target && slotOf(target.text, routine),
    mayBeThread: target?.mayBeThread,
    handle: isGuard ? undefined : callersHandle,
    // Lists are often started on demand, and finished far from there.
    uncertainty: uncertainty ?? (mark.role === 'begin' && mark.spansRecording ? 'unknown' : undefined),
    isSideEffect:
      !isWrapped(mark, judged) ||
      (mark.isSideEffect === true && (routine.kind === 'function' || mark.onlyIfOpen === true)),
    workingLayers: (mark.workingLayers ?? 0) + Number(routine.kind === 'function' && !judged.onlyForwards),
    onlyIfOpen: mark.onlyIfOpen,
    endsOfGuard: mark.endsOfGuard,
    declaresHandle:
      routine.kind === 'macro' &&
      typeof callersHandle === 'number' &&
      (mark.declaresHandle ?? judged.locals.has(handle!)),
    switches: switchesOf(mark, judged.returns),
    thread,
    through: [mark],
  };
}
