/**
 * The zone program: a function reduced to what can matter to markup. Every front end lowers to it, and
 * nothing after the front ends sees a syntax tree.
 */

/** UTF-16 offsets. Inside a routine they count from `Routine.origin`, so that moving it changes nothing. */
export interface Span {
  start: number;
  end: number;
}

export interface Expression {
  /** Without what does not change the object meant: spaces, `this`, `*`, `&`, casts, `.get()`. */
  text: string;
  /** The first string literal in it, unquoted. */
  literal?: string;
  lambda?: Lambda;
  /** `text` has lost a cast or a `*`, so the value need not have the type of what `text` names. */
  isConverted?: boolean;
}

export type Condition =
  | { kind: 'constant'; value: boolean }
  /** Every test is put in this form: `if (x)` is "not x equals 0", and `a < b` is a subject of its own. */
  | { kind: 'equals'; subject: string; value: string }
  | { kind: 'not'; operand: Condition }
  | { kind: 'and' | 'or'; left: Condition; right: Condition };

export interface Test {
  condition: Condition;
  /** The condition as written, for messages and fixes. */
  span: Span;
  /** Decided by the build configuration, not at run time. */
  directive?: boolean;
  /** What a `case` names. It is a constant, however it is spelt. */
  label?: string;
}

/** What becomes of a call's result. */
export type Use =
  | { kind: 'discarded' | 'value' | 'returned' }
  | { kind: 'stored'; variable: string }
  /** Initialises a member or base of the object under construction. */
  | { kind: 'member' }
  /** Disposed of when the enclosing block ends, as by C#'s `using`. */
  | { kind: 'disposed' };

/** The name of a construction that does not say its type, which is the one that its function returns. */
export const RETURN_TYPE = '(return type)';

/** A call, a construction or a macro. Destroying an object by hand is a call of `delete` on it. */
export interface Call {
  kind: 'call';
  name: string;
  /** The namespaces or class written before the name, joined by `::`. */
  qualifier?: string;
  receiver?: Expression;
  args: Expression[];
  /** The whole call as an `Expression.text`, which is how a condition on its result names it. */
  text: string;
  use: Use;
  /** It is a macro's argument, and so may be a statement although it stands as a value. */
  mayBeStatement?: boolean;
  /** The object made lives on to the end of its statement, as in `Scope("a"), draw()`. */
  isBeforeComma?: boolean;
  /** The object made does not die with its scope. */
  manualLifetime?: boolean;
  /** A guard that it makes begins nothing until it is entered, as by Python's `with`. */
  mustBeEntered?: boolean;
  span: Span;
  indent: number;
}

export interface Assignment {
  kind: 'assign';
  variable: string;
  /** Absent when the new value is unknown, as after `x++`. */
  value?: Expression;
  /** `value` read as a condition. */
  truth?: Condition;
  /** Present when this also declares the variable. A static one keeps its value from one call to the next. */
  declares?: Pick<Parameter, 'type' | 'isPointer'> & { isStatic?: boolean };
}

/** Code that does not run where it stands. One that is an argument or a value is found in that expression. */
export interface Lambda {
  kind: 'lambda';
  parameters: Parameter[];
  body: Step[];
  /** The outer variables that are moved into it, and so die with it. */
  moved?: string[];
  span: Span;
}

/** `co_await`, `yield` and the like: other work runs meanwhile, and the rest may run on another thread. */
export interface Suspension {
  kind: 'suspend';
  span: Span;
}

/** Text that the grammar could not read. */
export interface Unparsed {
  kind: 'unparsed';
  text: string;
  /** It may hide a branch or a jump. */
  affectsFlow: boolean;
}

export interface Jump {
  kind: 'jump';
  /** `throw` is any error exit, Rust's `?` included. `halt` never goes on. */
  how: 'return' | 'throw' | 'break' | 'continue' | 'goto' | 'halt';
  label?: string;
  /** What a `return` gives, as an `Expression.text`. */
  value?: string;
  span: Span;
}

export interface Label {
  kind: 'label';
  name: string;
}

/** A scope: guards made in it die at its end. */
export interface Block {
  kind: 'block';
  body: Step[];
}

export interface Branch {
  kind: 'branch';
  test: Test;
  then: Step[];
  else: Step[];
}

export interface Switch {
  kind: 'switch';
  /** An arm without a test is the default. */
  arms: { test?: Test; body: Step[] }[];
  /** As in C: an arm runs on into the next, and `break` leaves the switch. */
  fallsThrough: boolean;
  span: Span;
}

