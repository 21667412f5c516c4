import type { Severity } from '../../protocol/diagnostics';

export interface Remedy {
  /** An instruction, without its full stop. */
  text: string;
  /** Several threads may record zones at once, so that each job can have its own. */
  splits: boolean;
  /** A way to let the zone cross, worded to follow "or". */
  alternative?: string;
}

export const PER_LIST: Remedy = { text: 'Give each command list its own zone under one name', splits: true };
/** For zones whose times the panel shows. */
export const SUMMED_PER_LIST: Remedy = {
  ...PER_LIST,
  text: `${PER_LIST.text} (the panel sums them per frame)`,
};
export const PER_JOB: Remedy = { text: 'Give each job its own zone', splits: true };
export const SAME_THREAD: Remedy = { text: 'Record both ends on one thread', splits: false };

export const RECORDING = 'record with GPU Zones, which pairs ends by their GPU times';

/** The consequence of breaking one clause of a contract, worded as a sentence of the diagnostic. */
export interface Consequence {
  severity: Severity;
  text: string;
}

/**
 * What an API requires of its zones. Where a clause is absent, the API allows it and nothing is reported. A clause that
 * no source confirms is `info` at most. docs/contracts.md gives the sources.
 */
export interface Contract {
  unclosed: Consequence;
  unmatched: Consequence;
  crossThread?: Consequence & { remedy: Remedy };
  /** Present where a list may not be used by a job that another thread has lent it to. */
  capturedList?: Consequence;
  crossList?: Consequence;
  outlivesRecording?: Consequence;
  /** Present where a list takes no markup before its recording starts, or once it is finished. */
  notRecording?: Consequence;
  /** Present where a list may not be used once it is cancelled. */
  endsAfterCancel?: Consequence;
  /** Present where a zone belongs to the pass that is open on its list, if one is. */
  crossPass?: Consequence;
  /** Present where a list takes no markup while a pass is open on it. */
  lockedByPass?: Consequence;
  /** Present where an end repeats the name of its zone. */
  wrongName?: Consequence;
  /** Present where a zone times the commands between its two ends, in the order of their recording. */
  reordered?: Consequence;
  /** Present where zones yield no times without a `collect` call. */
  uncollected?: Consequence;
  collectInPass?: Consequence;
  /** Present where only 255 contexts can ever be made. */
  tooManyContexts?: Consequence;
}

export type Role =
  | 'begin'
  | 'end'
  /** Makes an object that ends the zone when it dies. */
  | 'guard'
  /** A macro that declares such an object, so that the zone ends with the block. */
  | 'scope'
  /** Makes a profiler context. */
  | 'context'
  /** Reads a context's timestamps back. */
  | 'collect'
  /** Writes one timestamp into the query that is its target. */
  | 'timestamp';

/** An argument's position, or the object that the method is called on. */
export type Slot = number | 'receiver';

export type ValueKind = 'integer' | 'string' | 'pointer';

/** What a call must look like, for names that are too common to go by. */
export interface Shape {
  /** A regular expression's source, matched against the whole name. */
  names: string;
  /** Must match the receiver's type or spelling, or the qualifier. */
  on?: RegExp;
  /** Must match none of those. */
  notOn?: RegExp;
  /** True for methods alone, false for free functions alone. */
  method?: boolean;
  argumentCount?: [least: number, most: number];
  /** The argument at this position, as written, must match. */
  argument?: [position: number, pattern: RegExp];
  /** What one overload's first parameters take. It holds only if the arguments rule out the name's other overloads. */
  overload?: ValueKind[];
}

export interface CallForm extends Shape {
  role: Role;
  /** The list, encoder, queue or context that receives the call; `thread` where the zone is the thread's. */
  target?: Slot | 'thread';
  /** The overload is unknown: `target` may be no list at all, and the zone the thread's. */
  mayBeThread?: boolean;
  /** By default, the first argument that holds a string. */
  name?: number;
  /** The argument whose very text names the zone in a capture, as a stat's id does. A string may follow it. */
  id?: number;
  /** Where a begin leaves its token, and where an end is given it. */
  handle?: Slot | 'result';
  /** The begin is a macro that declares the variable of its token. */
  declaresHandle?: boolean;
  /** Engines have methods of this name too, so a definition in the workspace takes precedence over this row. */
  unlessWrapped?: boolean;
  /** The same, but only for a definition that leads to other markup. Any other may be a binding of this call. */
  unlessFollowed?: boolean;
  /** The call records the work that it times, so that its zone is not empty if it ends at once. */
  recordsWork?: boolean;
}

