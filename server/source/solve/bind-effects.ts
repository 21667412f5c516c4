/** Turns the effects of a call into marks, with the call's own arguments for name, target and handle. */

import type { Slot } from '../markup/api';
import { NO_WORK } from '../markup/control';
import { holdsName, makesList, withoutHandle } from '../markup/name-hints';
import { bracesBalance } from '../index/brackets';
import { truthOf } from '../index/expressions';
import type { Call, Expression, Step } from '../index/zone-program';
import { isWord, leadingWord, wordsIn } from '../unicode';
import { type Cursor, siteAt } from './cursor';
import { type Event, type EventEffect, type Instruction, type Mark, spellingOf } from './marks';
import { type Effect, PACK, RETURNED, THREAD } from './effects';
import { passesOnName } from './summary';
import { happensAt, passedOn } from './switches';

/** A format after which the next argument is the whole name. */
const ONLY_A_STRING = /^%[hl]?[sS]$/;

/** The binder of a routine's calls, as its helpers see it. */
export interface MarkBinder {
  sites: Mark[];
  mark(effects: Effect[], call: Call, at: Cursor): Instruction[];
}

export function bindEffect(
  effect: Effect,
  call: Call,
  at: Cursor,
  returned: ReadonlySet<string>,
): Instruction[] {
  const { role, apis, isSideEffect, workingLayers, onlyIfOpen, thread, through } = effect;
  const happens = happensAt(call, effect);
  if (happens === false) return [];
  // In `Mark(name, true)` the caller decides what `if (isBegin) … else …` does.
  const isDecided = happens && (effect.uncertainty === 'data' || effect.uncertainty === 'balanced');
  const target = targetOf(effect.target, through.length > 0, call, at);
  const givesResult = givesResultOf(call, at);
  const passesOnCode = effect.signalledBy === 'code' && (givesResult || isOnlyReturned(call, at));
  // Spreading the site would cost several times as much, for every begin and end.
  const mark: Mark = Object.assign(siteAt(at, call), {
    role: role === 'end' ? 'end' : 'begin',
    apis,
    through,
    name: nameOf(effect, call, at),
    target: effect.mayBeThread ? { text: '', via: '', ...target, mayBeThread: true } : target,
    uncertainty: isDecided
      ? undefined
      : (effect.uncertainty ?? (!passesOnCode && dependsOnUnknown(effect, call) ? 'unknown' : undefined)),
    isSideEffect,
    workingLayers,
    onlyIfOpen,
    finishesOwnList:
      role === 'end' && !!workingLayers && makesList(at.scope.onlyValueOf(call.receiver?.text ?? '')),
    recordsWork: effect.recordsWork,
    endsOfGuard: effect.endsOfGuard,
    declaresHandle: effect.declaresHandle,
    switches: passedOn(effect.switches ?? [], call, at.routine),
    thread,
  } as const);
  // After `new (memory)`, a macro that declares a guard with no name makes one that outlives the block.
  const isObject = role === 'guard' || role === 'scope' || (role === 'begin' && call.use.kind === 'disposed');
  if (role === 'scope' && !call.manualLifetime) holdInScope(mark, `(guard ${mark.order})`, at);
  else if (effect.recordsWork && call.use.kind === 'discarded') mark.uncertainty = 'temporary';
  else if (isObject) holdGuard(mark, call, at, returned);
  else if (effect.handle !== undefined) holdToken(mark, effect.handle, call, at, returned);
  if (passesOnCode || givesResult) return [Object.assign(mark, { signalledBy: effect.signalledBy })];
  const cannotFail = effect.returnsTrue === true && role === 'begin';
  if ((effect.signalledBy !== 'truth' && !cannotFail) || call.use.kind === 'discarded') return [mark];
  return [
    { kind: 'assign', variable: call.text },
    { kind: 'fork', condition: truthOf(call.text), then: [mark], else: cannotFail ? [{ kind: 'halt' }] : [] },
  ];
}

/** Whether the routine's result is the call's, as that of a macro is which ends with the call. */
const givesResultOf = ({ use, span }: Call, { routine, within }: Cursor): boolean =>
  within.length === 0 &&
  (routine.kind === 'macro' ? routine.text.slice(span.end).trim() === '' : use.kind === 'returned');

