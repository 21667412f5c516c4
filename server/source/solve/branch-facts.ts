/** Tracks the outcome of the conditions that a path has passed, so that `if (a) begin … if (a) end` is balanced. */

import { memoised } from '../../collections';
import { isConstant, subjectsOf, variablesIn, ZERO } from '../index/expressions';
import type { Assignment, Condition } from '../index/zone-program';
import { unicode } from '../unicode';
import { childrenOf, flatten, type Instruction, type Mark, netOf } from './marks';

type Known = { is: string } | { isNot: string[] };
export type Facts = ReadonlyMap<string, Known>;

export const NO_FACTS: Facts = new Map();

export interface Decision {
  facts: Facts;
  holds: boolean;
}

/** The ways in which `condition` can come out, each with what is then known of the `tracked` subjects. */
export function decide(condition: Condition, facts: Facts, tracked: ReadonlySet<string>): Decision[] {
  switch (condition.kind) {
    case 'constant':
      return [{ facts, holds: condition.value }];
    case 'not':
      return decide(condition.operand, facts, tracked).map((each) => ({ ...each, holds: !each.holds }));
    case 'equals':
      return compare(condition.subject, condition.value, facts, tracked.has(condition.subject));
    default: {
      const goesOnIf = condition.kind === 'and';
      const decisions = decide(condition.left, facts, tracked).flatMap((left) =>
        left.holds === goesOnIf ? decide(condition.right, left.facts, tracked) : [left],
      );
      return decisions.filter(
        (each, index) =>
          decisions.findIndex(({ facts, holds }) => facts === each.facts && holds === each.holds) === index,
      );
    }
  }
}

function compare(subject: string, value: string, facts: Facts, learns: boolean): Decision[] {
  const known = facts.get(subject) ?? { isNot: [] };
  if ('is' in known) return [{ facts, holds: known.is === value }];
  if (known.isNot.includes(value)) return [{ facts, holds: false }];
  const learn = (more: Known): Facts => (learns ? new Map(facts).set(subject, more) : facts);
  return [
    { facts: learn({ is: value }), holds: true },
    { facts: learn({ isNot: [...known.isNot, value].sort() }), holds: false },
  ];
}

/** Whether `subject` reads `variable`, which may be a member such as `state.open`. */
export function reads(subject: string, variable: string): boolean {
  if (!subject.includes(variable)) return false;
  return unicode(/\W/).test(variable) || variablesIn(subject).includes(variable);
}

export function forget(facts: Facts, isStale: (subject: string) => boolean): Facts {
  const fresh = [...facts].filter(([subject]) => !isStale(subject));
  return fresh.length === facts.size ? facts : new Map(fresh);
}

export function assign(
  { variable, value, truth }: Assignment,
  facts: Facts,
  tracked: ReadonlySet<string>,
): Facts[] {
  const without = (known: Facts): Facts => forget(known, (subject) => reads(subject, variable));
  if (!value || !truth || !tracked.has(variable)) return [without(facts)];
  const learn = (known: Facts, more: Known): Facts => new Map(without(known)).set(variable, more);
  if (truth.kind === 'constant' && !truth.value) return [learn(facts, { is: ZERO })];
  if (isConstant(value.text) && !/^(?:VK_)?TRUE$/.test(value.text)) return [learn(facts, { is: value.text })];
  return decide(truth, facts, tracked).map((each) =>
    learn(each.facts, each.holds ? { isNot: [ZERO] } : { is: ZERO }),
  );
}

const keys = new WeakMap<Facts, string>();

/** The key is memoised, since most steps leave a path's facts unchanged. */
export function factsKey(facts: Facts): string {
  return memoised(keys, facts, () =>
    [...facts]
      .map(([subject, known]) =>
        'is' in known ? `${subject}=${known.is}` : `${subject}≠${known.isNot.join()}`,
      )
      .sort()
      .join('\n'),
  );
}

