/**
 * Recognises correct code whose zones balance through run-time data rather than control flow. Following paths cannot
 * prove that, so its marks are made uncertain and are not reported.
 */

import { comparison, subjectsOf, variablesIn, ZERO } from '../index/expressions';
import type { Assignment } from '../index/zone-program';
import { areFirstAndLast } from '../markup/name-hints';
import { reads } from './branch-facts';
import {
  byFamily,
  childrenOf,
  enclosuresBefore,
  flatten,
  type Fork,
  type Instruction,
  leavesRoutine,
  type Mark,
  marksIn,
  netOf,
  onlyAround,
  type Repeat,
  shareFamily,
  type Uncertainty,
  uncertainIn,
  haveSameConditions,
} from './marks';
import { subjectsIn } from './verdict';

const isPlain = (mark: Mark): boolean => !mark.guard && !mark.thread && mark.handle === undefined;

/**
 * Tolerates a command interpreter, which begins a zone in one arm and ends it in another. Its commands decide the
 * balance.
 */
export function tolerateInterpreter(arms: Instruction[][]): void {
  const marksByArm = arms.map((arm) => marksIn(arm).filter(isPlain));
  for (const family of byFamily(marksByArm.flat())) {
    const own = marksByArm.map((marks) => marks.filter((mark) => family.includes(mark)));
    // More ends than begins may just be an end before each exit, unless an end comes first.
    if (
      own.some((marks) => netOf(marks) > 0) &&
      own.some((marks) => netOf(marks) <= 0 && marks[0]?.role === 'end')
    )
      for (const mark of family) mark.uncertainty ??= 'data';
  }
}

/**
 * Tolerates code that begins a zone on the first list and ends it on the last: `if (i == 0) begin … if (i == n - 1)
 * end`.
 */
export function tolerateFirstAndLast(program: Instruction[]): void {
  const marks = marksIn(program).filter((mark) => (isPlain(mark) || mark.kept) && mark.within.length > 0);
  for (const begin of marks.filter(({ role }) => role === 'begin'))
    for (const end of oppositesOf(begin, marks)) {
      const [ours, theirs] = [
        subjectsIn(onlyAround(begin, end)).join(),
        subjectsIn(onlyAround(end, begin)).join(),
      ];
      const comparesOneIndex =
        `${ours}${theirs}`.includes('==') && variablesIn(ours).some((name) => reads(theirs, name));
      const isInLoop = begin.within.some((each) => each.kind === 'loop' && end.within.includes(each));
      const isAlone = [begin, end].every((mark) => oppositesOf(mark, marks).length === 1);
      if (ours !== theirs && isAlone && !isInLoop && (comparesOneIndex || areFirstAndLast(ours, theirs)))
        begin.uncertainty = end.uncertainty = 'data';
    }
}

/** Tolerates a loop that ends zones which its function has not begun, while a count shows any open: `while (depth) end`. */
export function tolerateUnwinding(program: Instruction[]): void {
  const marks = marksIn(program).filter(isPlain);
  // A loop that begins zones, of whatever API, is there to do work.
  const repeated = flatten(program)
    .map((each) => (each.kind === 'repeat' ? marksIn(each.body) : []))
    .filter((inside) => inside.every(({ role }) => role === 'end'))
    .flat();
  const mayEnd = (end: Mark, begin: Mark): boolean =>
    begin.order < end.order || begin.within.some((each) => each.kind === 'loop' && end.within.includes(each));
  for (const mark of repeated.filter(isPlain))
    if (!oppositesOf(mark, marks).some((begin) => mayEnd(mark, begin))) mark.uncertainty ??= 'unknown';
}

/**
 * Tolerates an object that remembers what is bound, and begins a zone only when that changes: `if (pass != m_pass) {
 * begin; m_pass = pass; }`. Its callers need not balance their calls.
 */
export function tolerateRebinding(program: Instruction[], locals: ReadonlySet<string>): void {
  const instructions = flatten(program);
  const marks = instructions.filter((each) => each.kind === 'mark').filter(isPlain);
  const isWhole = marks[0]?.role === 'begin' && marks.at(-1)!.role === 'end';
  if (isWhole || marks.every(({ role }) => role === 'end')) return;
  const returns = instructions.filter((each) => each.kind === 'exit').filter(leavesRoutine);
  const changeTests = instructions.flatMap((each) =>
    each.kind === 'assign' && each.value && !locals.has(each.variable)
      ? subjectsOf(comparison(each.variable, '!=', each.value.text)!).filter((subject) =>
          subject.includes('=='),
        )
      : [],
  );
  // A static flag of the function's own lets only the first call through.
  const assignments = instructions.filter((each) => each.kind === 'assign');
  for (const { variable, truth } of assignments)
    if (
      truth?.kind === 'constant' &&
      assignments.some((each) => each.declares?.isStatic && each.variable === variable)
    )
      changeTests.push(variable);
  // Callers are told that a zone may have begun. The end is that of the previous binding, and none of theirs.
  for (const mark of marks)
    if (subjectsIn(enclosuresBefore(mark, returns)).some((subject) => changeTests.includes(subject)))
      mark.uncertainty ??= mark.role === 'begin' ? 'data' : 'unknown';
}

