import { bracesBalance } from '../index/brackets';
import { limitBehind } from '../index/limits';
import type { Jump, Routine, Span, Step, ZoneProgram } from '../index/zone-program';
import { Binder } from './bind';
import type { BoundRoutine } from './bound-routine';
import { NO_TRACKING } from './branch-facts';
import { NEUTRAL, type Summary } from './effects';
import { outlastsRoutine } from './events';
import { annotateUnpaired } from './left-to-callers';
import type { ExportedFact, Library } from './library';
import { noteListLabel } from './list-labels';
import type { Event, Mark } from './marks';
import { postponedLabels } from './postponed-labels';
import { replayedTags, replayedTypes } from './replayed-commands';
import { passesOnName, summarise } from './summary';
import { switchingFlags, withoutSwitchedZones } from './switched-zones';
import { Timestamps } from './timestamps';
import { hasOwnZones, type Verdict } from './verdict';
import { walk } from './walk';

/**
 * The size limit of a wrapper: enough calls, assignments and branches to fill in a label and update a profiler's state.
 */
const MAX_WRAPPER_STEPS = 40;
/** One that passes on the name of its zone may also grow its pools and keep statistics. */
const MAX_NAMING_WRAPPER_STEPS = 160;
const MAX_FORWARDER_STEPS = 12;

/** The result of analysing one routine. */
export interface RoutineFacts extends Pick<
  BoundRoutine,
  'routine' | 'sites' | 'returns' | 'locals' | 'written'
> {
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
  const bound = binder.check(steps);
  const { sites, verdicts, uncertainMarks, otherStatements, returns, locals, written } = bound;
  const { handOver, indirect } = binder.calls;
  const events = [...bound.events, ...binder.innerEvents].sort((a, b) => a.order - b.order);

  const timestamps = new Timestamps(bound, events);
  const timer = timestamps.infer(library);
  sites.push(...timer.marks);
  verdicts.push(...timer.verdicts);
  const isForCallers = (each: Event): boolean =>
    each.event === 'timestamp'
      ? timer.marks.length === 0 && timestamps.isForCallers(each)
      : outlastsRoutine(each, bound);

  const size = sizeOf(bound, binder.steps);
  const unpaired = annotateUnpaired(bound, library);
  const exportedFacts = [
    ...timer.exportedFacts,
    ...indirect.pointers,
    ...switchingFlags(unpaired),
    ...noteListLabel(unpaired, bound.events, library),
    ...postponedLabels(bound, unpaired),
    ...replayedTags(bound),
  ];
  const summary = summarise({
    ...bound,
    ...size,
    events: bound.events.filter(isForCallers),
    waysOut: routine.kind === 'macro' ? waysOutOf(bound) : undefined,
    spawns: handOver.spawns,
  });
  // This comes after the summary, which must not see the mark as kept.
  if (size.isOnlyMarkup && unpaired.length === 1) exportedFacts.push(...replayedTypes(unpaired[0]!, library));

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
    events,
    handOvers: handOver.toThreads,
    possibleSpawners: handOver.possibleSpawners,
    unresolved: otherStatements.flatMap(({ name, receiver }) => (receiver ? name : [])),
    returns,
    locals,
    written,
    summary: withoutSwitchedZones(summary, routine, written, library),
    exportedFacts,
    ...size,
    unchecked: isDamaged ? 'damaged' : undefined,
  };
}

function sizeOf(
  { sites, verdicts, otherStatements }: BoundRoutine,
  steps: number,
): Pick<RoutineFacts, 'isOnlyMarkup' | 'isWrapperSized' | 'onlyForwards'> {
  const isOnlyMarkup = otherStatements.length === 0;
  const takesName = sites.some((site) => site.role === 'begin' && !site.guard && passesOnName(site));
  const mostSteps = takesName ? MAX_NAMING_WRAPPER_STEPS : MAX_WRAPPER_STEPS;
  return {
    isOnlyMarkup,
    isWrapperSized: steps <= mostSteps && !hasOwnZones(verdicts),
    onlyForwards: isOnlyMarkup && steps <= MAX_FORWARDER_STEPS,
  };
}

function waysOutOf({ program, routine: { text } }: BoundRoutine): (Jump | undefined)[] {
  const { endings } = walk({ program, marks: new Set(), tracking: NO_TRACKING });
  // `break; }` closes a loop that another macro has opened.
  const leaves = (jump?: Jump): boolean => jump?.how !== 'break' || bracesBalance(text);
  return [...new Set(endings.map(({ exit }) => (leaves(exit?.jump) ? exit?.jump : undefined)))];
}