/** A call that is not checked, but gives its name to a zone of a capture. Most time the CPU. */
export interface MarkerForm extends Pick<CallForm, 'names' | 'id'> {
  isGpu?: boolean;
  /** The name is the first string from the argument at this position on. */
  name?: number;
  /** Without a string, the zone is named after its function. */
  byFunction?: true;
  /** It makes no zone, but declares a stat: `id` is what scopes use, and `name` its display text. */
  declares?: true;
}

export type EventKind =
  /** Starts to record a command list. */
  | 'start'
  /** Closes, finishes or submits its target. */
  | 'finish'
  /** Throws away what its target has recorded, with the zones that are open on it. */
  | 'cancel'
  /** Queues a copy of what its target has recorded so far. The target records on. */
  | 'execute'
  /** Empties its target, which records on. */
  | 'clear'
  | 'enterPass'
  | 'leavePass'
  /** Its target is the fiber's name. */
  | 'enterFiber'
  | 'leaveFiber'
  /** Hands a draw to a layer that sorts draws and replays them later. */
  | 'deferredDraw';

/** A call that is no markup, but that matters to a zone which is open at the time. */
export interface EventForm extends Shape {
  event: EventKind;
  target?: Slot;
}

export interface Api {
  title: string;
  /** APIs of one family share a stack: an end of one closes a begin of another. By default, the title. */
  family?: string;
  contract: Contract;
  calls: CallForm[];
  /** Events that concern the zones of this API alone. */
  events?: EventForm[];
  /** Words of events that are worth following through wrappers once this API is in use. */
  watches?: string[];
}

export const familyOf = (api: Api): string => api.family ?? api.title;

export const error = (text: string): Consequence => ({ severity: 'error', text });
export const warning = (text: string): Consequence => ({ severity: 'warning', text });
export const info = (text: string): Consequence => ({ severity: 'info', text });

export const NOT_RECORDING = error('A list takes no markup while it is not recording, and fails validation.');

type Details = Omit<CallForm, 'role' | 'names'>;

/** A begin and an end that take their target in the same place. `details.name` is the begin's. */
export function pair(begin: string, end: string, { name, ...details }: Details = {}): CallForm[] {
  return [
    { role: 'begin', names: begin, name, ...details },
    { role: 'end', names: end, ...details },
  ];
}

/** For an API that promises nothing more than that its zones nest. */
export const NESTING: Contract = {
  unclosed: warning('Later zones nest inside it, and its time comes out wrong.'),
  unmatched: warning('It closes an outer zone early, and that time comes out wrong.'),
};

/** For an API that keeps a stack for each thread. */
export const ONE_THREAD = {
  ...NESTING,
  crossThread: {
    ...warning('Each thread has its own stack of zones, so this one stays open and the end closes another.'),
    remedy: PER_JOB,
  },
} satisfies Contract;

/** For such an API that also has ranges with a handle, which the two calls start and end. */
export function withRanges(start: string, end: string): Contract {
  const remedy = { ...PER_JOB, alternative: `use ${start} and ${end}, which work across threads` };
  return { ...ONE_THREAD, crossThread: { ...ONE_THREAD.crossThread, remedy } };
}

/** For an API whose calls go to the context that the calling thread has made current. */
export const CURRENT_CONTEXT: Contract = {
  ...NESTING,
  crossThread: {
    ...warning(
      'Each call goes to the context that is current on its thread, so the end is lost unless the context moves too.',
    ),
    remedy: SAME_THREAD,
  },
};

export const IN_TURN = {
  ...info('That can work only if the two threads take turns, in this order.'),
  remedy: SAME_THREAD,
};

/** For labels that are recorded into a command list, whichever thread does so. */
export const ONE_LIST: Contract = {
  ...NESTING,
  crossThread: { ...IN_TURN, remedy: PER_LIST },
  crossList: warning('The first list keeps the zone open, and the second has an end too many.'),
  outlivesRecording: warning('The end is recorded too late, or never.'),
};

/** The contract of a layer whose back ends either let labels span lists or do not specify it. */
export const ANY_LIST: Contract = {
  ...ONE_LIST,
  crossList: info('That can work only if both lists run in this order on one queue.'),
};

/** For ranges that are ended by their handle, in any order and on any thread. */
export const BY_HANDLE: Contract = {
  unclosed: warning('The range never gets its end time.'),
  unmatched: warning('The range has ended already.'),
};
