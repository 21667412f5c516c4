/** What a call does to its caller's zones. The catalogue and the workspace's own routines both yield these. */

import type { Api, Role, Slot } from '../markup/api';
import type { ThreadBoundary } from '../markup/dialect';
import { soundsLike } from '../markup/names';
import { variablesIn } from '../source/expressions';
import type { Expression, Jump, Routine } from '../source/zone-program';
import { type EventEffect, eventsForCallers } from './events';
import type { Event, Exit, Mark, Thread } from './marks';
import type { Outcome, Verdict } from './verdict';

export interface Effect {
  role: Exclude<Role, 'context' | 'collect'>;
  apis: Api[];
  /** The argument that names the zone, or the name itself. */
  name?: number | Expression;
  target?: Slot | 'thread';
  handle?: Slot | 'result' | { shared: string };
  /** It happens only if the call's result is true. */
  onlyIfTrue?: boolean;
  doubt?: Mark['doubt'];
  incidental?: boolean;
  thread?: Thread;
  through: Mark[];
}

/** A jump out of the caller that a macro hides. */
export interface HiddenExit extends Pick<Jump, 'how'> {
  label?: string | number;
  /** What the macro does first. */
  effects: Effect[];
}

export interface Summary {
  effects: Effect[];
  events: EventEffect[];
  exits: HiddenExit[];
  /** False when it always takes one of `exits`, or never returns. */
  goesOn: boolean;
  /** It runs a function that it is given on another thread. */
  spawns?: ThreadBoundary;
}

export const NEUTRAL: Summary = { effects: [], events: [], exits: [], goesOn: true };

const MAX_ACCIDENT_DISTANCE = 2;
const NAME_LIKE = /name|label|text|msg|message|title|tag|str|fmt|format|id$/i;

/** Makes one list of several that describe the same call, as its back ends or its families do. */
export function unite(lists: Effect[][]): Effect[] {
  const united: Effect[] = [];
  for (const list of lists) {
    const free = [...united];
    for (const effect of list) {
      const at = free.findIndex((other) => other.role === effect.role && sameHandle(other, effect));
      const twin = at >= 0 ? free.splice(at, 1)[0] : undefined;
      if (twin) united[united.indexOf(twin)] = uniteTwo(twin, effect);
      else united.push(effect);
    }
  }
  return united.sort((a, b) => Number(b.role === 'end') - Number(a.role === 'end'));
}

const sameHandle = (a: Effect, b: Effect): boolean => JSON.stringify(a.handle) === JSON.stringify(b.handle);

function uniteTwo(a: Effect, b: Effect): Effect {
  return {
    ...a,
    apis: [...new Set([...a.apis, ...b.apis])],
    name: a.name ?? b.name,
    target: typeof a.target === 'number' ? a.target : (b.target ?? a.target),
    doubt: a.doubt && b.doubt,
    incidental: a.incidental && b.incidental,
    through: [...new Set([...a.through, ...b.through])],
  };
}

export const doubted = (effects: Effect[], doubt: Mark['doubt']): Effect[] =>
  effects.map((effect) => ({ ...effect, doubt: effect.doubt ?? doubt }));

/** The marks that one family leaves to the caller, position by position, with the alternatives of each. */
export function leftOver(outcomes: Outcome[]): { marks: Mark[]; uncertain: boolean }[] {
  const lists = outcomes.map(({ marks }) => marks).filter((marks) => marks.length > 0);
  const shapes = new Set(lists.map((marks) => marks.map(({ role, handle }) => role + (handle ?? '')).join()));
  const columns = new Map<string, Set<Mark>>();
  for (const marks of lists) {
    const keys = marks.map(({ role, handle }) => role + (handle ?? ''));
    marks.forEach((mark, index) => {
      const key = `${keys[index]!} ${keys.slice(0, index).filter((other) => other === keys[index]).length}`;
      columns.set(key, (columns.get(key) ?? new Set()).add(mark));
    });
  }
  return [...columns.values()].map((marks) => ({ marks: [...marks], uncertain: shapes.size > 1 }));
}

export interface Judged {
  routine: Routine;
  verdicts: Verdict[];
  /** Marks that took no part in any verdict. */
  doubtful: Mark[];
  events: Event[];
  returns: Exit[];
  spawns?: ThreadBoundary;
  /** The routine does nothing but its markup. */
  isBare: boolean;
}

/** Whether a routine looks meant to leave `mark` to its callers. */
export function isMeantHalf(mark: Mark, isBare: boolean): boolean {
  const { kind, name } = mark.routine;
  return kind !== 'function' || isBare || mark.guard === true || soundsLike(mark.role, name);
}