/** `result = Begin(); va_end(args); return result;` */
function isOnlyReturned({ use, span }: Call, { routine }: Cursor): boolean {
  if (use.kind !== 'stored') return false;
  const words = wordsIn(routine.text.slice(span.end));
  return words.at(-2) === 'return' && words.indexOf(use.variable) === words.length - 1;
}

function dependsOnUnknown({ role, signalledBy, needsName, name }: Effect, { args, use }: Call): boolean {
  if (role !== 'begin') return false;
  const isNameless =
    typeof name === 'number' && /^(?:|L?""|null(?:ptr)?|NULL|None)$/.test(args[name]?.text ?? '');
  return (
    signalledBy === 'member' ||
    (signalledBy === 'code' && use.kind !== 'discarded') ||
    (needsName === true && isNameless)
  );
}

const operand = (slot: Slot, call: Call): Expression | undefined =>
  slot === 'receiver' ? call.receiver : call.args[slot];

function nameOf({ name, role }: Effect, call: Call, at: Cursor): Expression | undefined {
  const given = typeof name === 'number' ? call.args[name] : name;
  const found =
    given ?? (role === 'end' ? undefined : call.args.find(({ literal }) => literal !== undefined));
  if (!found) return undefined;
  // Unreal's captures may show the format of a function's scope in place of its name.
  const keepsFormat = role === 'scope' && at.routine.kind === 'function';
  return at.scope.traceName(keepsFormat ? found : withoutFormat(found, call));
}

/** The argument after `name` if that is only a `"%s"`, and otherwise `name` itself. */
function withoutFormat(name: Expression, { args }: Call): Expression {
  const slot = args.indexOf(name);
  return slot >= 0 && ONLY_A_STRING.test(name.literal ?? '') ? (args[slot + 1] ?? name) : name;
}

export function bindEvent(effect: EventEffect, call: Call, at: Cursor, isWatched: boolean): Event {
  const target = targetOf(effect.target, effect.through !== undefined, call, at);
  const result = effect.event === 'enterPass' && call.use.kind === 'stored' ? call.use.variable : undefined;
  const madeBy = effect.event === 'execute' && target ? at.scope.onlyValueOf(spellingOf(target)) : undefined;
  return { ...effect, ...siteAt(at, call), kind: 'event', target, result, madeBy, isWatched };
}

function targetOf(target: Effect['target'], isWrapped: boolean, call: Call, at: Cursor): Mark['target'] {
  if (target === 'thread') return { text: THREAD, via: 'argument' };
  const packAt = call.args.findIndex(({ text }) => text === PACK);
  const isInPack = typeof target === 'number' && packAt >= 0 && target >= packAt;
  const text = isInPack
    ? `${PACK}[${target - packAt}]`
    : target === undefined
      ? undefined
      : operand(target, call)?.text;
  if (text === undefined) return undefined;
  const via = `${isWrapped ? 'wrapped ' : ''}${target === 'receiver' ? 'receiver' : 'argument'}`;
  // A number is the index of one of the object's lists.
  const list = /^\d+[uU]?$/.test(text)
    ? `${call.receiver?.text ?? ''}[${parseInt(text)}]`
    : at.scope.unalias(text);
  return { text: list, via, scope: at.scope.find(leadingWord(withoutHandle(list)))?.scope.id };
}

/**
 * Whether the variable `text` dies with the routine. A macro's variables do not: they belong to the code that uses it.
 */
export function isLocal(text: string, { scope, routine }: Cursor): boolean {
  const variable = isWord(text) ? scope.find(text) : undefined;
  return routine.kind !== 'macro' && variable?.isParameter === false && !variable.isStatic;
}

export function holdInScope(mark: Mark, handle: string, at: Cursor): void {
  Object.assign(mark, { guard: true, handle });
  (at.scope.find(handle)?.scope ?? at.scope).guards.push(mark);
}

