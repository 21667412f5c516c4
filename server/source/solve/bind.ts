/** Reduces a zone program's control flow to forks, loops and jumps, with marks where its calls are markup. */

import { enforce } from '../index/limits';
import {
  type Branch,
  type Call,
  callsIn,
  type Expression,
  type Lambda,
  type Loop,
  RETURN_TYPE,
  returnedValues,
  type Routine,
  type Step,
  type Switch,
  type Try,
} from '../index/zone-program';
import { withoutTestsOf } from '../index/expressions';
import { CallBinder } from './bind-calls';
import { noteLoneGuards } from './bind-effects';
import type { Lambdas } from './bind-hand-over';
import { type Body, type BoundRoutine, withViews } from './bound-routine';
import { Callbacks } from './callbacks';
import { caseAt, continuesCases, hasDefault } from './cases';
import { type Cursor, exitBy, exitTo, labelled, type Landings, newLanding, place, siteAt } from './cursor';
import {
  tolerateBookkeeping,
  tolerateFirstAndLast,
  tolerateInterpreter,
  toleratePause,
  tolerateRebinding,
  tolerateUnwinding,
} from './data-dependent';
import { joinNamedPairs } from './counterparts';
import { eventsIn } from './events';
import type { Library } from './library';
import { byFamily, type Enclosure, type Event, type Instruction, type Mark, marksIn, netOf } from './marks';
import { tolerateLateBegins } from './postponed-labels';
import { leftToCaller } from './summary';
import { apartByList, seenOutside, settleCopies, settleOverloads } from './targets';
import { Scope } from './variables';
import { judge, type Verdict } from './verdict';

const newLandings = (): Landings => ({
  return: newLanding(),
  throw: newLanding(),
  break: newLanding(),
  continue: newLanding(),
  labels: new Map(),
  isCaught: false,
});

export class Binder implements Lambdas {
  /** The verdicts on lambdas that were checked alone. */
  readonly inner: Verdict[] = [];
  readonly innerEvents: Event[] = [];
  private readonly locals = new Set<string>();
  readonly unparsed: { text: string; affectsFlow: boolean }[] = [];
  readonly calls: CallBinder;
  steps = 0;
  private readonly inlining = new Set<Lambda>();
  private readonly returned = new Set<string>();
  readonly callbacks = new Callbacks(this, this.returned);
  private order = 0;

  constructor(
    private readonly routine: Routine,
    private readonly library: Library,
  ) {
    this.calls = new CallBinder(library, this, { routine }, this.returned);
  }

  check(steps: Step[]): BoundRoutine {
    const { routine } = this;
    for (const value of returnedValues(steps)) this.returned.add(value);
    const scope = new Scope(this.order++, undefined, routine.parameters);
    const at: Cursor = { routine, scope, within: [], landings: newLandings(), next: () => this.order++ };
    this.calls.indirect.noteGetter(at);
    // What a macro declares lives on where it is used, so its outermost guards are not ended here.
    const program = routine.kind === 'macro' ? this.sequence(steps, at) : this.scoped(steps, at);
    tolerateUnwinding(program);
    tolerateRebinding(program, this.locals);
    tolerateLateBegins(program, this.library);
    this.callbacks.check(marksIn(program), this.inner);
    const { sites, otherStatements } = this.calls;
    return withViews({ ...this.judged(program), routine, sites, otherStatements, locals: this.locals });
  }

  inline(lambda: Lambda, at: Cursor, args: Expression[] = []): Instruction[] {
    if (this.inlining.has(lambda)) return [];
    this.callbacks.forget(lambda);
    this.inlining.add(lambda);
    const landings = { ...newLandings(), throw: at.landings.throw };
    const entered = { ...this.enter(at, lambda), landings };
    for (const [slot, { name }] of lambda.parameters.entries())
      entered.scope.find(name)!.argument = args[slot] ? at.scope.unalias(args[slot].text) : null;
    const body = this.scoped(lambda.body, entered);
    this.inlining.delete(lambda);
    return [...body, place(landings.return, at)];
  }

  apart(lambda: Lambda, at: Cursor): Mark[] {
    if (this.inlining.has(lambda)) return [];
    this.callbacks.forget(lambda);
    this.inlining.add(lambda);
    const { program, verdicts, uncertainMarks } = this.judged(
      this.scoped(lambda.body, { ...this.enter(at, lambda), landings: newLandings() }),
    );
    this.inlining.delete(lambda);
    this.inner.push(...verdicts);
    this.innerEvents.push(...eventsIn(program));
    const outside = (mark: Mark): Mark => ({
      ...mark,
      target: seenOutside(lambda, mark.target),
      through: [mark],
      within: at.within,
      order: at.next(),
    });
    const left = verdicts.flatMap(({ outcomes }) => leftToCaller(outcomes));
    return [
      ...left.map(({ marks, uncertain }) => ({
        ...outside(marks[0]!),
        through: marks,
        uncertainty: uncertain ? ('data' as const) : undefined,
      })),
      ...uncertainMarks.map(outside),
    ];
  }

