/**
 * Finds what a call means, from the catalogue or from the definitions that it can reach. An unknown call has no effect.
 */

import type { CallSite, Entry } from '../markup/catalogue';
import { IS_STUB } from '../markup/control';
import type { Value } from '../markup/cpp/values';
import { isCommonMethod, resemble } from '../markup/name-hints';
import { selfDescribing } from '../markup/names';
import type { Call, Expression, Routine } from '../index/zone-program';
import { isWord } from '../unicode';
import { Candidates } from './candidates';
import type { Library } from './library';
import { asUncertain, type Effect, NEUTRAL, type Summary, unite } from './effects';
import type { EventEffect } from './marks';
import { Types, typesReturnedBy } from './types';
import type { Scope } from './variables';

export class Resolver {
  private readonly types: Types;
  private readonly candidates: Candidates;

  constructor(
    private readonly routine: Routine,
    private readonly library: Library,
  ) {
    this.types = new Types(library);
    this.candidates = new Candidates(
      routine,
      library,
      this.types,
      (text, scope) => this.typeOf(text, scope) ?? this.classOfGlobal(text, scope),
    );
  }

  /** The declared type of a variable, a field, or a chain of fields. */
  typeOf(text: string, scope: Scope): string | undefined {
    const [root = '', ...fields] = text.replace(/\[[^\]]*\]/g, '').split('.');
    const { owner } = this.routine;
    if (![root, ...fields].every(isWord)) return undefined;
    const variable = scope.find(root);
    const rootType = variable ? variable.type : owner && this.types.fieldType(owner, root);
    return fields.reduce((type, field) => type && this.types.fieldType(type, field), rootType);
  }

  /**
   * Like `typeOf`, but also for a global and through `auto`. If the type is an alias, the type behind it comes second.
   */
  private declaredTypes(text: string, scope: Scope): string[] {
    const name = scope.initialValue(text).replace(/\[[^\]]*\]$/, '');
    const type = this.typeOfVariable(name, scope);
    return [type, type && this.library.typeOfGlobal(type)].filter((each) => each !== undefined);
  }

  /** Like `typeOf`, but also for a global. */
  typeOfVariable(text: string, scope: Scope): string | undefined {
    return this.typeOf(text, scope) ?? this.typeOfGlobal(text, scope);
  }

  private typeOfGlobal(name: string, scope: Scope): string | undefined {
    return isWord(name) && !scope.find(name) ? this.library.typeOfGlobal(name) : undefined;
  }

  private classOfGlobal(name: string, scope: Scope): string | undefined {
    const type = this.typeOfGlobal(name, scope);
    return type !== undefined && this.types.isKnown(type) ? type : undefined;
  }

  private valueOf({ text, isConverted }: Expression, scope: Scope): Value {
    if (isConverted) return { text: '' };
    const type = this.declaredTypes(text, scope).at(-1);
    return { text: scope.initialValue(text), type, isPointer: scope.find(text)?.isPointer };
  }

  callSite(call: Call, scope: Scope): CallSite {
    const { name, receiver, qualifier, args } = call;
    const { owner, namespaces } = this.routine;
    return {
      // A member's initialiser constructs it.
      name: (call.use.kind === 'member' && this.typeOf(name, scope)) || name,
      isMethod: receiver !== undefined,
      args: args.map(({ text }) => text),
      argument: (position) => this.valueOf(args[position]!, scope),
      on: () => {
        const around = (receiver ?? qualifier) ? [] : [owner, ...namespaces];
        return [
          receiver?.text,
          receiver && scope.initialValue(receiver.text),
          ...(receiver ? this.declaredTypes(receiver.text, scope) : []),
          qualifier,
          ...around,
        ].filter((text) => text !== undefined);
      },
    };
  }

  meaningOf(call: Call, scope: Scope): Summary {
    const { catalogue } = this.library;
    const callSite = this.callSite(call, scope);
    const candidates = this.candidates.ofCall(call, scope);
    const isOwnMethod =
      !call.receiver && !call.qualifier && candidates.some(({ kind, owner }) => kind === 'function' && owner);
    const entry = isOwnMethod ? undefined : catalogue.markup(callSite);
    const isTimestamp = entry?.form.role === 'timestamp';
    const isOwn = (): boolean => candidates.length > 0 || (!call.qualifier && this.types.isKnown(call.name));
    // Wrappers often keep the name of a timestamp call but not its arguments.
    const mayYield = isTimestamp || entry?.form.unlessFollowed === true;
    if (entry && !mayYield && !(entry.form.unlessWrapped && isOwn())) return catalogued(entry);
    if ((!isOwnMethod && catalogue.neverReturns(callSite)) || this.library.isHalting(call.name))
      return { ...NEUTRAL, goesOn: false };

    // A timer's own `End` is not the one by which it writes a timestamp on a context.
    const isOfTimer = ({ owner }: Routine): boolean =>
      isTimestamp && !!call.receiver && owner === this.routine.owner;
    const defined = this.agreedMeaning(
      call,
      candidates.filter((each) => !isOfTimer(each)),
      scope,
    );
    this.candidates.noteResult(call, defined.effects);
    if (entry && mayYield && defined.effects.length + defined.events.length === 0) return catalogued(entry);
    const event = defined.effects.length > 0 || isIterator(call) ? undefined : catalogue.event(callSite);
    // A namesake of an API's function may be a wrapper, also over another API's.
    const isWrapper = defined.events.length > 0 && (event?.api !== undefined || event?.target === 0);
    if (event && !isWrapper) return { ...NEUTRAL, events: [event] };
    const isExplained =
      defined.effects.length > 0 ||
      defined.events.some(({ event }) => event === 'collect' || event === 'context');
    const byName = isExplained ? undefined : selfDescribing(call.name, candidates.length > 0);
    if (!byName) return defined;
    // A result that is kept may be a guard, or a token with rules of its own.
    const uncertainty = call.use.kind === 'discarded' ? undefined : 'unknown';
    return { ...NEUTRAL, effects: [{ role: byName.role, apis: [byName.api], uncertainty, through: [] }] };
  }

  /** A member's initialiser matters if it makes a guard, which it does not if it copies or refers to one. */
  meaningOfMember(call: Call, scope: Scope): Summary {
    const type = this.typeOf(call.name, scope) ?? call.name;
    const isCopy = call.args.some(({ text }) => this.typeOf(text, scope) === type);
    return isCopy || !this.guardOf(type) ? NEUTRAL : this.meaningOf({ ...call, name: type }, scope);
  }

  /** The guard that an object of this type is, if it is one. */
  guardOf(type: string): Effect | undefined {
    const entry = this.library.catalogue.guardType(type);
    if (entry) return catalogued(entry).effects[0];
    const end = this.effectsOfDestructor(type).find(({ role }) => role === 'end');
    return end && { role: 'guard', apis: end.apis, through: [], endsOfGuard: end.through };
  }

  /** Whether the destructor of this type ends one zone, and not however many are open. */
  endsOneZone(type: string | undefined): boolean {
    const [only, ...more] = type === undefined ? [] : this.effectsOfDestructor(type);
    return only?.role === 'end' && !only.uncertainty && more.length === 0;
  }

  effectsOfDestructor(type: string): Effect[] {
    return this.effectsOfAll(this.destructorsOf(type));
  }

  eventsOfDestructor(type: string): EventEffect[] {
    return this.destructorsOf(type).flatMap((routine) => this.library.summaryOf(routine)?.events ?? []);
  }

  private destructorsOf(type: string): Routine[] {
    return this.candidates.named(type, 'destructor');
  }

  /** What the functions of this name do when they are run by a thread. */
  effectsOfEntry(name: string): Effect[] {
    return this.effectsOfAll(this.candidates.named(name, 'function'));
  }

  /** The ends that a function makes which is only named, as an argument of another. */
  endsOfNamed(name: string): Effect[] {
    if (isCommonMethod(name)) return [];
    const apis = this.library.catalogue.apisEndedBy(name);
    if (apis.length > 0) return [{ role: 'end', apis, through: [] }];
    return this.effectsOfEntry(name).filter(({ role, isSideEffect }) => role === 'end' && !isSideEffect);
  }

  private effectsOfAll(routines: Routine[]): Effect[] {
    return unite(routines.map((routine) => this.library.summaryOf(routine)?.effects ?? []));
  }

  private agreedMeaning(call: Call, candidates: Routine[], scope: Scope): Summary {
    const known = candidates.flatMap((routine) => {
      const summary = this.library.summaryOf(routine);
      return summary ? [{ routine, summary }] : [];
    });
    const active = known.filter(({ summary }) => summary !== NEUTRAL);
    if (active.length === 0) return NEUTRAL;

    const lists = asOneZone(active.map(({ routine, summary }) => this.asCalled(routine, summary.effects)));
    // A back end may also keep a token for a profiler of its own.
    const shapeOf = (list: Effect[]): string =>
      list.flatMap(({ role, handle }) => (typeof handle === 'object' ? [] : role)).join();
    const shapes = new Set(lists.map(shapeOf).filter(Boolean));
    const isHarmlessNamesake = ({ kind, owner, text, returnType }: Routine): boolean =>
      kind !== 'function' ||
      IS_STUB.test(text) ||
      active.some(
        ({ routine }) =>
          (returnType === 'void') === (routine.returnType === 'void') &&
          (owner && routine.owner ? this.types.areSiblings(owner, routine.owner) : owner === routine.owner),
      );
    // A back end may leave a wrapper empty. But what a few overrides do in passing says nothing of the others.
    const areOverridesIncidental =
      shapes.size > 0 &&
      2 * active.length < known.length &&
      lists.flat().every(({ isSideEffect }) => isSideEffect);
    const mayBeIgnored = (routine: Routine): boolean =>
      isHarmlessNamesake(routine) &&
      (!areOverridesIncidental || active.some((each) => each.routine.owner === routine.owner));
    const isSure =
      shapes.size <= 1 &&
      known.every(({ routine, summary }) => summary !== NEUTRAL || mayBeIgnored(routine)) &&
      active.some(({ routine }) => this.isLikelyReceiver(call, routine, scope));
    // A class often has a namesake that is only a handle to it, and constructing the handle has no events.
    const mayBeHandle = known.some(
      ({ routine, summary }) =>
        routine.kind === 'constructor' &&
        summary === NEUTRAL &&
        routine.parameters.length === call.args.length,
    );
    return {
      effects: isSure ? unite(lists) : asUncertain(unite(lists), 'unknown'),
      events:
        isSure && !mayBeHandle
          ? active.flatMap(({ summary }) => summary.events).slice(0, active[0]!.summary.events.length)
          : [],
      spawns: isSure ? active[0]!.summary.spawns : undefined,
      exits: active[0]!.summary.exits,
      goesOn: known.some(({ summary }) => summary.goesOn),
    };
  }

  /** A constructor or factory that begins what the destructor ends makes a guard. The destructor of a base may end it too. */
  private asCalled(routine: Routine, effects: Effect[]): Effect[] {
    const { kind, name } = routine;
    if (effects.length === 0 || kind === 'macro') return effects;
    const isGuard = (type: string): boolean => this.guardOf(type)?.role === 'guard';
    const type = (kind === 'constructor' ? [name] : typesReturnedBy(routine)).find(isGuard);
    if (type === undefined)
      return kind === 'constructor' && this.types.lineage(name).some(isGuard)
        ? asUncertain(effects, 'unknown')
        : effects;
    const { endsOfGuard } = this.guardOf(type)!;
    // A destructor that surely ends a zone shows what the constructor means, even if its begin may fail.
    const isSure = kind === 'constructor' && this.endsOneZone(type);
    return unite(
      effects
        .filter(({ role }) => role !== 'end')
        .map((effect) => [
          {
            ...effect,
            role: 'guard',
            handle: undefined,
            isSideEffect: false,
            endsOfGuard,
            uncertainty: isSure ? undefined : effect.uncertainty,
          },
        ]),
    );
  }

  /** Every container has a method such as `end`, so the receiver's type or name must point to the wrapper's class. */
  private isLikelyReceiver(
    { name, receiver, args }: Call,
    { owner = '', parameters }: Routine,
    scope: Scope,
  ): boolean {
    if (!receiver || !isCommonMethod(name)) return true;
    if (this.typeOf(receiver.text, scope) !== undefined) return true;
    // Defaults may be in a declaration that is never read, and an iterator's `begin` takes no arguments.
    const isComplete = parameters.slice(args.length).every(({ byDefault }) => byDefault !== undefined);
    return resemble(receiver.text, owner) && (isComplete || args.length > 0);
  }
}

/** One back end may mark two of its lists where another has only one. To the caller it is one zone. */
function asOneZone(lists: Effect[][]): Effect[][] {
  const counts = new Set(lists.map(({ length }) => length).filter(Boolean));
  const isOneRole = new Set(lists.flat().map(({ role }) => role)).size === 1;
  const areWrappers = lists.flat().every(({ isSideEffect }) => !isSideEffect);
  return counts.size > 1 && isOneRole && areWrappers
    ? lists.map((list) => unite(list.map((effect) => [effect])))
    : lists;
}

function catalogued({ api, form }: Entry): Summary {
  const { role, target } = form;
  if (role !== 'context' && role !== 'collect' && role !== 'timestamp')
    return { ...NEUTRAL, effects: [{ ...form, role, apis: [api], through: [] }] };
  return { ...NEUTRAL, events: [{ event: role, api, target: target === 'thread' ? undefined : target }] };
}

const isIterator = ({ name, args, use, mayBeStatement }: Call): boolean =>
  (name === 'begin' || name === 'end') &&
  args.length === 0 &&
  use.kind !== 'discarded' &&
  use.kind !== 'returned' &&
  !mayBeStatement;