/** Tolerates a pause in a guard's zone: an end, and later in the same block a begin that the guard will end. */
export function toleratePause(program: Instruction[]): void {
  const plain = marksIn(program).filter(isPlain);
  if (plain.length < 2) return;
  const isFirst = (end: Mark): boolean => oppositesOf(end, plain).every(({ order }) => order > end.order);
  for (const scope of flatten(program).filter((each) => each.kind === 'finally')) {
    const guards = marksIn(scope.always).filter(({ implicit }) => implicit);
    for (const block of [scope.body, ...flatten(scope.body).flatMap(childrenOf)]) {
      const steps = flatten(block).filter((each) => each.kind === 'exit' || each.kind === 'mark');
      const at = steps.findIndex((each) => each.kind === 'mark' && each.role === 'end' && isPlain(each));
      const [end, begin] = steps.slice(Math.max(at, 0));
      if (at < 0 || end?.kind !== 'mark' || begin?.kind !== 'mark' || !isFirst(end)) continue;
      const isPaused = guards.some((guard) => shareFamily(guard, end) && guard.span.end <= end.span.start);
      const isResumed =
        block.includes(end) && block.includes(begin) && oppositesOf(end, plain).includes(begin);
      if (isPaused && isResumed) end.uncertainty = begin.uncertainty = 'balanced';
    }
  }
}

/** The state that a loop carries from one iteration to the next. */
interface Carried {
  /** Assignments of computed values, which the walk cannot track. */
  records: Assignment[];
  /** Marks of families whose first mark in the loop is an end: "end the previous one, if there was one". */
  endFirstMarks: Mark[];
  /** The variables of the loops over a range or a collection. */
  items: string[];
}

/** Puts an `Uncertainty` before and after each branch and loop that depends on the code's own count of open zones. */
export function tolerateBookkeeping(program: Instruction[]): void {
  const instructions = flatten(program);
  const marks = marksIn(program).filter(isPlain);
  const flags = new Set(
    instructions.flatMap((each) => (each.kind === 'assign' && each.value ? [each.variable] : [])),
  );
  for (const each of instructions) if (isComputed(each)) flags.delete(each.variable);
  const besideMarks = instructions
    .flatMap(childrenOf)
    .filter((arm) => netOf(arm.filter((each) => each.kind === 'mark')) !== 0)
    .flatMap((arm) => arm.filter(isComputed));

  const loose = withoutEvidentPairs(marks, instructions);

  const visit = (list: Instruction[], carried: Carried): void => {
    for (const each of [...list]) {
      const about =
        each.kind === 'repeat'
          ? draining(each, marks)
          : each.kind === 'fork'
            ? counting(each, loose, flags, carried)
            : [];
      const uncertainty: Uncertainty = { kind: 'uncertainty', about };
      if (about.length > 0) list.splice(list.indexOf(each), 1, uncertainty, each, uncertainty);
      if (each.kind === 'fork' && keepsCount(each, carried)) tolerateSameGroup(each);
      const inner = each.kind === 'repeat' ? carriedBy(each, carried) : carried;
      for (const children of childrenOf(each)) visit(children, inner);
      // In a loop that ends the previous zone first, that end precedes the uncertainties in the body, so one more goes
      // before the loop.
      const early =
        each.kind === 'repeat'
          ? uncertainIn(each.body).filter((mark) => inner.endFirstMarks.includes(mark))
          : [];
      if (early.length > 0) list.splice(list.indexOf(each), 0, { kind: 'uncertainty', about: early });
    }
  };
  visit(program, { records: besideMarks, endFirstMarks: [], items: [] });
}

/**
 * A begin and a later end are written for each other if they stand in one block, or under one condition that nothing
 * changes in between. No count is kept of them.
 */
function withoutEvidentPairs(marks: Mark[], instructions: Instruction[]): Mark[] {
  const isSteady = (begin: Mark, end: Mark): boolean => {
    const subjects = subjectsIn(onlyAround(begin, end));
    if (subjects.length === 0 || !haveSameConditions(begin, end)) return false;
    const between = instructions.slice(instructions.indexOf(begin), instructions.indexOf(end));
    return !between.some(
      (each) => each.kind === 'assign' && subjects.some((subject) => reads(subject, each.variable)),
    );
  };
  const left: Mark[] = [];
  for (const mark of marks) {
    const isItsBegin = (other: Mark): boolean =>
      other.role === 'begin' &&
      shareFamily(other, mark) &&
      ((other.layout === mark.layout && other.within === mark.within) || isSteady(other, mark));
    const at = mark.role === 'end' ? left.findLastIndex(isItsBegin) : -1;
    if (at < 0) left.push(mark);
    else left.splice(at, 1);
  }
  return left;
}

/** Whether this assigns a computed value. Constants do not count, since the walk tracks them. */
const isComputed = (each: Instruction): each is Assignment =>
  each.kind === 'assign' && !each.declares && each.truth?.kind !== 'constant';

