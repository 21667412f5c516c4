/** Walks every path of a bound program for one family of marks. Paths that have become equal are merged. */

import { enforce } from '../index/limits';
import type { Assignment } from '../index/zone-program';
import { assign, decide, type Facts, factsKey, forget, NO_FACTS, reads, type Tracking } from './branch-facts';
import {
  type Event,
  type Exit,
  type Finally,
  type Fork,
  type Instruction,
  type Landing,
  leavesRoutine,
  type Mark,
  type Repeat,
  shareFamily,
} from './marks';
import type { Partners } from './partners';
import { endsPass, type Inside, leavesFiber, losesPass, type Pass, uniteInside } from './surroundings';
import { areDifferentLists, endsWhereBegun } from './targets';

/** A first round, and one that starts from what a round leaves behind. */
const LOOP_ROUNDS = 2;

export interface OpenZone {
  begin: Mark;
  /** The first exit that jumped over an end of it. */
  skippedBy?: Exit;
  /** Something doubtful may have closed it. */
  excused?: boolean;
  /** The call that has thrown its list away, after which it needs no end and may not have one. */
  cancelledBy?: Event;
}

export interface Path {
  open: readonly OpenZone[];
  /** Ends that found nothing to close. */
  strays: readonly Mark[];
  /** Something doubtful may have begun a zone, so that no later end is a stray. */
  lenient: boolean;
  facts: Facts;
  inside?: Inside;
  /** The pairs made on the way here, as bits that index `Walk.pairs`. Merging paths unites them. */
  paired: bigint;
}

export interface Pair {
  begin: Mark;
  end: Mark;
}

/** An event that happens while a zone is open. */
export interface Encounter {
  begin: Mark;
  event: Event;
}

export interface Ending {
  path: Path;
  /** Absent when the path runs off the end. */
  exit?: Exit;
}

export interface Walk {
  endings: Ending[];
  pairs: Pair[];
  encounters: Encounter[];
  /** Ends that come while the innermost zone is a guard's. */
  intrusions: Pair[];
  passes: Pass[];
  /** For each mark, what `Mark.inside` is to say. */
  entries: Map<Mark, Set<Event | undefined>>;
}

export interface Subject {
  program: Instruction[];
  marks: ReadonlySet<Mark>;
  tracking: Tracking;
}

/** Without `partners`, an end closes the innermost zone, as it does at run time. With them, the one meant. */
export function walk(subject: Subject, partners?: Partners): Walk {
  return new Walker(subject, partners).walk();
}

export const pairsOn = (path: Path, { pairs }: Walk): Pair[] =>
  pairs.filter((_, index) => (path.paired >> BigInt(index)) & 1n);

class Walker {
  private readonly pairs: Pair[] = [];
  private readonly encounters = new Map<string, Encounter>();
  private readonly intrusions = new Map<Mark, Pair>();
  private readonly passes: Pass[] = [];
  private readonly entries: Walk['entries'] = new Map();
  /** Paths that have taken an exit and not yet reached its landing. */
  private jumping: Required<Ending>[] = [];
  private steps = 0;

  constructor(
    private readonly subject: Subject,
    private readonly partners?: Partners,
  ) {}

  walk(): Walk {
    const { program } = this.subject;
    const ended = this.run(program, [{ open: [], strays: [], lenient: false, facts: NO_FACTS, paired: 0n }]);
    // What is still jumping, and not out of the routine, has jumped backwards.
    if (this.jumping.some(({ exit }) => !leavesRoutine(exit))) ended.push(...this.run(program, []));
    const left = this.jumping.filter(({ exit }) => leavesRoutine(exit));
    return {
      endings: [...ended.map((path) => ({ path })), ...left],
      pairs: this.pairs,
      encounters: [...this.encounters.values()],
      intrusions: [...this.intrusions.values()],
      passes: this.passes,
      entries: this.entries,
    };
  }

  private run(program: Instruction[], incoming: Path[]): Path[] {
    let paths = incoming;
    for (const instruction of program) {
      enforce.walk((this.steps += paths.length + 1));
      paths = this.step(instruction, paths);
      const expired = this.subject.tracking.expiring.get(instruction);
      if (expired) paths = this.expire(expired, paths);
    }
    return paths;
  }

