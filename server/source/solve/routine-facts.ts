import { bracesBalance } from '../index/brackets';
import { limitBehind } from '../index/limits';
import type { Assignment, Call, Jump, Routine, Span, Step, ZoneProgram } from '../index/zone-program';
import { EMPTIES } from '../markup/control';
import { mayStartList, soundsLikeBeginOf } from '../markup/name-hints';
import { Binder } from './bind';
import { NO_TRACKING } from './branch-facts';
import { NEUTRAL, type Summary } from './effects';
import { eventsIn } from './events';
import type { ExportedFact, Library } from './library';
import { noteListLabel, spansRecording } from './list-labels';
import {
  enclosuresBefore,
  type Event,
  type Exit,
  flatten,
  type Instruction,
  leavesRoutine,
  type Mark,
  spellingOf,
} from './marks';
import { postponedLabels } from './postponed-labels';
import { replayedTags, replayedTypes } from './replayed-commands';
import { endsOnlyIfOpen, passesOnName, summarise } from './summary';
import { switchingFlags, withoutSwitchedZones } from './switched-zones';
import { Timestamps } from './timestamps';
import { Types } from './types';
import { hasOwnZones, judge, subjectsIn, type Verdict } from './verdict';
import { walk } from './walk';

/**
 * The size limit of a wrapper: enough calls, assignments and branches to fill in a label and update a profiler's state.
 */
const MAX_WRAPPER_STEPS = 40;
/** One that passes on the name of its zone may also grow its pools and keep statistics. */
const MAX_NAMING_WRAPPER_STEPS = 160;
const MAX_FORWARDER_STEPS = 12;

/** The result of analysing one routine. */
export interface RoutineFacts {
  routine: Routine;
  /** The calls in it that are markup. */
  sites: Mark[];
  /** One for each family, of the routine and of each lambda that runs apart from it. */
  verdicts: Verdict[];
  /** The begins and ends that it leaves to its callers. */
  unpaired: Mark[];
  /** Marks that may or may not happen. */
  uncertainMarks: Mark[];
  events: Event[];
  /** The calls in it that hand work to another thread. */
  handOvers: { spawner: string; span: Span }[];
  /** The functions that it gives a lone begin or end to run, and that may do so on another thread. */
  possibleSpawners: string[];
  /** The names of the methods that it calls as statements, and that are not known to be markup. */
  unresolved: string[];
  /** Its own `return`s, which decide whether later marks and events are reached. */
  returns: Exit[];
  locals: ReadonlySet<string>;
  /** The variables that it assigns to and that outlive it. */
  written: string[];
  summary: Summary;
  exportedFacts: ExportedFact[];
  /** It does nothing but its markup. */
  isOnlyMarkup: boolean;
  /** It is short and has no complete zone, like a wrapper. */
  isWrapperSized: boolean;
  /** It is only markup, and too short to do work of its own through assignments. */
  onlyForwards: boolean;
  /** Why it is not checked: it has a syntax error (`damaged`), or is past a limit (`intricate`). */
  unchecked?: 'damaged' | 'intricate';
  /** For one that is too intricate: the limit that it is past. */
  limit?: string;
}

/** The calls of a function that does nothing but write a timestamp. */
const RESET_AND_WRITE = 2;

export function factsOf(routine: Routine, { steps, pastLimit }: ZoneProgram, library: Library): RoutineFacts {
  const unchecked = (limit: string): RoutineFacts => ({
    ...analyse(routine, [], library),
    summary: NEUTRAL,
    unchecked: 'intricate',
    limit,
  });
  if (pastLimit) return unchecked(pastLimit);
  try {
    return analyse(routine, steps, library);
  } catch (error) {
    return unchecked(limitBehind(error));
  }
}

