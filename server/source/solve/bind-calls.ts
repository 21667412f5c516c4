/** Gives a call its meaning: markup, a hidden jump, a hand-over to a thread, a scope-exit helper, or nothing. */

import { ACCESSOR, ANNOTATES_ZONE } from '../markup/control';
import { isScopeExit } from '../markup/name-hints';
import { truthOf, variablesIn } from '../index/expressions';
import { enforce } from '../index/limits';
import type { Assignment, Call, Jump, Lambda } from '../index/zone-program';
import { ContainerBinder } from './bind-containers';
import { bindEffect, bindEvent, holdInScope } from './bind-effects';
import { HandOverBinder, type Lambdas } from './bind-hand-over';
import { HolderBinder } from './bind-holders';
import { IndirectBinder } from './bind-indirect';
import { type Cursor, exitBy, siteAt } from './cursor';
import { forwardedCall } from './forwarded-call';
import type { Library } from './library';
import {
  depthOf,
  type EventEffect,
  type Instruction,
  isRepeatOf,
  type Mark,
  marksIn,
  shareFamily,
} from './marks';
import { Resolver } from './resolver';
import { type Effect, NEUTRAL, RETURNED, type Summary } from './effects';

const cancelsAmong = (events: EventEffect[], call: Call, at: Cursor): Instruction[] =>
  events.filter(({ event }) => event === 'cancel').map((effect) => bindEvent(effect, call, at, true));

export class CallBinder {
  /** Every call that is markup, once. */
  readonly sites: Mark[] = [];
  readonly indirect: IndirectBinder;
  readonly handOver: HandOverBinder;
  /** The call statements that are not markup. */
  readonly otherStatements: Call[] = [];
  /** The variables that say whether a begin has happened. */
  private readonly signals = new Set<string>();
  private readonly resolver: Resolver;
  private readonly containers: ContainerBinder;
  private readonly holders: HolderBinder;

  constructor(
    private readonly library: Library,
    private readonly lambdas: Lambdas,
    at: Pick<Cursor, 'routine'>,
    /** The variables that the routine returns. */
    private readonly returned: ReadonlySet<string>,
  ) {
    this.resolver = new Resolver(at.routine, library);
    this.containers = new ContainerBinder(this.resolver, this);
    this.holders = new HolderBinder(this.resolver, this);
    this.indirect = new IndirectBinder(library, this.resolver, (...site) => this.mark(...site));
    this.handOver = new HandOverBinder(library, this.resolver, lambdas, this, returned);
  }

  bind(call: Call, at: Cursor): Instruction[] {
    const local = call.receiver ? undefined : at.scope.find(call.name);
    if (local?.lambda) return this.callLocal(local.lambda, call, at, local.isSetWithin);
    const loaded = local && this.indirect.functionIn(local);
    if (loaded && !at.scope.find(loaded)) return this.bind({ ...call, name: loaded }, at);
    const forwarded = forwardedCall(call, this.library);
    if (forwarded) return this.bind(forwarded, at);
    const held = this.containers.call(call, at) ?? this.holders.call(call, at);
    if (held) return held;
    const summary =
      call.use.kind === 'member'
        ? this.resolver.meaningOfMember(call, at.scope)
        : this.resolver.meaningOf(call, at.scope);
    const always = summary.effects.length === 0 ? this.endsOnDestruction(call, at) : [];
    if (summary.effects.length === 0) this.holders.noteIdle(call, at, marksIn(always));
    if (always.length > 0) return [{ kind: 'finally', body: [], always }];
    const indirect = summary === NEUTRAL ? this.indirect.call(call, at) : [];
    if (indirect.length > 0) return indirect;
    if (call.use.kind === 'discarded' && summary.effects.length === 0) this.otherStatements.push(call);
    const isUnknown = summary === NEUTRAL || summary.effects.some(({ uncertainty }) => uncertainty);
    if (isUnknown && !ANNOTATES_ZONE.test(call.name)) for (const { text } of call.args) this.noteEscape(text);
    if (summary !== NEUTRAL)
      return [...this.handOver.call(call, at, summary.spawns), ...this.apply(summary, call, at)];

    if (!at.landings.isCaught || (call.args.length === 0 && ACCESSOR.test(call.name)))
      return this.handOver.call(call, at);
    const thrown = exitBy({ kind: 'jump', how: 'throw', span: call.span }, at);
    const mayThrow: Instruction = {
      kind: 'fork',
      then: [{ ...thrown, hiddenIn: call.name, isGuess: true }],
      else: [],
    };
    return [mayThrow, ...this.handOver.call(call, at)];
  }

  /** `absl::Cleanup cleanup = [&] { … }` is a scope-exit helper with no call to show it. */
  assign({ variable, value }: Assignment, at: Cursor): Instruction[] {
    if (value?.lambda && isScopeExit(at.scope.find(variable)?.type ?? ''))
      return this.handOver.defer(value.lambda, variable, at);
    const released = value && this.holders.assign(variable, value, at);
    if (released) return [released];
    if (variable.endsWith(']')) this.containers.assign(variable, at);
    if (value && !value.text.includes('(')) this.noteEscape(value.text);
    return value && !value.lambda ? this.indirect.assign(variable, value, at) : [];
  }

