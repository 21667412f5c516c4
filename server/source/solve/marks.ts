/** The instructions of a bound zone program, in which each call has been given its meaning. The walk runs on these. */

import { reachable } from '../../collections';
import { type Api, type EventKind, familyOf, type Slot } from '../markup/api';
import { not } from '../index/expressions';
import type {
  Assignment,
  Condition,
  Expression,
  Jump,
  Loop,
  Routine,
  Span,
  Test,
} from '../index/zone-program';
import { unicode } from '../unicode';

/** Another thread than the one that the routine itself runs on. */
export interface Thread {
  /** The call that hands work to it. */
  spawner: string;
  /** Threads with the same key are one and the same. */
  serialKey?: string;
  /** Several threads run this same code. */
  several: boolean;
}

export interface Target {
  text: string;
  /** How the call names it. Targets that are named in different ways cannot be compared. */
  via: string;
  /** Where its variable is declared, which tells it from another of that name. */
  scope?: number;
  /** The overload is unknown, so `text` may be no list, and the zone the thread's. */
  mayBeThread?: boolean;
}

/** Follows the name of a variable that holds a getter's result. No call has a space in its plain text. */
export const FETCHED = '( )';

export const spellingOf = ({ text }: Target): string => text.replace(FETCHED, '');

/** A branch arm or a loop that a step stands in. */
export type Enclosure =
  { kind: 'arm'; test: Test; holds: boolean; isCase?: boolean } | { kind: 'loop'; loop: Loop };

/** A parameter that must be true, or equal to `value` if there is one. Unless `isOn`, it must not. */
export interface ArgumentSwitch {
  slot: number;
  value?: string;
  isOn: boolean;
  byDefault?: string;
}

/** A place where a zone begins or ends. */
export interface Mark {
  kind: 'mark';
  role: 'begin' | 'end';
  /** More than one for a wrapper over several back ends. */
  apis: Api[];
  routine: Routine;
  span: Span;
  /** The name of what is called here. */
  callee: string;
  /** The marks inside the wrapper or lambda that this one stands for. Empty for a call of an API itself. */
  through: Mark[];
  name?: Expression;
  target?: Target;
  /** The variable that holds the zone's token or guard. Such a zone is ended by name, not by position. */
  handle?: string;
  /** The call declares that variable. */
  declaresHandle?: boolean;
  /** An object's lifetime is the zone's. An end with this set does nothing if the zone is not open. */
  guard?: boolean;
  /** For the begin of a guard: the ends in its destructor, if that is defined in the workspace. */
  endsOfGuard?: Mark[];
  /** An end that keeps track of whether a zone is open, and does nothing if none is. */
  onlyIfOpen?: boolean;
  /** The fields that a destructor tests first. A guard that can be moved knows by one whether it still holds its zone. */
  ownershipFlags?: string[];
  /** An end that comes after a call which is named as its begin, but is not known to be one. */
  followsUnknownBegin?: boolean;
  /**
   * How its routine tells callers whether it has happened: by a true result, by a status code, or by a member. Only the
   * first is tracked.
   */
  signalledBy?: 'truth' | 'code' | 'member';
  /** An end that comes with finishing a list which the routine has started itself, and so is of no caller's zone. */
  finishesOwnList?: boolean;
  /** Its zone labels a command list from the start of its recording to the finish. */
  spansRecording?: boolean;
  /** Its class has both ends of such a label, which is then no concern of callers. */
  isListLabel?: boolean;
  /** The end that this one follows at once and repeats word for word. Together they need two zones. */
  repeats?: Mark;
  /** The parameters of its function that decide whether it happens in a callee. */
  switches?: ArgumentSwitch[];
  /** An end that is not written in the source: a guard's scope ends here. */
  implicit?: boolean;
  /** The handle outlives the routine, so that an end in any other may be this zone's. */
  kept?: boolean;
  /**
   * Why the mark is left out of pairing. `unknown`: its callee is not known for sure. `data`: run-time data decides
   * whether it happens, as in a command interpreter. `balanced`: it is a call of such an interpreter, which is assumed
   * to balance. `temporary`: its guard or token is never stored.
   */
  uncertainty?: 'unknown' | 'data' | 'balanced' | 'temporary';
  /** A guard that was given no variable, or whose block holds nothing else. */
  diesAtOnce?: 'unnamed' | 'unentered' | 'alone';
  /** The call records the work that it times. */
  recordsWork?: boolean;
  /** It is a side effect of a callee that does other work too, and so is not a wrapper. */
  isSideEffect?: boolean;
  /** How many of the functions between it and the API also make calls that are no markup. */
  workingLayers?: number;
  /**
   * Set where the mark is no markup call, but is inferred from a profiler's timestamp or from a command that is
   * replayed later.
   */
  inferred?: 'timestamp' | 'command';
  thread?: Thread;
  /** The call whose job records this on a list that it has captured. */
  capturedBy?: string;
  /**
   * For each path to this mark, the call that entered the current pass or fiber, or `undefined` for a path that is in
   * none.
   */
  inside?: (Event | undefined)[];
  /** Position among the marks, exits and landings of the routine. */
  order: number;
  within: Enclosure[];
  /** Equal for marks that stand in one block at one indentation. */
  layout: string;
}