function analyse(routine: Routine, steps: Step[], library: Library): RoutineFacts {
  const binder = new Binder(routine, library);
  const { program, verdicts, uncertainMarks } = binder.check(steps);
  const { sites, handOver, otherStatements, indirect } = binder.calls;
  const { toThreads: handOvers, possibleSpawners, spawns } = handOver;
  const { locals } = binder;
  const instructions = flatten(program);
  const events = eventsIn(program);
  const returns = instructions
    .filter((each) => each.kind === 'exit')
    .filter((exit) => leavesRoutine(exit) && exit.jump?.how === 'return');
  const assignments = instructions.filter((each) => each.kind === 'assign');
  // A parameter that is given a call's result is a working copy, and no flag of the caller's.
  const isCopy = ({ variable, value }: Assignment): boolean =>
    routine.parameters.some(({ name }) => name === variable) && value?.text.includes('(') === true;
  const written = [
    ...assignments.flatMap((each) => (isCopy(each) ? [] : each.variable)),
    ...otherStatements.flatMap(({ name, receiver }) => (EMPTIES.test(name) && receiver?.text) || []),
  ].filter((variable) => !locals.has(variable));

  // If a profiler's function also calls markup, that shows its role, and nothing is inferred from its timestamps.
  const isWrapper = verdicts.some(({ outcomes }) => outcomes.some(({ marks }) => marks.length > 0));
  // Nor is one that starts to record a list a timer's: it times the whole list.
  const startsList = events.some(({ event }) => event === 'start');
  // It may leave the writing to a lambda that it queues for the render thread.
  const allEvents = [...events, ...binder.innerEvents].sort((a, b) => a.order - b.order);
  const timestamps = new Timestamps(routine, isWrapper || startsList ? [] : allEvents, assignments, locals);
  const onlyWrites = otherStatements.length <= RESET_AND_WRITE;
  const timer = timestamps.infer(library, onlyWrites);
  const isTimer = timer.marks.length > 0;
  sites.push(...timer.marks);
  if (isTimer)
    verdicts.push({ ...judge(timer.marks, timer.marks), signalledBy: timer.mayFail ? 'code' : undefined });
  const endsOwnList = ({ event, target }: Event): boolean =>
    (event === 'cancel' || event === 'finish') && target !== undefined && locals.has(spellingOf(target));
  // After a flush, the caller's list records again.
  const isStartedAgain = ({ event, span }: Event): boolean =>
    event === 'finish' &&
    [
      ...events.filter((each) => each.event === 'start'),
      ...otherStatements.filter(({ name }) => mayStartList(name)),
    ].some((later) => later.span.start > span.start);
  const isShared = (each: Event): boolean =>
    each.event === 'timestamp'
      ? !isWrapper && !isTimer && (onlyWrites || timestamps.isForCaller(each))
      : !endsOwnList(each) && !isStartedAgain(each);
  const isOnlyMarkup = otherStatements.length === 0;
  const takesName = sites.some((site) => site.role === 'begin' && !site.guard && passesOnName(site));
  const isWrapperSized =
    binder.steps <= (takesName ? MAX_NAMING_WRAPPER_STEPS : MAX_WRAPPER_STEPS) && !hasOwnZones(verdicts);
  const onlyForwards = isOnlyMarkup && binder.steps <= MAX_FORWARDER_STEPS;
  const waysOut = routine.kind === 'macro' ? waysOutOf(program, routine) : undefined;

  const unpaired = [...new Set(verdicts.flatMap(({ outcomes }) => outcomes.flatMap(({ marks }) => marks)))];
  for (const mark of unpaired) {
    const flags = [...written, ...ownershipFlags(mark, returns, library)];
    mark.onlyIfOpen = endsOnlyIfOpen(mark, { sites, returns }, flags);
    mark.followsUnknownBegin = otherStatements.some((call) => mayBeBeginOf(call, mark));
  }
  // After `m_isReady = acquire(); if (!m_isReady) return; begin("frame");` callers ask the object whether it has begun.
  const results = assignments.flatMap(({ variable, value }) =>
    value?.text.endsWith(')') && written.includes(variable) ? variable : [],
  );
  for (const mark of unpaired)
    if (
      mark.name?.literal &&
      subjectsIn(enclosuresBefore(mark, returns)).some((subject) => results.includes(subject))
    )
      mark.signalledBy ??= 'member';
  for (const mark of [...unpaired, ...uncertainMarks])
    mark.spansRecording = spansRecording(mark, events, sites);
  const listLabel = noteListLabel(unpaired, events, library);
  const summary = summarise({
    routine,
    verdicts,
    uncertainMarks,
    events: events.filter(isShared),
    returns,
    locals,
    waysOut,
    spawns,
    onlyForwards,
    isWrapperSized,
  });
  const hidesMarkup = (text: string): boolean =>
    library.catalogue.hint.test(text) || sites.some(({ callee }) => text.includes(callee));
  const isDamaged =
    routine.damaged || binder.unparsed.some(({ text, affectsFlow }) => affectsFlow || hidesMarkup(text));
  return {
    routine,
    sites,
    verdicts: [...verdicts, ...binder.inner],
    unpaired: [...unpaired, ...binder.callbacks.faults],
    uncertainMarks: [...uncertainMarks, ...indirect.addressed],
    events: allEvents,
    handOvers,
    possibleSpawners,
    unresolved: otherStatements.flatMap(({ name, receiver }) => (receiver ? name : [])),
    returns,
    locals,
    written,
    summary: withoutSwitchedZones(summary, routine, written, library),
    exportedFacts: [
      ...timer.exportedFacts,
      ...indirect.pointers,
      ...switchingFlags(unpaired),
      ...listLabel,
      ...postponedLabels(
        routine,
        unpaired,
        assignments.filter(({ variable }) => written.includes(variable)),
      ),
      ...replayedTags(routine, uncertainMarks, assignments),
      ...(isOnlyMarkup && unpaired.length === 1 ? replayedTypes(unpaired[0]!, library) : []),
    ],
    isOnlyMarkup,
    isWrapperSized,
    onlyForwards,
    unchecked: isDamaged ? 'damaged' : undefined,
  };
}

/** The flags of its own by which a guard's destructor knows that it has not been moved from. */
function ownershipFlags(end: Mark, returns: Exit[], library: Library): string[] {
  const { kind, name } = end.routine;
  const tested = kind === 'destructor' ? subjectsIn(enclosuresBefore(end, returns)) : [];
  return tested.filter((subject) => new Types(library).fieldType(name, subject) !== undefined);
}

/** A begin is often a macro that adds the file and line, and its header may lie outside the workspace. */
const mayBeBeginOf = ({ name, receiver, span }: Call, end: Mark): boolean =>
  end.role === 'end' && !receiver && span.start < end.span.start && soundsLikeBeginOf(name, end.callee);

function waysOutOf(program: Instruction[], { text }: Routine): (Jump | undefined)[] {
  const { endings } = walk({ program, marks: new Set(), tracking: NO_TRACKING });
  // `break; }` closes a loop that another macro has opened.
  const leaves = (jump?: Jump): boolean => jump?.how !== 'break' || bracesBalance(text);
  return [...new Set(endings.map(({ exit }) => (leaves(exit?.jump) ? exit?.jump : undefined)))];
}
