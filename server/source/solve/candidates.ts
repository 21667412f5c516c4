/** Finds the definitions that a call can mean, by its name, its arguments and its object. */

import { isCommonMethod, resemble, saysNothing } from '../markup/name-hints';
import { selfDescribing } from '../markup/names';
import { withoutProse } from '../index/comments';
import type { Call, Routine } from '../index/zone-program';
import { unicode, wordsIn } from '../unicode';
import { type Effect, isMeantAsWrapper, NEUTRAL } from './effects';
import { type Candidate, type Library, nearest, Visibility } from './library';
import { type Types, typesReturnedBy } from './types';
import type { Scope } from './variables';

/** `handle.As<Framebuffer>()` and `GetComponent<Camera>()` give what they name. */
const TYPED_RESULT = unicode(/\w<(?:\w+::)*(\w+)\*?>\(\)$/);
/** `Profiler::Get()` most likely gives a `Profiler`, if that has the method. */
const SINGLETON = unicode(/(\w+)::\w+\(\)$/);
const IS_EMPTY = /\{\s*\}$/;
const DOES_NOTHING =
  /^(?:define|do|while|void|static_cast|sizeof|0|1|false|true|NULL|nullptr|__noop|__VA_ARGS__)$/;

export class Candidates {
  /** By the text of each call that has begun a zone, the types that it may return. */
  private readonly results = new Map<string, string[]>();

  constructor(
    private readonly routine: Routine,
    private readonly library: Library,
    private readonly types: Types,
    private readonly typeOf: (text: string, scope: Scope) => string | undefined,
  ) {}

  /** What a begin returns, such as a pass's builder, is likely to be what ends its zone. */
  noteResult({ text }: Call, effects: Effect[]): void {
    const begins = effects.flatMap(({ role, through }) => (role === 'begin' ? through : []));
    if (begins.length > 0)
      this.results.set(
        text,
        begins.flatMap(({ routine }) => typesReturnedBy(routine)),
      );
  }

  named(name: string, kind: Routine['kind']): Routine[] {
    return this.meantAmong(this.library.routines(name).filter(({ routine }) => routine.kind === kind));
  }

  /**
   * The definitions that a call can mean. One in an unrelated file matches by name alone only if it is clearly a
   * wrapper, or a method of the caller's own class, which a macro may declare.
   */
  private meantAmong(candidates: Candidate[]): Routine[] {
    const isPlainWrapper = (routine: Routine): boolean =>
      !isCommonMethod(routine.name) && isMeantAsWrapper(this.library.summaryOf(routine) ?? NEUTRAL);
    const isOwn = ({ owner }: Routine): boolean => owner !== undefined && owner === this.routine.owner;
    return nearest(candidates)
      .filter(
        ({ routine, visibility }) =>
          visibility < Visibility.Undeclared || isOwn(routine) || isPlainWrapper(routine),
      )
      .map(({ routine }) => routine);
  }

  ofCall(call: Call, scope: Scope): Routine[] {
    const named = this.library
      .routines(call.name)
      .filter(({ routine }) => routine.kind !== 'destructor' && accepts(routine, call));
    if (named.length === 0) return [];
    const isMacro = ({ kind }: Routine): boolean => kind === 'macro';
    const functions = named.map(({ routine }) => routine).filter((each) => !isMacro(each));
    const inScope = functions.length > 0 ? this.inScope(functions, call, scope) : [];
    const applies = (macro: Routine): boolean => !call.receiver && !(inScope.length > 0 && isStub(macro));
    const meant = this.meantAmong(
      named.filter(({ routine }) => (isMacro(routine) ? applies(routine) : inScope.includes(routine))),
    );
    return meant.some(isMacro) ? meant.filter(isMacro) : meant;
  }