  private judged(program: Instruction[]): Body {
    if (marksIn(program).length === 0) return { program, verdicts: [], uncertainMarks: [] };
    settleOverloads(program);
    settleCopies(program);
    joinNamedPairs(marksIn(program));
    toleratePause(program);
    tolerateFirstAndLast(program);
    tolerateBookkeeping(program);
    const marks = marksIn(program).filter(({ uncertainty }) => uncertainty !== 'temporary');
    const verdicts = byFamily(marks)
      .flatMap(apartByList)
      .map((family) => judge(program, family));
    return { program, verdicts, uncertainMarks: marks.filter(({ uncertainty }) => uncertainty) };
  }

  private enter(at: Cursor, lambda?: Lambda): Cursor {
    return { ...at, scope: new Scope(at.next(), at.scope, lambda?.parameters) };
  }

  /** Binds the steps of the scope that `at` has just entered, and ends its guards on every way out. */
  private scoped(steps: Step[], at: Cursor, isArm = false): Instruction[] {
    const body = this.sequence(steps, at);
    noteLoneGuards(steps, at, isArm, this.calls.sites);
    const always = at.scope.guards
      .map((guard): Mark => ({
        ...guard,
        role: 'end',
        implicit: true,
        diesAtOnce: undefined,
        uncertainty: undefined,
        through: guard.endsOfGuard ?? [],
        order: at.next(),
      }))
      .reverse();
    return always.length > 0 ? [{ kind: 'finally', body, always }] : body;
  }

  private sequence(steps: Step[], at: Cursor): Instruction[] {
    const program: Instruction[] = [];
    let rest = program;
    for (const step of steps)
      for (const instruction of this.step(step, at)) {
        rest.push(instruction);
        const isDeferred =
          step.kind !== 'block' && instruction.kind === 'finally' && instruction.body.length === 0;
        if (isDeferred) rest = instruction.body;
      }
    return program;
  }

  private step(step: Step, at: Cursor): Instruction[] {
    enforce.steps(++this.steps);
    switch (step.kind) {
      case 'call':
        if (step.use.kind === 'member' && step.args.length === 1) {
          at.scope.initialise(step.name, step.args[0]!.text);
          this.calls.indirect.notePointer(step.name, step.args[0]!, at);
        }
        if (step.name !== RETURN_TYPE || this.inlining.size > 0) return this.calls.bind(step, at);
        return this.calls.bind({ ...step, name: this.routine.returnType ?? step.name }, at);
      case 'assign':
        at.scope.record(step);
        if (step.declares && !step.declares.isStatic) this.locals.add(step.variable);
        else if (this.routine.kind === 'constructor') at.scope.initialise(step.variable, step.value?.text);
        return [
          step,
          ...this.callbacks.store(step.value?.lambda, at, step.variable),
          ...this.calls.assign(step, at),
        ];
      case 'lambda':
        return this.callbacks.store(step, at);
      case 'suspend': {
        const site = siteAt(at, { name: 'await', span: step.span, indent: 0 });
        return this.library.catalogue.dialect.resumesElsewhere
          ? [{ ...site, kind: 'event', event: 'suspend' }]
          : [];
      }
      case 'unparsed':
        this.unparsed.push(step);
        return [];
      case 'jump':
        return step.how === 'halt' ? [{ kind: 'halt' }] : [exitBy({ ...step, how: step.how }, at)];
      case 'label':
        return [place(labelled(`goto ${step.name}`, at.landings), at)];
      case 'block':
        return this.scoped(step.body, this.enter(at));
      case 'branch':
        return this.branch(step, at);
      case 'switch':
        return this.switch(step, this.enter(at));
      case 'loop':
        return this.loop(step, at);
      case 'try':
        return this.try(step, at);
    }
  }

  private branch({ test: written, then, else: otherwise }: Branch, at: Cursor): Instruction[] {
    // The begin's and the end's entry points are loaded together, so a test of either is no condition.
    const isEntryPoint = (subject: string): boolean =>
      otherwise.length === 0 &&
      (calls(then, subject) || this.library.catalogue.isMarkupName(subject.replace(/.*[.:]/, '')));
    const condition = withoutTestsOf(isEntryPoint, written.condition);
    if (!condition) return this.sequence(then, at);
    const test = { ...written, condition };
    const arm = (steps: Step[], holds: boolean): Instruction[] => {
      const [only] = steps;
      const where = inside(at, { kind: 'arm', test, holds });
      return steps.length === 1 && only?.kind === 'block'
        ? this.scoped(only.body, this.enter(where), true)
        : this.sequence(steps, where);
    };
    const arms = [arm(then, true), arm(otherwise, false)] as const;
    if (arms.every(({ length }) => length === 0)) return [];
    tolerateInterpreter([...arms]);
    if (otherwise.length === 0 && continuesCases(test, at))
      arms[1].push({ kind: 'uncertainty', about: marksIn(arms[0]) });
    return [{ kind: 'fork', condition: test.condition, then: arms[0], else: arms[1] }];
  }