  /** Binds a local object that begins nothing, but whose destructor ends an earlier zone or cancels a list. */
  private endsOnDestruction(call: Call, at: Cursor): Instruction[] {
    const { use } = call;
    if (use.kind !== 'stored' || call.receiver || call.manualLifetime) return [];
    if (at.scope.find(use.variable)?.isParameter !== false) return [];
    const beginOf = (end: Effect): Mark | undefined =>
      this.sites.findLast((site) => site.role === 'begin' && !site.guard && shareFamily(site, end));
    const owed = this.resolver
      .effectsOfDestructor(call.name)
      .filter((end) => end.role === 'end' && beginOf(end));
    if (at.routine.kind === 'macro' || this.returned.has(use.variable)) {
      // The object lives on in the caller, and so makes a guard of the begin.
      for (const begin of new Set(owed.map(beginOf)))
        if (at.routine.kind === 'macro') holdInScope(begin!, use.variable, at);
        else Object.assign(begin!, { guard: true, handle: RETURNED });
      return [];
    }
    return [
      ...this.mark(owed, call, at),
      ...cancelsAmong(this.resolver.eventsOfDestructor(call.name), call, at),
    ];
  }

  /** A token that is copied or passed on may be ended anywhere. */
  private noteEscape(text: string): void {
    for (const mark of this.sites)
      if (mark.role === 'begin' && !mark.guard && mark.handle && text.includes(mark.handle))
        mark.kept ||= variablesIn(text).includes(mark.handle);
  }

  private apply({ effects, events, exits, goesOn }: Summary, call: Call, at: Cursor): Instruction[] {
    const hidden = exits.map(({ how, label, effects: before }): Instruction => {
      const jump: Jump = {
        kind: 'jump',
        how,
        span: call.span,
        label: typeof label === 'number' ? call.args[label]?.text : label,
      };
      return {
        kind: 'fork',
        then: [
          ...this.mark(before, call, at),
          ...cancelsAmong(events, call, at),
          ...this.jump(jump, call, at),
        ],
        else: [],
      };
    });
    const isWatched = [call.name, call.qualifier ?? ''].some((word) =>
      this.library.catalogue.isWatched(word),
    );
    // Ends come before the call's events, and begins after: a wrapper ends its zone before it finishes the list.
    const [ends, begins] = [
      effects.filter(({ role }) => role === 'end'),
      effects.filter(({ role }) => role !== 'end'),
    ];
    return [
      ...hidden,
      ...this.mark(ends, call, at),
      ...events.map((effect) => bindEvent(effect, call, at, effect.through?.isWatched ?? isWatched)),
      ...this.mark(begins, call, at),
      ...(goesOn ? [] : [{ kind: 'halt' } as const]),
    ];
  }

  private jump(jump: Jump, call: Call, at: Cursor): Instruction[] {
    const { how } = jump;
    return how === 'halt' ? [{ kind: 'halt' }] : [{ ...exitBy({ ...jump, how }, at), hiddenIn: call.name }];
  }

  mark(effects: Effect[], call: Call, at: Cursor): Instruction[] {
    const bound = effects.flatMap((effect) =>
      this.underSignal(effect, call, bindEffect(effect, call, at, this.returned)),
    );
    for (const mark of marksIn(bound)) {
      enforce.wrapperDepth(depthOf(mark));
      const previous = this.sites.at(-1);
      if (mark.role === 'end' && previous?.role === 'end' && isRepeatOf(mark, previous))
        mark.repeats = previous;
      if (mark.uncertainty !== 'balanced') enforce.marks(this.sites.push(mark));
    }
    return bound;
  }

  /** In `began = Begin(); End(began)`, the end happens on just the paths on which the begin did. */
  private underSignal(
    { signalledBy, switches }: Effect,
    { use, args }: Call,
    bound: Instruction[],
  ): Instruction[] {
    if (signalledBy === 'truth' && use.kind === 'stored') this.signals.add(use.variable);
    const signal = switches
      ?.flatMap(({ slot, value, isOn }) => (isOn && !value && args[slot]?.text) || [])
      .find((text) => this.signals.has(text));
    return signal ? [{ kind: 'fork', condition: truthOf(signal), then: bound, else: [] }] : bound;
  }

  private callLocal(lambda: Lambda, call: Call, at: Cursor, mayBeOther = false): Instruction[] {
    const bound = this.lambdas.inline(lambda, at, call.args);
    const marks = marksIn(bound);
    // A lambda that only begins or only ends is a wrapper, and its zones are the call's.
    if (new Set(marks.map(({ role }) => role)).size === 1)
      for (const mark of marks) {
        const argument = call.args[lambda.parameters.findIndex(({ name }) => name === mark.name?.text)];
        const { span, layout, callee } = siteAt(at, call);
        Object.assign(mark, { span, layout, callee, name: argument ?? mark.name });
        if (mayBeOther) mark.uncertainty = 'unknown';
      }
    return bound;
  }
}