  private expire(subjects: string[], paths: Path[]): Path[] {
    const fresh = (path: Path): Path => ({
      ...path,
      facts: forget(path.facts, (subject) => subjects.includes(subject)),
    });
    this.jumping = this.jumping.map(({ exit, path }) => ({ exit, path: fresh(path) }));
    return merge(paths.map(fresh));
  }

  private step(instruction: Instruction, paths: Path[]): Path[] {
    switch (instruction.kind) {
      case 'mark':
        return this.subject.marks.has(instruction)
          ? merge(paths.map((path) => this.mark(instruction, this.noteInside(instruction, path))))
          : paths;
      case 'event':
        return this.event(instruction, paths);
      case 'assign':
        return this.assign(instruction, paths);
      case 'fork':
        return this.fork(instruction, paths);
      case 'repeat':
        return this.repeat(instruction, paths);
      case 'finally':
        return this.finally(instruction, paths);
      case 'exit':
        for (const path of paths)
          this.jumping.push({ exit: instruction, path: this.leave(instruction, path) });
        return [];
      case 'landing':
        return merge([...paths, ...this.land(instruction)]);
      case 'doubt':
        if (!instruction.about.some((mark) => this.subject.marks.has(mark))) return paths;
        return merge(paths.map((path) => ({ ...excuse(path), lenient: true })));
      case 'halt':
        return [];
    }
  }

  private event(event: Event, paths: Path[]): Path[] {
    if (event.event === 'cancel') return merge(paths.map((path) => cancel(event, path)));
    for (const { begin, excused } of paths.flatMap(({ open }) => open))
      if (!excused && !begin.thread) this.encounter(begin, event);
    const enters = event.event === 'enterPass' || event.event === 'enterFiber';
    if (enters && [...this.subject.marks].some(({ apis }) => apis.includes(event.api!)))
      return merge(paths.map((path) => ({ ...path, inside: { entry: event, marks: [] } })));
    for (const { inside } of paths)
      if (inside && endsPass(event, inside.entry)) this.passes.push({ ...inside, exit: event });
    return leave(paths, (entry) => endsPass(event, entry) || leavesFiber(event, entry));
  }

  private encounter(begin: Mark, event: Event): void {
    this.encounters.set(`${begin.order} ${event.order}`, { begin, event });
  }

  private assign(assignment: Assignment, incoming: Path[]): Path[] {
    const paths = leave(incoming, (entry) => losesPass(assignment, entry));
    const { subjects } = this.subject.tracking;
    if (![...subjects].some((subject) => reads(subject, assignment.variable))) return paths;
    return merge(
      paths.flatMap((path) => assign(assignment, path.facts, subjects).map((facts) => ({ ...path, facts }))),
    );
  }

  private noteInside(mark: Mark, path: Path): Path {
    const { inside } = path;
    this.entries.set(mark, (this.entries.get(mark) ?? new Set<Event | undefined>()).add(inside?.entry));
    return inside ? { ...path, inside: { ...inside, marks: [...inside.marks, mark] } } : path;
  }

  private split(condition: Fork['condition'], paths: Path[], tracked: ReadonlySet<string>): [Path[], Path[]] {
    if (!condition) return [paths, paths];
    const [yes, no]: [Path[], Path[]] = [[], []];
    for (const path of paths)
      for (const { facts, holds } of decide(condition, path.facts, tracked))
        (holds ? yes : no).push({ ...path, facts });
    return [yes, no];
  }

  private fork(fork: Fork, paths: Path[]): Path[] {
    const [yes, no] = this.split(fork.condition, paths, this.subject.tracking.subjects);
    return merge([...this.run(fork.then, yes), ...this.run(fork.else, no)]);
  }

  private repeat({ condition, testsLast, body }: Repeat, incoming: Path[]): Path[] {
    // Nothing is learnt from a loop's condition: whatever ends the loop is bound to change it.
    const test = (paths: Path[]): [Path[], Path[]] => this.split(condition, paths, new Set());
    const [entering, done] = testsLast ? [incoming, []] : test(incoming);
    const jumpsBefore = this.jumping.length;
    const seen = new Set<string>();
    const finished = [...done];
    let paths = entering;
    for (let round = 0; round === 0 || (round < LOOP_ROUNDS && paths.length > 0); round++) {
      for (const path of paths) seen.add(keyOf(path));
      const [again, leaving] = test(this.run(body, paths));
      finished.push(...leaving);
      // A main loop has no way out. Its rounds must balance all the same.
      if (finished.length === 0 && this.jumping.length === jumpsBefore && round > 0) finished.push(...again);
      paths = again.filter((path) => !seen.has(keyOf(path)) || (finished.length === 0 && round === 0));
    }
    return merge(finished);
  }