  private switch(step: Switch, at: Cursor): Instruction[] {
    const { arms, fallsThrough } = step;
    const done = newLanding();
    const entries = arms.map(newLanding);
    const dispatch = arms.flatMap(({ test }, index): Instruction[] =>
      test
        ? [{ kind: 'fork', condition: test.condition, then: [exitTo(entries[index]!, at)], else: [] }]
        : [],
    );
    const fallback = entries[arms.findIndex(({ test }) => !test)];
    const landings = fallsThrough ? { ...at.landings, break: done } : at.landings;
    const bodies = arms.map(({ body }, index) => {
      const where = this.enter(inside({ ...at, landings }, caseAt(index, step)));
      return [
        place(entries[index]!, at),
        ...this.scoped(body, where),
        ...(fallsThrough ? [] : [exitTo(done, at)]),
      ];
    });
    tolerateInterpreter(bodies);
    const unmatched: Instruction[] = hasDefault(arms)
      ? []
      : [{ kind: 'uncertainty', about: marksIn(bodies.flat()) }];
    return [...dispatch, ...unmatched, exitTo(fallback ?? done, at), ...bodies.flat(), place(done, at)];
  }

  private loop(loop: Loop, at: Cursor): Instruction[] {
    const { condition, testsLast = false, label } = loop;
    const landings = { ...at.landings, break: newLanding(), continue: newLanding() };
    if (label !== undefined)
      landings.labels.set(`break ${label}`, landings.break).set(`continue ${label}`, landings.continue);
    // `do { … } while (0)` is a block with a way out, not a loop.
    const runsOnce =
      (testsLast && condition?.kind === 'constant' && !condition.value) || fansOut(loop, this.routine);
    const where = runsOnce ? { ...at, landings } : inside({ ...at, landings }, { kind: 'loop', loop });
    const round = [...this.sequence(loop.body, where), place(landings.continue, at)];
    const advance = this.sequence(loop.advance, at);
    const body = [...round, ...advance];
    // `for (int i = (begin(), 0); !i; i++, end())` is how a macro puts a zone around the statement after it.
    const isScope = netOf(marksIn(advance)) < 0 && netOf(marksIn(round)) === 0;
    const rounds: Instruction[] =
      runsOnce || isScope ? body : [{ kind: 'repeat', condition, testsLast, body }];
    return [...rounds, place(landings.break, at)];
  }

  private try({ body, handlers, finally: always }: Try, at: Cursor): Instruction[] {
    const [caught, done] = [newLanding(), newLanding()];
    const landings = handlers.length > 0 ? { ...at.landings, throw: caught, isCaught: true } : at.landings;
    const tried = [...this.sequence(body, { ...at, landings }), exitTo(done, at), place(caught, at)];
    const handled = handlers
      .map((handler) => this.sequence(handler, at))
      .reduce(
        (others, then, index): Instruction[] => (index === 0 ? then : [{ kind: 'fork', then, else: others }]),
        [],
      );
    const whole = [...tried, ...handled, place(done, at)];
    return always.length > 0 ? [{ kind: 'finally', body: whole, always: this.sequence(always, at) }] : whole;
  }
}

/** A method that passes its call on to each of its back ends begins or ends one zone, which each of them keeps. */
function fansOut({ condition, body }: Loop, { name, parameters }: Routine): boolean {
  const [element] = body[0]?.kind === 'block' ? body[0].body : body;
  if (condition || element?.kind !== 'assign' || !element.declares || parameters.length === 0) return false;
  const statements = callsIn(body).filter(({ use }) => use.kind === 'discarded');
  const isPassedOn = (call: Call): boolean =>
    call.name === name && call.receiver?.text === element.variable && call.args.length === parameters.length;
  return statements.length > 0 && statements.every(isPassedOn);
}

/** Whether `steps` call the function pointer `pointer`. */
const calls = (steps: Step[], pointer: string): boolean =>
  steps.some((step) =>
    step.kind === 'block'
      ? calls(step.body, pointer)
      : step.kind === 'call' && step.text.startsWith(`${pointer}(`),
  );

const inside = (at: Cursor, enclosure: Enclosure): Cursor => ({ ...at, within: [...at.within, enclosure] });
