/** Binds the lambdas and functions that a call is given: they run later, apart, or on another thread. */

import { JOB_ENTRIES, PASSES_ON, RUNS_ON_OUTCOME } from '../markup/control';
import type { ThreadBoundary } from '../markup/dialect';
import { isScopeExit } from '../markup/name-hints';
import type { Call, Expression, Lambda, Span } from '../index/zone-program';
import { unicode } from '../unicode';
import { bindEffect, holdInScope, type MarkBinder } from './bind-effects';
import type { Cursor } from './cursor';
import { asUncertain, type Effect } from './effects';
import {
  endsOfMovedGuards,
  functionsGivenTo,
  handsOnParameter,
  isDismissed,
  lambdasGivenTo,
  lambdasInFields,
  noteCapturedLists,
  onThread,
  spawnerOf,
} from './hand-over';
import type { Library } from './library';
import { type Instruction, type Mark, marksIn, shareFamily } from './marks';
import type { Resolver } from './resolver';

/** The ways in which the binder of control flow can treat a lambda. */
export interface Lambdas {
  /** Binds its body in place, as for a call of it. */
  inline(lambda: Lambda, at: Cursor, args?: Expression[]): Instruction[];
  /** Checks it as a routine of its own, and returns marks for the begins and ends that it leaves unpaired. */
  apart(lambda: Lambda, at: Cursor): Mark[];
}

const asUnknown = (mark: Mark): Mark => ({ ...mark, uncertainty: 'unknown' });

export class HandOverBinder {
  /** The calls that hand work to another thread. */
  readonly toThreads: { spawner: string; span: Span }[] = [];
  /** Functions that are passed a lambda with an unpaired begin or end. Their definitions show where it runs. */
  readonly possibleSpawners: string[] = [];
  /** Set if the routine hands one of its own parameters to a thread. */
  spawns?: ThreadBoundary;

  constructor(
    private readonly library: Library,
    private readonly resolver: Resolver,
    private readonly lambdas: Lambdas,
    private readonly calls: MarkBinder,
    private readonly returned: ReadonlySet<string>,
  ) {}

  /** @param holder The variable of the scope-exit helper. */
  defer(lambda: Lambda, holder: string, at: Cursor): Instruction[] {
    if (isDismissed(holder, at)) return this.lambdas.apart(lambda, at).map(asUnknown);
    const always = this.lambdas.inline(lambda, at);
    const [end, ...more] = at.routine.kind === 'macro' ? marksIn(always) : [];
    const begin = this.calls.sites.findLast(
      (site) =>
        end?.role === 'end' &&
        site.role === 'begin' &&
        site.order < end.order &&
        !site.guard &&
        shareFamily(site, end),
    );
    // The binder fills in the body: the rest of the block.
    if (!begin || more.length > 0) return [{ kind: 'finally', body: [], always }];
    // The helper lives on where the macro is used, and so makes a guard of the macro's begin.
    holdInScope(begin, `(guard ${begin.order})`, at);
    return [];
  }

  /** @param inferred The thread that the callee's definition hands its argument to. */
  call(call: Call, at: Cursor, inferred?: ThreadBoundary): Instruction[] {
    if (PASSES_ON.test(call.name)) return [];
    const boundary =
      this.library.catalogue.threadBoundary(this.resolver.callSite(call, at.scope)) ?? inferred;
    const lambdas = [...lambdasGivenTo(call, at), ...(boundary ? lambdasInFields(call, at) : [])];
    if (lambdas.length > 0 && isScopeExit(call.name)) {
      const holder = call.use.kind === 'stored' ? call.use.variable : '';
      return lambdas.flatMap((lambda) => this.defer(lambda, holder, at));
    }
    const firstInside = this.calls.sites.length;
    const jobs = lambdas.map((lambda) => this.lambdas.apart(lambda, at));
    const moved = lambdas.map((lambda, index) => endsOfMovedGuards(lambda, jobs[index]!, call, at));
    if (!boundary || (boundary.isOnJob && lambdas.length > 0)) {
      if ([...jobs, ...moved].some(({ length }) => length > 0)) this.possibleSpawners.push(call.name);
      const mayNotRun = this.library.catalogue.dialect.keepsCallbacks ?? RUNS_ON_OUTCOME.test(call.name);
      return [...(mayNotRun ? jobs.flat().map(asUnknown) : jobs.flat()), ...this.endsGivenTo(call, at)];
    }
    if (handsOnParameter(call, at)) this.spawns = boundary;
    if (!boundary.serial) noteCapturedLists(this.calls.sites.slice(firstInside), lambdas, call, at);
    const entries = this.entriesOf(boundary, call, at);
    if (jobs.length > 0 || entries.some(({ length }) => length > 0))
      this.toThreads.push({ spawner: spawnerOf(call), span: call.span });
    return [...jobs, ...moved, ...entries].flatMap((marks) => onThread(marks, boundary, call, at));
  }

  /** In `stack.callback(range_pop)`, a zone that is open here is left for other code to end. */
  private endsGivenTo(call: Call, at: Cursor): Instruction[] {
    const begins = this.calls.sites.filter(({ role, guard }) => role === 'begin' && !guard);
    if (begins.length === 0) return [];
    const ends = functionsGivenTo(call, at)
      .flatMap((name) => this.resolver.endsOfNamed(name))
      .filter((end) => begins.some((begin) => shareFamily(begin, end)));
    return this.calls.mark(asUncertain(ends, 'unknown'), call, at);
  }

  /** Binds the functions that the call is given by name, or the method of its job if that is an object. */
  private entriesOf({ isOnJob }: ThreadBoundary, call: Call, at: Cursor): Mark[][] {
    const job = (isOnJob ? call.receiver : call.args[0])?.text ?? '';
    const type =
      this.resolver.typeOf(job, at.scope) ?? unicode(/^new(\w+)/).exec(at.scope.initialValue(job))?.[1];
    const bind = (name: string, effectsOf: (entry: Call) => Effect[]): Mark[] => {
      const entry: Call = {
        ...call,
        name,
        qualifier: type,
        args: [],
        receiver: undefined,
        use: { kind: 'discarded' },
      };
      return marksIn(effectsOf(entry).flatMap((effect) => bindEffect(effect, entry, at, this.returned)));
    };
    return [
      ...functionsGivenTo(call, at).map((name) => bind(name, () => this.resolver.effectsOfEntry(name))),
      ...(type ? JOB_ENTRIES : []).map((name) =>
        bind(name, (entry) => this.resolver.meaningOf(entry, at.scope).effects),
      ),
    ];
  }
}