const tests = (each: Instruction, variable: string): boolean =>
  (each.kind === 'fork' || each.kind === 'repeat') &&
  (each.condition ? subjectsOf(each.condition) : []).some((subject) => reads(subject, variable));

function carriedBy({ body, condition }: Repeat, { records, endFirstMarks, items }: Carried): Carried {
  const assignments = flatten(body).filter((each) => each.kind === 'assign');
  // A variable that each iteration sets before reading it is not carried, even if it is declared outside the loop.
  const isSetFirst = (each: Assignment): boolean =>
    body.includes(each) &&
    each.value !== undefined &&
    !reads(each.value.text, each.variable) &&
    !flatten(body.slice(0, body.indexOf(each))).some((earlier) => tests(earlier, each.variable));
  const fresh = new Set(
    assignments.filter((each) => each.declares ?? isSetFirst(each)).map(({ variable }) => variable),
  );
  const head = condition
    ? []
    : body.slice(
        0,
        body.findIndex((each) => each.kind !== 'assign' || each.value),
      );
  return {
    items: [...items, ...head.flatMap((each) => (each.kind === 'assign' ? each.variable : []))],
    records: [...records, ...assignments.filter((each) => isComputed(each) && !fresh.has(each.variable))],
    endFirstMarks: [
      ...endFirstMarks,
      ...byFamily(staying(body))
        .filter(([first]) => first?.role === 'end')
        .flat(),
    ],
  };
}

const unbalancedIn = (arm: Instruction[]): Mark[] =>
  byFamily(staying(arm))
    .filter((family) => netOf(family) !== 0)
    .flat();

const oppositesOf = (mark: Mark, marks: Mark[]): Mark[] =>
  marks.filter((other) => other.role !== mark.role && shareFamily(other, mark));

/** The ends in a loop that only closes zones which other loops or branches have begun. */
function draining({ body }: Repeat, all: Mark[]): Mark[] {
  const isLeftOpen = (begin: Mark): boolean =>
    begin.within.length > 0 &&
    netOf(all.filter((each) => each.within.at(-1) === begin.within.at(-1) && shareFamily(each, begin))) > 0;
  return unbalancedIn(body).filter(
    (mark) =>
      mark.role === 'end' &&
      oppositesOf(mark, marksIn(body)).length === 0 &&
      oppositesOf(mark, all).some(isLeftOpen),
  );
}

/** Whether this holds in one round of its loop, as `i == warmUp` does. */
function picksItem({ condition }: Fork, items: string[]): boolean {
  if (condition?.kind === 'equals') return condition.value !== ZERO && items.includes(condition.subject);
  const sides = condition?.kind === 'not' ? subjectsOf(condition).flatMap((each) => each.split('==')) : [];
  return sides.length === 2 && sides.some((side) => items.includes(side));
}

/** `items[i].label` says something of an item, and nothing of the counter. */
const unindexedSubjectsOf = ({ condition }: Fork): string[] =>
  (condition ? subjectsOf(condition) : []).map((each) => each.replace(/\[.*?\]/g, ''));

const keepsCount = (fork: Fork, { records, items }: Carried): boolean =>
  picksItem(fork, items) ||
  records.some(({ variable }) => unindexedSubjectsOf(fork).some((subject) => reads(subject, variable)));

/**
 * In `if (key != lastKey) { if (!first) end; begin; }`, the first item is taken to start a group. So the arm that stays
 * in a group proves nothing, while the arm that changes groups is judged as usual.
 */
function tolerateSameGroup({ then, else: otherwise }: Fork): void {
  const [changes, stays] = staying(then).length > 0 ? [then, otherwise] : [otherwise, then];
  const about = byFamily(staying(changes))
    .filter(([first, ...rest]) => first!.role === 'end' && !changes.includes(first!) && netOf(rest) > 0)
    .flat();
  if (about.length > 0) stays.unshift({ kind: 'uncertainty', about });
}

function counting(fork: Fork, all: Mark[], flags: Set<string>, carried: Carried): Mark[] {
  const { endFirstMarks } = carried;
  const counts = keepsCount(fork, carried);
  const isFollowed = unindexedSubjectsOf(fork).every((subject) => flags.has(subject));
  if (!counts && (isFollowed || endFirstMarks.length === 0)) return [];
  // An arm that both begins and ends zones is judged by its own paths.
  const isOneSided = (marks: Mark[]): boolean => marks.every(({ role }) => role === marks[0]!.role);
  return [fork.then, fork.else]
    .flatMap((arm) => byFamily(staying(arm)).filter(isOneSided).flat())
    .filter((mark) => (counts || endFirstMarks.includes(mark)) && oppositesOf(mark, all).length > 0);
}

/** The marks of `list`, without those in blocks that clean up and then jump away. */
function staying(list: Instruction[]): Mark[] {
  if (list.some((each) => each.kind === 'exit' && each.jump)) return [];
  return list.flatMap((each) =>
    each.kind === 'mark' ? [each].filter(isPlain) : childrenOf(each).flatMap(staying),
  );
}
