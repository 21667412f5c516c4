/** What a begin, an end or an event does to the zones that are open on a path, and the record of it. */

import { enforce } from '../index/limits';
import { type Event, type Mark, shareFamily } from './marks';
import type { Partners } from './partners';
import { cancel, excuse, leavePass, merge, type OpenZone, type Path } from './paths';
import { endsPass, leavesFiber, type Pass } from './surroundings';
import { endsWhereBegun } from './targets';

export interface Pair {
  begin: Mark;
  end: Mark;
}

/** An event that happens while a zone is open. */
export interface Encounter {
  begin: Mark;
  event: Event;
}

export interface Observations {
  pairs: Pair[];
  encounters: Encounter[];
  /** Ends that come while the innermost zone is a guard's. */
  intrusions: Pair[];
  passes: Pass[];
  /** For each mark, what `Mark.inside` is to say. */
  entries: Map<Mark, Set<Event | undefined>>;
}

export class ZoneStack {
  private readonly pairs: Pair[] = [];
  private readonly encounters = new Map<string, Encounter>();
  private readonly intrusions = new Map<Mark, Pair>();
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
      encounters: [...this.encounters.values()],
      intrusions: [...this.intrusions.values()],
    };
  }

  mark(mark: Mark, paths: Path[]): Path[] {
    return this.marks.has(mark)
      ? merge(paths.map((path) => this.apply(mark, this.noteInside(mark, path))))
      : paths;
  }

  event(event: Event, paths: Path[]): Path[] {
    if (event.event === 'cancel') return merge(paths.map((path) => cancel(event, path)));
    for (const { begin, excused } of paths.flatMap(({ open }) => open))
      if (!excused && !begin.thread) this.encounter(begin, event);
    const enters = event.event === 'enterPass' || event.event === 'enterFiber';
    if (enters && [...this.marks].some(({ apis }) => apis.includes(event.api!)))
      return merge(paths.map((path) => ({ ...path, inside: { entry: event, marks: [] } })));
    for (const { inside } of paths)
      if (inside && endsPass(event, inside.entry)) this.passes.push({ ...inside, exit: event });
    return leavePass(paths, (entry) => endsPass(event, entry) || leavesFiber(event, entry));
  }

  private encounter(begin: Mark, event: Event): void {
    this.encounters.set(`${begin.order} ${event.order}`, { begin, event });
  }

  private noteInside(mark: Mark, path: Path): Path {
    const { inside } = path;
    this.entries.set(mark, (this.entries.get(mark) ?? new Set<Event | undefined>()).add(inside?.entry));
    return inside ? { ...path, inside: { ...inside, marks: [...inside.marks, mark] } } : path;
  }

  private apply(mark: Mark, path: Path): Path {
    enforce.unbalanced(path.open.length + path.strays.length);
    if (mark.doubt && mark.role === 'begin') return { ...path, lenient: true };
    if (mark.doubt) return mark.doubt === 'balanced' ? path : excuse(path);
    if (mark.role === 'begin') {
      // A holder that is given a new guard destroys the old one.
      const open = mark.guard ? path.open.filter(({ begin }) => begin.handle !== mark.handle) : path.open;
      return { ...path, open: [...open, { begin: mark }] };
    }
    this.noteIntrusion(mark, path);
    const zone = this.zoneClosedBy(mark, path.open);
    if (zone) {
      if (zone.cancelledBy) this.encounter(zone.begin, zone.cancelledBy);
      const open = path.open.filter((other) => other !== zone);
      return { ...path, open, paired: path.paired | this.bitOf(zone.begin, mark) };
    }
    const isExcused = mark.implicit ?? (path.lenient && !this.partners?.isStray(mark));
    return isExcused ? path : { ...path, strays: [...path.strays, mark] };
  }

  private noteIntrusion(end: Mark, { open, lenient }: Path): void {
    if (end.handle !== undefined || end.incidental || lenient) return;
    const innermost = open.findLast(({ begin }) => shareFamily(begin, end) && endsWhereBegun(begin, end));
    if (innermost?.begin.guard && !innermost.begin.target?.mayBeThread)
      this.intrusions.set(end, { begin: innermost.begin, end });
  }

  private zoneClosedBy(end: Mark, open: readonly OpenZone[]): OpenZone | undefined {
    const candidates = open.filter(({ begin }) => begin.handle === end.handle && shareFamily(begin, end));
    const { partners } = this;
    if (partners && end.handle === undefined) {
      const meant = candidates.findLast(({ begin }) => partners.of(end).includes(begin));
      if (meant) return meant;
      if (end.incidental || partners.of(end).length > 0 || partners.isSurplus(end))
        return candidates.findLast(({ begin }) => partners.of(begin).length === 0);
      // What a callee leaves open by accident does not take the end of a zone that is written here.
      const written = candidates.findLast(({ begin }) => !begin.incidental);
      if (written && candidates.at(-1)!.begin.incidental && partners.of(written.begin).length === 0)
        return written;
    }
    return candidates.findLast(({ begin }) => endsWhereBegun(begin, end)) ?? candidates.at(-1);
  }

  private bitOf(begin: Mark, end: Mark): bigint {
    const known = this.pairs.findIndex((pair) => pair.begin === begin && pair.end === end);
    return 1n << BigInt(known >= 0 ? known : this.pairs.push({ begin, end }) - 1);
  }
}