export interface Tracking {
  /** The subjects that are worth knowing about. Each one can double the number of paths. */
  subjects: ReadonlySet<string>;
  /** The subjects that nothing tests after an instruction. Forgetting them lets paths merge again. */
  expiring: ReadonlyMap<Instruction, string[]>;
}

export const NO_TRACKING: Tracking = { subjects: new Set(), expiring: new Map() };

const subjectsUsedBy = (each: Instruction): string[] => {
  if (each.kind === 'assign') return each.truth ? [each.variable, ...subjectsOf(each.truth)] : [];
  return (each.kind === 'fork' || each.kind === 'repeat') && each.condition ? subjectsOf(each.condition) : [];
};

const cancels = (each: Instruction): boolean => each.kind === 'event' && each.event === 'cancel';

export function track(program: Instruction[], marks: ReadonlySet<Mark>): Tracking {
  const instructions = flatten(program);
  const isOurs = (each: Instruction): each is Mark =>
    each.kind === 'mark' && marks.has(each) && !each.uncertainty;

  // Track the conditions that guard a lone begin or end, the flags that are set beside a mark, and whatever either is
  // computed from.
  const wanted = new Set<string>();
  const certain = instructions.filter(isOurs);
  for (const arm of new Set(certain.flatMap(({ within }) => within)))
    if (arm.kind === 'arm' && netOf(certain.filter(({ within }) => within.includes(arm))) !== 0)
      for (const subject of subjectsOf(arm.test.condition)) wanted.add(subject);
  for (const each of instructions) {
    const arms = childrenOf(each).filter((arm) => netOf(arm.filter(isOurs)) !== 0 || arm.some(cancels));
    // The fork on the result of a `bool Begin()` is not in the source, so the loop above has not seen it.
    if (arms.length > 0) for (const subject of subjectsUsedBy(each)) wanted.add(subject);
    for (const beside of arms.flat())
      if (beside.kind === 'assign' && beside.truth?.kind === 'constant') wanted.add(beside.variable);
  }
  if (wanted.size === 0) return NO_TRACKING;
  // `ok = Begin(); if (!ok) return;` tests a copy.
  for (const each of instructions)
    if (each.kind === 'assign' && each.value && wanted.has(each.value.text)) wanted.add(each.variable);
  const setsWanted = (each: Instruction): boolean => each.kind === 'assign' && wanted.has(each.variable);
  const sources = instructions.filter((each) => setsWanted(each) || childrenOf(each).flat().some(setsWanted));
  for (const subject of sources.flatMap(subjectsUsedBy)) wanted.add(subject);

  const uses = instructions.flatMap(subjectsUsedBy).filter((subject) => wanted.has(subject));
  const usedOnce = new Set<string>();
  const subjects = new Set<string>();
  for (const subject of uses) (usedOnce.has(subject) ? subjects : usedOnce).add(subject);
  return { subjects, expiring: lastUses(program, subjects) };
}

function lastUses(program: Instruction[], subjects: ReadonlySet<string>): Map<Instruction, string[]> {
  const last = new Map<string, Instruction>();
  const expiring = new Map<Instruction, string[]>();
  const expire = (subject: string): void => {
    if (last.has(subject)) memoised(expiring, last.get(subject)!, () => []).push(subject);
  };
  // A fact dies with its variable. So a loop keeps it for the next round only if the variable is declared outside.
  const declaredIn = new Map<string, Instruction[]>();
  const visit = (each: Instruction, around: Instruction[]): void => {
    const loops = each.kind === 'repeat' ? [...around, each] : around;
    if (each.kind === 'assign' && each.declares)
      for (const subject of [...subjects].filter((tracked) => reads(tracked, each.variable))) {
        expire(subject);
        declaredIn.set(subject, loops);
      }
    for (const child of childrenOf(each).flat()) visit(child, loops);
    for (const subject of subjectsUsedBy(each).filter((used) => subjects.has(used)))
      last.set(subject, loops.find((loop) => !declaredIn.get(subject)?.includes(loop)) ?? each);
  };
  for (const each of program) visit(each, []);
  for (const subject of subjects) expire(subject);
  return expiring;
}
