/** Binds the calls on a guard, or on the `optional` or pointer that holds one, which begin and end its zone. */

import type { Call, Expression } from '../index/zone-program';
import { FILLS_HOLDER, NO_GUARD, RELEASES_GUARD } from '../markup/control';
import { isLocal, type MarkBinder } from './bind-effects';
import { type Cursor, siteAt } from './cursor';
import type { Instruction, Mark } from './marks';
import type { Resolver } from './resolver';
import type { Variable } from './variables';

export class HolderBinder {
  /** The local objects whose constructors begin no zone, until one is begun by hand, and the ends that they make. */
  private readonly idleObjects = new Map<Variable, Mark[]>();

  constructor(
    private readonly resolver: Resolver,
    private readonly calls: MarkBinder,
  ) {}

  /** To be told of each call that begins and ends nothing. */
  noteIdle({ name, use }: Call, { scope }: Cursor, ends: Mark[]): void {
    const made = use.kind === 'stored' ? scope.find(use.variable) : undefined;
    if (made?.type === name && !made.isPointer) this.idleObjects.set(made, ends);
  }

  /** Undefined unless `call` begins or ends the zone of the object that it is made on. */
  call(call: Call, at: Cursor): Instruction[] | undefined {
    const holder = call.receiver?.text;
    if (holder === undefined) return undefined;
    const fills = FILLS_HOLDER.test(call.name);
    const stored = { kind: 'stored', variable: holder } as const;
    const begun = this.beginIn(holder);
    const local = at.scope.find(holder);
    const isBlank = local !== undefined && (local.contents.length === 0 || this.idleObjects.has(local));
    const endsItself = isBlank && !local.isParameter && this.resolver.endsOneZone(local.type);
    const effects = begun?.guard || endsItself ? this.resolver.meaningOf(call, at.scope).effects : [];
    const stopsEarly = effects.some(({ role }) => role === 'end');
    const begin = effects.length === 1 && effects[0]!.role === 'begin' ? effects[0] : undefined;
    // A guard that has begun nothing as it was made may be begun by hand.
    if (begin && isBlank) {
      // Its destructor ends this zone, and not an earlier one.
      for (const end of this.idleObjects.get(local) ?? []) end.uncertainty = 'temporary';
      this.idleObjects.delete(local);
      return this.calls.mark([{ ...begin, role: 'guard' }], { ...call, use: stored }, at);
    }
    if (!fills && !stopsEarly && !RELEASES_GUARD.test(call.name)) return undefined;
    const type = call.qualifier ?? this.resolver.typeOfVariable(holder, at.scope);
    const guard = type === undefined ? undefined : this.resolver.guardOf(type);
    if (fills && type && guard) {
      const construction: Call = { ...call, name: type, receiver: undefined, use: stored };
      return this.calls.mark(this.resolver.meaningOf(construction, at.scope).effects, construction, at);
    }
    const apis = (begun ?? guard)?.apis;
    if (fills || !apis) return undefined;
    // An end wrapper casts the handle that it is given into a local.
    const given = begun ? undefined : at.scope.onlyValueOf(holder);
    const handle = given !== undefined && at.scope.find(given)?.isParameter ? given : holder;
    const kept = !isLocal(handle, at);
    const end: Mark = {
      ...siteAt(at, call),
      role: 'end',
      apis,
      through: [],
      handle,
      guard: true,
      kept,
    };
    this.calls.sites.push(end);
    return [end];
  }

  /** The end in `holder = nullptr`. */
  assign(holder: string, value: Expression, at: Cursor): Mark | undefined {
    const begun = NO_GUARD.test(value.text) ? this.beginIn(holder) : undefined;
    if (!begun?.guard) return undefined;
    return { ...begun, role: 'end', implicit: true, through: [], order: at.next(), within: at.within };
  }

  private beginIn(holder: string): Mark | undefined {
    return this.calls.sites.findLast(({ role, handle }) => role === 'begin' && handle === holder);
  }
}
