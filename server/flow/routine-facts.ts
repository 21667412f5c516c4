import type { Jump, Routine, Span, Step } from '../source/zone-program';
import { Binder } from './bind';
import { NO_TRACKING } from './branch-facts';
import { eventsIn } from './events';
import type { Library } from './library';
import { type Event, type Exit, flatten, type Instruction, leavesRoutine, type Mark } from './marks';
import { NEUTRAL, summarise, type Summary } from './summary';
import type { Verdict } from './verdict';
import { TooIntricate, walk } from './walk';

/** All that the paths of one routine show. */
export interface RoutineFacts {
  routine: Routine;
  /** The calls in it that are markup. */
  sites: Mark[];
  /** One for each family, of the routine and of each lambda that runs apart from it. */
  verdicts: Verdict[];
  /** The begins and ends that it leaves to its callers. */
  halves: Mark[];
  /** Marks that may or may not happen. */
  doubtful: Mark[];
  events: Event[];
  /** The calls in it that hand work to another thread. */
  handOvers: { spawner: string; span: Span }[];
  /** The functions that it gives half a zone to run, and that may do so on another thread. */
  possibleSpawners: string[];
  /** Its own `return`s, which decide whether later marks and events are reached. */
  returns: Exit[];
  locals: ReadonlySet<string>;
  summary: Summary;
  /** It does nothing but its markup. */
  isBare: boolean;
  /** Why its faults cannot be trusted, if they cannot. */
  unchecked?: 'damaged' | 'intricate';
}

export function factsOf(routine: Routine, lower: () => Step[], library: Library): RoutineFacts {
  const binder = new Binder(routine, library);
  const { sites, handOvers, possibleSpawners } = binder.calls;
  try {
    const { program, verdicts, doubtful } = binder.check(lower());
    const isBare = binder.calls.otherStatements === 0;
    const hidesMarkup = (text: string): boolean =>
      library.catalogue.hint.test(text) || sites.some(({ callee }) => text.includes(callee));
    const isDamaged =
      routine.damaged || binder.unparsed.some(({ text, affectsFlow }) => affectsFlow || hidesMarkup(text));
    const events = eventsIn(program);
    const returns = flatten(program)
      .filter((each) => each.kind === 'exit')
      .filter((exit) => leavesRoutine(exit) && exit.jump?.how === 'return');
    const exits = routine.kind === 'macro' ? waysOut(program) : [];
    return {
      routine,
      sites,
      handOvers,
      possibleSpawners,
      verdicts: [...verdicts, ...binder.inner],
      halves: [...new Set(verdicts.flatMap(({ outcomes }) => outcomes.flatMap(({ marks }) => marks)))],
      doubtful,
      events: [...events, ...binder.innerEvents].sort((a, b) => a.order - b.order),
      returns,
      locals: binder.locals,
      summary: summarise(
        { routine, verdicts, doubtful, events, returns, spawns: binder.calls.spawns, isBare },
        exits,
      ),
      isBare,
      unchecked: isDamaged ? 'damaged' : undefined,
    };
  } catch (error) {
    // A RangeError is the stack overflowing on code that nests thousands deep.
    if (!(error instanceof TooIntricate || error instanceof RangeError)) throw error;
    return {
      routine,
      sites,
      handOvers,
      possibleSpawners,
      verdicts: [],
      halves: [],
      doubtful: [],
      events: [],
      returns: [],
      locals: new Set(),
      summary: NEUTRAL,
      isBare: false,
      unchecked: 'intricate',
    };
  }
}

/** The jumps by which a macro leaves the code that uses it, and `undefined` if it can also just end. */
function waysOut(program: Instruction[]): (Jump | undefined)[] {
  const { endings } = walk({ program, marks: new Set(), tracking: NO_TRACKING });
  return [...new Set(endings.map(({ exit }) => exit?.jump))];
}
