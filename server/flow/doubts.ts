/** Correct code that balances by its data rather than by its shape. Paths cannot show that, so it is doubted. */

import { subjectsOf } from '../source/expressions';
import type { Assignment } from '../source/zone-program';
import { reads } from './branch-facts';
import {
  byFamily,
  childrenOf,
  type Doubt,
  flatten,
  type Instruction,
  type Mark,
  marksIn,
  netOf,
  shareFamily,
} from './marks';

const isPlain = (mark: Mark): boolean => !mark.guard && !mark.thread && mark.handle === undefined;

/** An interpreter begins in one arm and ends in another, and its commands decide whether they balance. */
export function doubtInterpreter(arms: Instruction[][]): void {
  const marksByArm = arms.map((arm) => marksIn(arm).filter(isPlain));
  for (const family of byFamily(marksByArm.flat())) {
    const nets = marksByArm.map((marks) => netOf(marks.filter((mark) => family.includes(mark))));
    if (nets.some((net) => net > 0) && nets.some((net) => net < 0))
      for (const mark of family) mark.doubt ??= 'data';
  }
}

/** Surrounds with doubt each branch and loop that keeps count of open zones in its own way. */
export function doubtBookkeeping(program: Instruction[]): void {
  const marks = marksIn(program).filter(isPlain);
  const records = flatten(program)
    .flatMap(childrenOf)
    .filter((arm) => netOf(arm.filter((each) => each.kind === 'mark')) !== 0)
    .flatMap((arm) => arm.filter(isComputed));

  const visit = (list: Instruction[], carried: Assignment[]): void => {
    for (const each of [...list]) {
      const about = doubtful(each, marks, [...records, ...carried]);
      const doubt: Doubt = { kind: 'doubt', about };
      if (about.length > 0) list.splice(list.indexOf(each), 1, doubt, each, doubt);
      const inner = each.kind === 'repeat' ? [...carried, ...carriedBy(each.body)] : carried;
      for (const children of childrenOf(each)) visit(children, inner);
    }
  };
  visit(program, []);
}

/** Constants need no doubt: the walk follows them. */
const isComputed = (each: Instruction): each is Assignment =>
  each.kind === 'assign' && !each.declares && each.truth?.kind !== 'constant';

/** What a round of a loop computes for the next one. */
function carriedBy(body: Instruction[]): Assignment[] {
  const assignments = flatten(body).filter((each) => each.kind === 'assign');
  const fresh = new Set(assignments.filter(({ declares }) => declares).map(({ variable }) => variable));
  return assignments.filter((each) => isComputed(each) && !fresh.has(each.variable));
}

function doubtful(instruction: Instruction, all: Mark[], records: Assignment[]): Mark[] {
  if (instruction.kind !== 'fork' && instruction.kind !== 'repeat') return [];
  const halves = childrenOf(instruction).flatMap((arm) =>
    byFamily(staying(arm).filter(isPlain))
      .filter((family) => netOf(family) !== 0)
      .flat(),
  );
  const opposites = (mark: Mark): Mark[] =>
    all.filter((other) => other.role !== mark.role && shareFamily(other, mark));

  if (instruction.kind === 'repeat') {
    // A loop that only ends zones drains what other loops or conditions have begun.
    const inside = marksIn(instruction.body);
    const isCounted = (begin: Mark): boolean => begin.within.length > 0;
    return halves.filter(
      (mark) =>
        mark.role === 'end' &&
        opposites(mark).some(isCounted) &&
        !opposites(mark).some((m) => inside.includes(m)),
    );
  }
  // `items[i].label` says something of an item, and nothing of the counter.
  const subjects = instruction.condition
    ? subjectsOf(instruction.condition).map((s) => s.replace(/\[.*?\]/g, ''))
    : [];
  const keepsCount = records.some(({ variable }) => subjects.some((subject) => reads(subject, variable)));
  return keepsCount ? halves.filter((mark) => opposites(mark).length > 0) : [];
}

/** The marks of `list`, less those that only tidy up before a jump. */
function staying(list: Instruction[]): Mark[] {
  if (list.some((each) => each.kind === 'exit' && each.jump)) return [];
  return list.flatMap((each) => (each.kind === 'mark' ? [each] : childrenOf(each).flatMap(staying)));
}