  private finally({ body, always }: Finally, paths: Path[]): Path[] {
    const outer = this.jumping;
    this.jumping = [];
    const through = this.run(body, paths);
    const leaving = this.jumping;
    this.jumping = outer;
    for (const { exit, path } of leaving)
      for (const after of this.run(always, [path])) this.jumping.push({ exit, path: after });
    return this.run(always, through);
  }

  private land(landing: Landing): Path[] {
    const arriving = this.jumping.filter(({ exit }) => exit.to === landing);
    if (arriving.length > 0) this.jumping = this.jumping.filter(({ exit }) => exit.to !== landing);
    return arriving.map(({ path }) => path);
  }

  private leave(exit: Exit, path: Path): Path {
    if (!exit.jump || !this.partners) return path;
    const skips = (end: Mark): boolean =>
      !end.implicit && exit.order < end.order && end.order < exit.to.order;
    const open = path.open.map((zone) =>
      !zone.skippedBy && this.partners!.of(zone.begin).some(skips) ? { ...zone, skippedBy: exit } : zone,
    );
    return { ...path, open };
  }

  private mark(mark: Mark, path: Path): Path {
    enforce.unbalanced(path.open.length + path.strays.length);
    if (mark.doubt) return mark.role === 'begin' ? { ...path, lenient: true } : excuse(path);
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
    return path.lenient || mark.implicit ? path : { ...path, strays: [...path.strays, mark] };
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
      if (end.incidental || partners.of(end).length > 0)
        return candidates.findLast(({ begin }) => partners.of(begin).length === 0);
    }
    return candidates.findLast(({ begin }) => endsWhereBegun(begin, end)) ?? candidates.at(-1);
  }

  private bitOf(begin: Mark, end: Mark): bigint {
    const known = this.pairs.findIndex((pair) => pair.begin === begin && pair.end === end);
    return 1n << BigInt(known >= 0 ? known : this.pairs.push({ begin, end }) - 1);
  }
}

const excuse = (path: Path): Path => ({
  ...path,
  open: path.open.map(({ begin }) => ({ begin, excused: true })),
});

function cancel(event: Event, path: Path): Path {
  const list = event.target?.text;
  const open = path.open.map((zone): OpenZone => {
    const { begin } = zone;
    const own = begin.target?.text;
    if (zone.excused || !begin.apis.includes(event.api!) || (list && own && areDifferentLists(list, own)))
      return zone;
    // A wrapper may cancel on some of its paths only.
    return { begin, excused: true, cancelledBy: own === list && !event.through ? event : undefined };
  });
  return { ...path, open };
}

/** Takes paths out of the pass or fiber that they are in, if `isLeft` says so. */
function leave(paths: Path[], isLeft: (entry: Event) => boolean): Path[] {
  const leaves = ({ inside }: Path): boolean => inside !== undefined && isLeft(inside.entry);
  return paths.some(leaves)
    ? merge(paths.map((path) => (leaves(path) ? { ...path, inside: undefined } : path)))
    : paths;
}

function keyOf({ open, strays, lenient, facts, inside }: Path): string {
  const zones = open.map(
    ({ begin, skippedBy, excused, cancelledBy }) =>
      `${begin.order}:${excused ? '?' : ''}${(excused ? cancelledBy : skippedBy)?.order ?? ''}`,
  );
  return `${zones.join()}|${strays.map(({ order }) => order).join()}|${String(lenient)}|${inside?.entry.order ?? ''}|${factsKey(facts)}`;
}

function merge(paths: Path[]): Path[] {
  if (paths.length < 2) return paths;
  const merged = new Map<string, Path>();
  for (const path of paths) {
    const key = keyOf(path);
    const twin = merged.get(key);
    merged.set(
      key,
      twin
        ? { ...twin, paired: twin.paired | path.paired, inside: uniteInside(twin.inside, path.inside) }
        : path,
    );
  }
  enforce.paths(merged.size);
  return [...merged.values()];
}