export function summarise(
  { routine, verdicts, doubtful, events, returns, spawns, isBare }: Judged,
  exits: (Jump | undefined)[],
): Summary {
  const effectOf = (mark: Mark): Effect => ({
    ...asSeenByCaller(mark),
    incidental: !isMeantHalf(mark, isBare),
  });
  const effectsWhen = (matches: (outcome: Outcome) => boolean): Effect[] =>
    unite(
      verdicts.map(({ outcomes, resultTells }) =>
        leftOver(outcomes.filter(matches)).flatMap(({ marks, uncertain }) => {
          const effects = unite(
            marks.filter(outlivesRoutine).map((mark) => [{ ...effectOf(mark), onlyIfTrue: resultTells }]),
          );
          // A half that works in a loop begins or ends any number of zones.
          if (
            marks.some((mark) => isMeantHalf(mark, false) && mark.within.some(({ kind }) => kind === 'loop'))
          )
            return doubted(effects, 'unknown');
          return uncertain ? doubted(effects, 'data') : effects;
        }),
      ),
    );
  // A guard that dies with its scope is gone by then, however doubtful.
  const isGone = ({ guard, kept, handle }: Mark): boolean =>
    guard === true && !kept && handle !== RETURNED && routine.kind !== 'macro';
  // Doubt spreads only as far as names suggest a pair: further on it would blind every caller.
  const spreads = (mark: Mark): boolean =>
    (mark.doubt === 'data' && mark.through.every(({ doubt }) => !doubt)) || isMeantHalf(mark, false);
  const doubts = doubtful.filter((mark) => !isGone(mark) && spreads(mark));
  const isMacro = routine.kind === 'macro';
  const effects = [
    ...worthTelling(effectsWhen(({ exit }) => !isMacro || !exit)),
    ...unite(doubts.map((mark) => [effectOf(mark)])),
  ];
  const hidden = (isMacro ? exits.filter((jump) => jump !== undefined) : []).map((jump): HiddenExit => {
    const parameter = routine.parameters.findIndex(({ name }) => name === jump.label);
    const label = parameter >= 0 ? parameter : jump.label;
    return { how: jump.how, label, effects: effectsWhen(({ exit }) => exit?.jump === jump) };
  });
  const goesOn = !isMacro || exits.includes(undefined);
  const passedOn = eventsForCallers(routine, events, returns, (target) => slotOf(target, routine));
  const isNeutral = effects.length + passedOn.length + hidden.length === 0 && goesOn && !spawns;
  return isNeutral ? NEUTRAL : { effects, events: passedOn, exits: hidden, goesOn, spawns };
}

/** A token in a local variable is of no use to a caller. */
const outlivesRoutine = ({ handle, kept, guard }: Mark): boolean =>
  handle === undefined || handle === RETURNED || kept === true || guard === true;

/**
 * Of what a routine leaves undone by accident, callers learn little. Ending a zone and beginning the next changes
 * nothing for them, and far from its cause an imbalance would only drag the whole engine into the analysis.
 */
function worthTelling(effects: Effect[]): Effect[] {
  const accidents = effects.filter(({ incidental, thread }) => incidental && !thread);
  const isRelay = accidents.length === 2 && accidents[0]!.role === 'end' && accidents[1]!.role === 'begin';
  const distance = ({ incidental, through: [inner] }: Mark): number =>
    incidental && inner ? 1 + distance(inner) : 0;
  return effects.filter(
    (effect) =>
      !accidents.includes(effect) ||
      (!isRelay && typeof effect.handle !== 'object' && distance(effect.through[0]!) < MAX_ACCIDENT_DISTANCE),
  );
}

const parametersIn = (text: string, { parameters }: Routine): number[] =>
  variablesIn(text)
    .map((variable) => parameters.findIndex(({ name }) => name === variable))
    .filter((index) => index >= 0);

/** Where a caller names the target: it is a parameter, or else it belongs to the object. */
const slotOf = (target: string, routine: Routine): Slot | undefined =>
  parametersIn(target, routine)[0] ??
  (routine.owner !== undefined && routine.kind === 'function' ? 'receiver' : undefined);

function handleFor({ handle, routine }: Mark): Effect['handle'] {
  if (handle === undefined) return undefined;
  if (handle === RETURNED) return 'result';
  return parametersIn(handle, routine)[0] ?? { shared: handle };
}

function asSeenByCaller(mark: Mark): Effect {
  const { routine, apis, name, target, handle, doubt, thread } = mark;
  const naming = parametersIn(name?.text ?? '', routine);
  const nameSlot = naming.find((index) => NAME_LIKE.test(routine.parameters[index]!.name)) ?? naming[0];
  const isGuard = mark.role === 'begin' && mark.guard && !mark.kept;
  return {
    role: isGuard ? (routine.kind === 'macro' && handle !== RETURNED ? 'scope' : 'guard') : mark.role,
    apis,
    name: name?.literal ? name : nameSlot,
    target: target?.text === THREAD ? 'thread' : target && slotOf(target.text, routine),
    handle: isGuard ? undefined : handleFor(mark),
    doubt,
    thread,
    through: [mark],
  };
}

/** Stand-ins for a handle and a target that have no name in the source. */
export const RETURNED = '(result)';
export const THREAD = '(thread)';