export interface EventEffect {
  event: EventKind | 'suspend' | 'context' | 'collect' | 'timestamp';
  api?: Api;
  target?: Slot;
  /** The event inside the callee that this one stands for. */
  through?: Event;
}

/** A call or suspension that is no markup, but that matters to the zones open at the time. */
export interface Event
  extends
    Omit<EventEffect, 'target'>,
    Pick<Mark, 'routine' | 'span' | 'callee' | 'target' | 'order' | 'within'> {
  kind: 'event';
  /** The variable that holds the pass which it enters. */
  result?: string;
  /** The value of the local variable that it executes, if that is set only once. */
  madeBy?: string;
  /** Its name is distinctive enough to follow it through wrappers. */
  isWatched?: boolean;
}

export interface Pair {
  begin: Mark;
  end: Mark;
}

/** Where exits go: the end of a loop, a label, a `catch`, the end of the routine. */
export interface Landing {
  kind: 'landing';
  order: number;
}

export interface Exit {
  kind: 'exit';
  to: Landing;
  /** Absent for the jumps that a `switch` or `try` is made of. */
  jump?: Jump;
  /** The macro or call that the jump is hidden in. */
  hiddenIn?: string;
  /** Nothing shows that the call throws, but it stands in a `try`. */
  isGuess?: true;
  order: number;
  within: Enclosure[];
}

/**
 * The branches and loops that decide whether `mark` is reached: those around it, and those around the returns before
 * it.
 */
export const enclosuresBefore = (mark: Mark, returns: Exit[]): Enclosure[] => [
  ...returns.filter(({ order }) => order < mark.order).flatMap(({ within }) => within),
  ...mark.within,
];

/** The branches and loops around `mark` that are not around `other` too. */
export const onlyAround = (mark: Mark, other: Mark): Enclosure[] =>
  mark.within.filter((enclosure) => !other.within.includes(enclosure));

const conditionOf = (enclosure: Enclosure): string =>
  JSON.stringify(
    enclosure.kind === 'arm' && (enclosure.holds ? enclosure.test.condition : not(enclosure.test.condition)),
  );

/** Whether the two stand under opposite outcomes of one test. */
export function areExclusive(first: Mark, second: Event): boolean {
  const conditions = second.within.map(conditionOf);
  return first.within.some(
    (each) => each.kind === 'arm' && conditions.includes(conditionOf({ ...each, holds: !each.holds })),
  );
}

export const haveSameConditions = (first: Mark, second: Mark): boolean =>
  onlyAround(first, second).map(conditionOf).join() === onlyAround(second, first).map(conditionOf).join();

/** Like `onlyAround`, but without the tests that `other` has too, written again, as with `#ifdef` around each. */
export function unsharedAround(mark: Mark, other: Mark): Enclosure[] {
  const shared = other.within.map(conditionOf);
  return onlyAround(mark, other).filter(
    (each) => each.kind === 'loop' || !shared.includes(conditionOf(each)),
  );
}

/** What a message names as the reason why one of the two is reached without the other. */
export function differingAround(mark: Mark, other: Mark): Enclosure[] {
  const unshared = unsharedAround(mark, other);
  return unshared.length > 0 ? unshared : onlyAround(mark, other);
}

export const textOf = ({ routine, span }: Mark | Event): string => routine.text.slice(span.start, span.end);