export interface Loop {
  kind: 'loop';
  /** Absent when it runs over a collection, any number of times. */
  condition?: Condition;
  testsLast?: boolean;
  /** What the number of rounds depends on: the limit of a counter, or the collection. */
  bound?: string;
  label?: string;
  body: Step[];
  /** Runs after each round, also after `continue`. */
  advance: Step[];
  span: Span;
}

export interface Try {
  kind: 'try';
  body: Step[];
  handlers: Step[][];
  finally: Step[];
}

export type Step =
  Call | Assignment | Lambda | Suspension | Unparsed | Jump | Label | Block | Branch | Switch | Loop | Try;

export interface Parameter {
  name: string;
  /** The unqualified name of the type, seen through pointers and holders such as `unique_ptr`. */
  type?: string;
  isPointer?: boolean;
  /** Its default value, as written. */
  byDefault?: string;
}

export interface Routine<Body = unknown> {
  kind: 'function' | 'macro' | 'constructor' | 'destructor';
  /** A constructor and a destructor have the name of their class. */
  name: string;
  /** The class that it is a member of. */
  owner?: string;
  /** The namespaces or modules around it, outermost first. */
  namespaces: string[];
  parameters: Parameter[];
  variadic: boolean;
  returnType?: string;
  /** A call of it makes a guard, which holds the zones of its body: Python's `@contextmanager`. */
  isContextManager?: boolean;
  /** A method that is called on its class, and so not on an object of unknown type. */
  isStatic?: boolean;
  /** The conditions of the `#if`s that it is defined under, in whichever arm. */
  buildCondition?: string;
  /** A method that stands outside its `owner`, and so not beside that class's other markup. */
  isExtension?: boolean;
  /** Invisible to other files. */
  fileLocal: boolean;
  /** Its brackets do not balance, as while it is being typed. */
  damaged: boolean;
  /** Set if it stands for a whole file that could not be outlined: the limit that the file is past. */
  pastLimit?: string;
  /** Its source, from `origin` on. In Python, the full names of what it knows by an import follow that. */
  text: string;
  /** Where `text` starts in the file. */
  origin: number;
  /** What its front end needs besides `text` to lower it, which is worth its cost for only a few routines. */
  body: Body;
}

export interface TypeDefinition {
  name: string;
  bases: string[];
  /** Each field's type, as in `Parameter.type`. */
  fields: Map<string, string>;
  /** Set if it is only another name for this type, or for a pointer to it. */
  aliasOf?: string;
  /** The type whose methods it offers besides its own, by `operator->`. */
  pointee?: string;
}

/** What a file defines. Like a zone program it is plain data, which a thread can send and a cache can keep. */
export interface Outline<Body = unknown> {
  routines: Routine<Body>[];
  types: TypeDefinition[];
  /** Functions declared never to return. */
  halting: string[];
  /** The type of each variable that is declared outside all functions and classes, as in `Parameter.type`. */
  globals?: Map<string, string>;
}

export interface ZoneProgram {
  steps: Step[];
  /** Set if the routine could not be lowered: the limit that it is past. */
  pastLimit?: string;
}

/** The steps directly inside `step`, those of lambdas aside. */
function stepsIn(step: Step): Step[] {
  switch (step.kind) {
    case 'block':
      return step.body;
    case 'loop':
      return [...step.body, ...step.advance];
    case 'branch':
      return [...step.then, ...step.else];
    case 'switch':
      return step.arms.flatMap(({ body }) => body);
    case 'try':
      return [...step.body, ...step.handlers.flat(), ...step.finally];
    default:
      return [];
  }
}

/** What the `return`s among `steps` give, those of lambdas aside. */
export const returnedValues = (steps: Step[]): string[] =>
  steps.flatMap((step) => (step.kind === 'jump' ? (step.value ?? []) : returnedValues(stepsIn(step))));

export const calledNames = (steps: Step[]): Set<string> => new Set(callsIn(steps).map(({ name }) => name));

/** All the calls among `steps`, in lambdas too. */
export function callsIn(steps: Step[]): Call[] {
  const calls: Call[] = [];
  const pending = [...steps];
  for (let step; (step = pending.pop());) {
    if (step.kind === 'call') calls.push(step);
    const values =
      step.kind === 'call' ? step.args : step.kind === 'assign' && step.value ? [step.value] : [];
    for (const { lambda } of values) if (lambda) pending.push(lambda);
    for (const inner of step.kind === 'lambda' ? step.body : stepsIn(step)) pending.push(inner);
  }
  return calls;
}