/** Flags the guards after which their block has only more markup, as under an `if` with no braces. */
export function noteLoneGuards(block: Step[], at: Cursor, isArm: boolean, sites: Mark[]): void {
  const { scope, within, routine } = at;
  // A macro may open a block for another to close.
  if (scope.guards.length === 0 || (routine.kind === 'macro' && !bracesBalance(routine.text))) return;
  const [only] = block;
  const steps =
    block.length === 1 && only?.kind === 'branch' && only.test.directive && only.else.length === 0
      ? only.then
      : block;
  const begins = sites.filter(({ role, isSideEffect }) => role === 'begin' && !isSideEffect);
  const isMarkup = (step: Step): boolean =>
    step.kind === 'assign'
      ? scope.find(leadingWord(step.variable))?.scope === scope
      : step.kind === 'call' &&
        (NO_WORK.test(step.name) ||
          begins.some(({ span }) => span.start <= step.span.start && step.span.end <= span.end));
  // Elsewhere such a block is most likely still being written, or marks a point in time.
  const around = within.at(-1);
  const isWholeArm = isArm || (around?.kind === 'arm' && around.isCase === true);
  const isInGuardClass =
    routine.kind === 'constructor' && routine.parameters.some(({ name }) => holdsName(name));
  for (const guard of scope.guards) {
    const made = steps.findIndex((step) => step.kind === 'call' && step.span.start === guard.span.start);
    const isMeantToLast = isWholeArm || routine.kind === 'macro' || passesOnName(guard) || isInGuardClass;
    if (
      isMeantToLast &&
      !guard.uncertainty &&
      !guard.recordsWork &&
      made >= 0 &&
      steps.slice(made).every(isMarkup)
    )
      guard.diesAtOnce = 'alone';
  }
}

function holdGuard(mark: Mark, call: Call, at: Cursor, returned: ReadonlySet<string>): void {
  const { use, manualLifetime, mustBeEntered } = call;
  const neglect = mustBeEntered ? 'unentered' : 'unnamed';
  const variable = use.kind === 'stored' ? use.variable : undefined;
  const isYielded = use.kind === 'returned' || (variable !== undefined && returned.has(variable));
  const fillsMember =
    at.routine.kind === 'constructor' &&
    !manualLifetime &&
    variable !== undefined &&
    !at.scope.find(leadingWord(variable));
  if (call.isBeforeComma) mark.uncertainty = 'temporary';
  else if (use.kind === 'disposed') holdInScope(mark, `(guard ${mark.order})`, at);
  else if (
    use.kind === 'member' ||
    fillsMember ||
    (at.routine.kind === 'macro' && use.kind === 'discarded' && !manualLifetime)
  )
    Object.assign(mark, { guard: true, handle: RETURNED });
  else if (isYielded) Object.assign(mark, { guard: !manualLifetime, handle: RETURNED });
  else if (use.kind === 'discarded' && manualLifetime) mark.handle = `(token ${mark.order})`;
  else if (use.kind === 'discarded')
    Object.assign(mark, { uncertainty: 'temporary', diesAtOnce: mark.uncertainty ? undefined : neglect });
  else if (variable === undefined || mustBeEntered) mark.uncertainty = 'temporary';
  else if (!manualLifetime && at.scope.find(leadingWord(variable))?.isParameter === false)
    holdInScope(mark, variable, at);
  else Object.assign(mark, { guard: !manualLifetime, handle: variable, kept: !isLocal(variable, at) });
}

function holdToken(
  mark: Mark,
  handle: NonNullable<Effect['handle']>,
  call: Call,
  at: Cursor,
  returned: ReadonlySet<string>,
): void {
  const { use } = call;
  if (typeof handle === 'object') mark.handle = handle.shared;
  else if (handle !== 'result') mark.handle = operand(handle, call)?.text ?? '';
  else if (use.kind === 'stored')
    mark.handle = returned.has(use.variable) && isLocal(use.variable, at) ? RETURNED : use.variable;
  else if (use.kind === 'returned' || (use.kind === 'discarded' && at.routine.kind === 'macro'))
    mark.handle = RETURNED;
  else if (use.kind === 'member') mark.handle = call.name;
  else mark.handle = `(token ${mark.order})`;
  // A token that is passed straight to another call cannot be tracked.
  if (handle === 'result' && use.kind === 'value') mark.uncertainty = 'temporary';
  if (mark.declaresHandle && !returned.has(mark.handle))
    at.scope.record({ kind: 'assign', variable: mark.handle, declares: {} });
  mark.kept = !mark.handle.startsWith('(') && !isLocal(mark.handle, at);
}
