/** Follows the control flow of a bound program along every path, for one family of marks. */

import { enforce } from '../index/limits';
import type { Assignment } from '../index/zone-program';
import { assign, decide, forget, NO_FACTS, reads, type Tracking } from './branch-facts';
import {
  type Exit,
  type Finally,
  type Fork,
  type Instruction,
  type Landing,
  leavesRoutine,
  type Mark,
  marksIn,
  type Pair,
  type Repeat,
  uncertainIn,
} from './marks';
import type { Partners } from './partners';
import { keyOf, leavePass, losesPass, merge, type Path, withZonesMaybeClosed } from './paths';
import { type Observations, ZoneStack } from './zone-stack';

/** Loops run twice: the first iteration, and one that starts from the state which an iteration leaves. */
const LOOP_ROUNDS = 2;

export interface Ending {
  path: Path;
  /** Absent when the path runs off the end. */
  exit?: Exit;
}

export interface Walk extends Observations {
  endings: Ending[];
}

export interface Subject {
  program: Instruction[];
  marks: ReadonlySet<Mark>;
  tracking: Tracking;
}

export function walk(subject: Subject, partners?: Partners): Walk {
  return new Walker(subject, partners).walk();
}

export const pairsOn = (path: Path, { pairs }: Walk): Pair[] =>
  pairs.filter((_, index) => (path.paired >> BigInt(index)) & 1n);

class Walker {
  /** Paths that have taken an exit and not yet reached its landing. */
  private jumping: Required<Ending>[] = [];
  private steps = 0;
  private readonly zones: ZoneStack;

  constructor(
    private readonly subject: Subject,
    private readonly partners?: Partners,
  ) {
    this.zones = new ZoneStack(subject.marks, partners);
  }

  walk(): Walk {
    const { program } = this.subject;
    const ended = this.run(program, [
      { open: [], strays: [], mayHaveBegun: false, facts: NO_FACTS, paired: 0n },
    ]);
    // Paths that have neither landed nor left the routine have jumped backwards, so the program runs once more for
    // them.
    if (this.jumping.some(({ exit }) => !leavesRoutine(exit))) ended.push(...this.run(program, []));
    const left = this.jumping.filter(({ exit }) => leavesRoutine(exit));
    return { endings: [...ended.map((path) => ({ path })), ...left], ...this.zones.observations };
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
        return this.zones.mark(instruction, paths);
      case 'event':
        return this.zones.event(instruction, paths);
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
      case 'uncertainty':
        if (!instruction.about.some((mark) => this.subject.marks.has(mark))) return paths;
        return merge(paths.map((path) => ({ ...withZonesMaybeClosed(path), mayHaveBegun: true })));
      case 'halt':
        return [];
    }
  }

  private assign(assignment: Assignment, incoming: Path[]): Path[] {
    const paths = leavePass(incoming, (entry) => losesPass(assignment, entry));
    const { subjects } = this.subject.tracking;
    if (![...subjects].some((subject) => reads(subject, assignment.variable))) return paths;
    return merge(
      paths.flatMap((path) => assign(assignment, path.facts, subjects).map((facts) => ({ ...path, facts }))),
    );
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
    // The data that decides whether a call begins a zone also decides how often the loop runs.
    const mayBegin = [
      ...marksIn(body).filter(({ uncertainty }) => uncertainty && uncertainty !== 'balanced'),
      ...uncertainIn(body),
    ].some((mark) => mark.role === 'begin' && this.subject.marks.has(mark));
    const finished = done.map((path) => (mayBegin ? { ...path, mayHaveBegun: true } : path));
    let paths = entering;
    for (let round = 0; round === 0 || (round < LOOP_ROUNDS && paths.length > 0); round++) {
      for (const path of paths) seen.add(keyOf(path));
      const [again, leaving] = test(this.run(body, paths));
      finished.push(...leaving);
      // A main loop has no exit, but its iterations must still balance.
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
    // A zone from an earlier round is meant to outlive its round.
    const isCarried = (begin: Mark): boolean => exit.jump!.how === 'continue' && begin.order > exit.order;
    const open = path.open.map((zone) =>
      !zone.skippedBy && !isCarried(zone.begin) && this.partners!.of(zone.begin).some(skips)
        ? { ...zone, skippedBy: exit }
        : zone,
    );
    return { ...path, open };
  }
}