  /** The functions that the call's receiver, its qualifier or the class around it allows. */
  private inScope(named: Routine[], call: Call, scope: Scope): Routine[] {
    const isMember = ({ kind, owner }: Routine): boolean => kind === 'function' && owner !== undefined;

    if (call.receiver) {
      const receiverName =
        SINGLETON.exec(call.receiver.text)?.[1] ?? unicode(/\w*$/).exec(call.receiver.text)![0];
      const declared = this.typeOf(call.receiver.text, scope);
      // In most languages a static method is called as if its class were an object.
      const type =
        (declared && this.types.behind(declared)) ??
        TYPED_RESULT.exec(call.receiver.text)?.[1] ??
        named.find(({ owner }) => owner === receiverName)?.owner;
      const members = named.filter(isMember);
      if (!type) {
        const results = this.results.get(scope.initialValue(call.receiver.text));
        const ofResult = members.filter(({ owner }) => results?.includes(owner!));
        if (ofResult.length > 0) return ofResult;
        const methods = this.declaredAmong(members.filter(({ isStatic }) => !isStatic));
        return isCommonMethod(call.name) ? preferring(receiverName, methods) : methods;
      }
      const own = this.ofType(type, members);
      const pointee = own.length === 0 ? this.types.pointee(type) : undefined;
      return pointee ? this.ofType(pointee, members) : own;
    }
    const qualifier = call.qualifier?.split('::').at(-1);
    if (qualifier) {
      const lineage = this.types.lineage(qualifier);
      return named.filter((each) =>
        [...each.namespaces, each.kind === 'function' ? each.owner : undefined].some(
          (name) => name && lineage.includes(name),
        ),
      );
    }
    const { owner, namespaces } = this.routine;
    const own = named.filter((each) => isMember(each) && owner && this.types.mayDispatch(owner, each.owner!));
    const inherited = own.filter((each) => this.types.isRelated(owner!, each.owner!));
    if (own.length > 0 && qualifier === undefined) return inherited.length > 0 ? inherited : own;
    const free = named.filter((each) => !isMember(each) || namespaces.includes(each.owner!));
    // A macro may be meant for use inside a class's methods.
    return free.length === 0 && this.routine.kind === 'macro' && selfDescribing(call.name) ? named : free;
  }

  /** Those of some methods of one name that a call on a `type` can reach. */
  private ofType(type: string, methods: Routine[]): Routine[] {
    const reached = methods.filter((each) => this.types.mayDispatch(type, each.owner!));
    // A type with no definition may be an alias or a template parameter, so the method's name alone decides.
    if (reached.length === 0 && this.types.mayBeAlias(type))
      return methods.filter(({ name }) => !isCommonMethod(name));
    // A `Timer` with a `Start` of its own is no `GpuTimerImpl`, whatever the bases of that are.
    const related = reached.filter((each) => this.types.isRelated(type, each.owner!));
    if (related.some(({ owner, text }) => owner === type && !IS_EMPTY.test(text)) && !saysNothing(type))
      return related;
    // Many classes have an `Impl` of their own.
    return reached.length > 1 && saysNothing(type) ? preferring(this.routine.owner ?? '', reached) : reached;
  }

  /** An object of unknown type is most likely of a class that the caller's headers declare. */
  private declaredAmong(methods: Routine[]): Routine[] {
    if (methods.length < 2 || this.routine.kind === 'macro') return methods;
    const declared = methods.filter(({ owner, name }) => this.types.isDeclared(owner!, name));
    return declared.length > 0 ? declared : methods;
  }
}

/** The methods whose class shares a word with `name`, if there are any. */
function preferring(name: string, methods: Routine[]): Routine[] {
  const alike = methods.filter(({ owner }) => resemble(name, owner!));
  return alike.length > 0 ? alike : methods;
}

/** A macro that expands to nothing stands in for the function of its name, in the builds that leave that out. */
const isStub = ({ name, parameters, text }: Routine): boolean =>
  wordsIn(withoutProse(text, 'cpp')).every(
    (word) => word === name || DOES_NOTHING.test(word) || parameters.some((each) => each.name === word),
  );

/** Too few arguments are accepted, since default arguments are often in a declaration that is never read. */
function accepts(
  { kind, parameters, variadic, returnType }: Routine,
  { args, use, mayBeStatement }: Call,
): boolean {
  if (!mayBeStatement && (use.kind === 'value' || use.kind === 'stored') && returnType === 'void')
    return false;
  // `POP()` gives a macro one empty argument.
  const isShort = args.length < parameters.length && (kind !== 'macro' || parameters.length === 1);
  return variadic || args.length === parameters.length || isShort;
}
