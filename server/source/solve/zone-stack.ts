/** What a begin, an end or an event does to the zones that are open on a path, and the record of it. */

import { memoised } from '../../collections';
import { enforce } from '../index/limits';
import { chainOf, type Event, type Mark, type Pair, shareFamily } from './marks';
import type { Partners } from './partners';
import {
  cancel,
  endsPass,
  leavePass,
  leavesFiber,
  merge,
  type OpenZone,
  type Pass,
  type Path,
  withZonesMaybeClosed,
} from './paths';
import { endsWhereBegun } from './targets';

/** An event that happens while a zone is open. */
export interface EventInZone {
  begin: Mark;
  event: Event;
}

export interface Observations {
  pairs: Pair[];
  eventsInZones: EventInZone[];
  /** Ends that come while the innermost zone is a guard's. */
  guardConflicts: Pair[];
  passes: Pass[];
  /** The value of `Mark.inside` for each mark. */
  entries: Map<Mark, Set<Event | undefined>>;
}

/**
 * A callee that ends a zone if its flag says so is likelier to mean its own than its caller's, if it does other work or
 * the caller has begun the zone without the callee's class.
 */
function mayEndItsOwn(end: Mark, begin: Mark): boolean {
  if (!end.onlyIfOpen || begin.isSideEffect) return false;
  const keeper = chainOf(end).findLast(({ onlyIfOpen }) => onlyIfOpen)!.routine.owner;
  const isForeign = keeper !== undefined && chainOf(begin).every(({ routine }) => routine.owner !== keeper);
  return end.isSideEffect === true || isForeign;
}

export class ZoneStack {
  private readonly pairs: Pair[] = [];
  private readonly eventsInZones = new Map<string, EventInZone>();
  private readonly guardConflicts = new Map<Mark, Pair>();
  private readonly passes: Pass[] = [];
  private readonly entries: Observations['entries'] = new Map();

  /** Without `partners`, an end closes the innermost zone, as it does at run time. With them, the one meant. */
  constructor(
    private readonly marks: ReadonlySet<Mark>,
    private readonly partners?: Partners,
  ) {}

  get observations(): Observations {
    const { pairs, passes, entries } = this;
    return {
      pairs,
      passes,
      entries,
      eventsInZones: [...this.eventsInZones.values()],
      guardConflicts: [...this.guardConflicts.values()],
    };
  }

  mark(mark: Mark, paths: Path[]): Path[] {
    return this.marks.has(mark)
      ? merge(paths.map((path) => this.apply(mark, this.noteInside(mark, path))))
      : paths;
  }

  event(event: Event, paths: Path[]): Path[] {
    if (event.event === 'cancel') return merge(paths.map((path) => cancel(event, path)));
    for (const { begin, mayBeClosed } of paths.flatMap(({ open }) => open))
      if (!mayBeClosed && !begin.thread) this.noteEventInZone(begin, event);
    const enters = event.event === 'enterPass' || event.event === 'enterFiber';
    if (enters && [...this.marks].some(({ apis }) => apis.includes(event.api!)))
      return merge(paths.map((path) => ({ ...path, inside: { entry: event, marks: [] } })));
    for (const { inside } of paths)
      if (inside && endsPass(event, inside.entry)) this.passes.push({ ...inside, exit: event });
    return leavePass(paths, (entry) => endsPass(event, entry) || leavesFiber(event, entry));
  }

  private noteEventInZone(begin: Mark, event: Event): void {
    this.eventsInZones.set(`${begin.order} ${event.order}`, { begin, event });
  }

  private noteInside(mark: Mark, path: Path): Path {
    const { inside } = path;
    memoised(this.entries, mark, () => new Set<Event | undefined>()).add(inside?.entry);
    return inside ? { ...path, inside: { ...inside, marks: [...inside.marks, mark] } } : path;
  }

  private apply(mark: Mark, path: Path): Path {
    enforce.unbalanced(path.open.length + path.strays.length);
    if (mark.uncertainty && mark.role === 'begin') return { ...path, mayHaveBegun: true };
    if (mark.uncertainty) return mark.uncertainty === 'balanced' ? path : withZonesMaybeClosed(path);
    if (mark.role === 'begin') {
      // A holder that is given a new guard destroys the old one.
      const open = mark.guard ? path.open.filter(({ begin }) => begin.handle !== mark.handle) : path.open;
      return { ...path, open: [...open, { begin: mark }] };
    }
    this.noteGuardConflict(mark, path);
    const zone = this.zoneClosedBy(mark, path.open);
    if (zone && mayEndItsOwn(mark, zone.begin)) return withZonesMaybeClosed(path);
    if (zone) {
      if (zone.cancelledBy) this.noteEventInZone(zone.begin, zone.cancelledBy);
      const open = path.open.filter((other) => other !== zone);
      return { ...path, open, paired: path.paired | this.bitOf(zone.begin, mark) };
    }
    const isTolerated = mark.implicit ?? (path.mayHaveBegun && !this.partners?.isStray(mark));
    return isTolerated ? path : { ...path, strays: [...path.strays, mark] };
  }

  private noteGuardConflict(end: Mark, { open, mayHaveBegun }: Path): void {
    if (end.handle !== undefined || end.isSideEffect || mayHaveBegun) return;
    const innermost = open.findLast(({ begin }) => shareFamily(begin, end) && endsWhereBegun(begin, end));
    if (innermost?.begin.guard && !innermost.begin.target?.mayBeThread)
      this.guardConflicts.set(end, { begin: innermost.begin, end });
  }

  private zoneClosedBy(end: Mark, open: readonly OpenZone[]): OpenZone | undefined {
    const candidates = open.filter(({ begin }) => begin.handle === end.handle && shareFamily(begin, end));
    const { partners } = this;
    if (partners && end.handle === undefined) {
      const meant = candidates.findLast(({ begin }) => partners.of(end).includes(begin));
      if (meant) return meant;
      if (end.isSideEffect || partners.of(end).length > 0 || partners.isSurplus(end))
        return candidates.findLast(({ begin }) => partners.of(begin).length === 0);
      // A zone that a callee leaves open as a side effect does not take the end of a zone that is begun here.
      const written = candidates.findLast(({ begin }) => !begin.isSideEffect);
      if (written && candidates.at(-1)!.begin.isSideEffect && partners.of(written.begin).length === 0)
        return written;
    }
    return candidates.findLast(({ begin }) => endsWhereBegun(begin, end)) ?? candidates.at(-1);
  }

  private bitOf(begin: Mark, end: Mark): bigint {
    const known = this.pairs.findIndex((pair) => pair.begin === begin && pair.end === end);
    return 1n << BigInt(known >= 0 ? known : this.pairs.push({ begin, end }) - 1);
  }
}