/** What may stand between two statements: punctuation, comments, and Rust's ways of handling an error. */
const NO_STATEMENT = unicode(/^(?:[\s;?\\]|\.\w+\(\)|\/\/.*\n)*$/);

export const isRepeatOf = (mark: Mark | Event, earlier: Mark | Event): boolean =>
  earlier.within === mark.within &&
  earlier.span.end <= mark.span.start &&
  textOf(earlier) === textOf(mark) &&
  NO_STATEMENT.test(mark.routine.text.slice(earlier.span.end, mark.span.start));

/** Whether this is an end that a loop repeats. */
export const unwinds = ({ role, within }: Mark): boolean =>
  role === 'end' && within.some(({ kind }) => kind === 'loop');

export const callsApi = ({ through }: Mark): boolean => through.length === 0;

export const calledClassOf = ({ through }: Mark): string | undefined => through[0]?.routine.owner;

export const leavesRoutine = ({ to }: Exit): boolean => to.order === Infinity;

export interface Fork {
  kind: 'fork';
  /** Absent when either arm may be taken. */
  condition?: Condition;
  then: Instruction[];
  else: Instruction[];
}

export interface Repeat {
  kind: 'repeat';
  condition?: Condition;
  testsLast: boolean;
  body: Instruction[];
}

/** `always` runs however `body` is left. Guards, `finally` and scope-exit helpers come down to this. */
export interface Finally {
  kind: 'finally';
  body: Instruction[];
  always: Instruction[];
}

/** A point where a path may be infeasible, so that nothing which is unbalanced on it so far is reported. */
export interface Uncertainty {
  kind: 'uncertainty';
  /** It applies only to the families of these marks. */
  about: Mark[];
}

export interface Halt {
  kind: 'halt';
}

export type Instruction =
  Mark | Event | Landing | Exit | Fork | Repeat | Finally | Uncertainty | Halt | Assignment;

export function childrenOf(instruction: Instruction): Instruction[][] {
  switch (instruction.kind) {
    case 'fork':
      return [instruction.then, instruction.else];
    case 'repeat':
      return [instruction.body];
    case 'finally':
      return [instruction.body, instruction.always];
    default:
      return [];
  }
}

/** Every instruction of `program`, parents first. */
export function flatten(program: Instruction[], into: Instruction[] = []): Instruction[] {
  for (const instruction of program) {
    into.push(instruction);
    for (const children of childrenOf(instruction)) flatten(children, into);
  }
  return into;
}

export const marksIn = (program: Instruction[]): Mark[] =>
  flatten(program).filter((each) => each.kind === 'mark');

export const uncertainIn = (program: Instruction[]): Mark[] =>
  flatten(program).flatMap((each) => (each.kind === 'uncertainty' ? each.about : []));

export const shareFamily = (a: { apis: Api[] }, b: { apis: Api[] }): boolean =>
  a.apis.some((api) => b.apis.some((other) => familyOf(api) === familyOf(other)));

/** Splits marks into groups that cannot affect each other, so that each is walked alone. */
export function byFamily(marks: Mark[]): Mark[][] {
  let groups: Mark[][] = [];
  for (const mark of marks) {
    const joined = groups.filter((group) => group.some((other) => shareFamily(mark, other)));
    groups = [...groups.filter((group) => !joined.includes(group)), [...joined.flat(), mark]];
  }
  return groups.map((group) => group.sort((a, b) => a.order - b.order));
}

/** The number of begins minus the number of ends, as written. */
export const netOf = (marks: Mark[]): number =>
  marks.reduce((net, mark) => net + (mark.guard ? 0 : mark.role === 'begin' ? 1 : -1), 0);

/** `mark`, and the marks inside the functions that it calls, at any depth. Many calls can lead to one: each comes once. */
export function chainOf(mark: Mark, follows: (inner: Mark) => boolean = () => true): Mark[] {
  return [...reachable([mark], ({ through }) => through.filter(follows))];
}

/** The mark that a user sees as the cause: inside lambdas, thread functions and functions that are no wrappers. */
export function rootOf(mark: Mark): Mark {
  const [inner] = mark.through;
  return inner && (mark.isSideEffect || mark.thread !== inner.thread) ? rootOf(inner) : mark;
}

/** How many wrappers and lambdas lie between `mark` and the call of the API. */
export const depthOf = ({ through: [inner] }: Mark): number => (inner ? 1 + depthOf(inner) : 0);
