/**
 * Finds the begin and end functions of a profiler that only writes timestamps. Both make the same API call, so they are
 * told apart by what else they do: two routines are a pair if they update the same state in opposite ways.
 */

import { memoised } from '../../collections';
import type { Api } from '../markup/api';
import { runsEveryFrame, soundsLike, withoutRole } from '../markup/name-hints';
import { POPS, PUSHES, READS_BACK, STAGES, TIMER } from '../markup/timestamps';
import { variablesIn, ZERO } from '../index/expressions';
import type { Assignment, Routine } from '../index/zone-program';
import { isWord, unicode, wordsIn } from '../unicode';
import type { BoundRoutine } from './bound-routine';
import { RETURNED } from './effects';
import type { ExportedFact, Library } from './library';
import { type Enclosure, type Event, isRepeatOf, type Mark, spellingOf, textOf } from './marks';
import { oppositeOf } from './replayed-commands';
import { judge, subjectsIn, type Verdict } from './verdict';

/** Something that a routine does, and that its counterpart would undo or complete. */
interface Trait extends Pick<Mark, 'role' | 'handle'> {
  /** The class or namespace of the profiler. */
  profiler: string;
  record: string;
}

const changes = (counter: string, methods: string): RegExp =>
  unicode(
    String.raw`\b(\w+)(?:\[\w+\]|\(\))?(?:(?:\.|->)(?:${methods})\(|${counter}{2}| ?${counter}= ?1\b)|${counter}{2}(?:\w+(?:\.|->))*(\w+)`,
    'gi',
  );
const NESTING = { begin: changes('\\+', PUSHES), end: changes('-', POPS) };
const NO_TOKEN = /^(?:void|bool|HRESULT|(?:Vk)?Result)?$/;
const QUERY_TYPE = /Query(?:Heap|Pool|Set)?$/;
/** A call whose arguments count or call something may be given another query each time. */
const MOVES_ON = unicode(/\+[+=]|--|\(.*\w\(/s);
const LIFETIME = 'lifetime';
/** The calls of a function that does nothing but write a timestamp. */
const RESET_AND_WRITE = 2;

const profilerOf = ({ owner, namespaces }: Routine): string => owner ?? namespaces.at(-1) ?? '';
const nameOf = ({ role, profiler, record }: Trait): string => `${role} of ${profiler} by ${record}`;
const oppositeTraitName = (trait: Trait): string => nameOf({ ...trait, role: oppositeOf(trait.role) });
const queryOf = ({ target }: Event): string => (target ? spellingOf(target) : '');
const isParameter = (text: string, { parameters }: Routine): boolean =>
  parameters.some(({ name }) => name === text);
const writesBehind = ({ through }: Event): Event[] => (through ? [through, ...writesBehind(through)] : []);
/** A class for queries of every kind asks whether this one measures time. */
const testsKindOfQuery = (each: Enclosure): boolean =>
  each.kind === 'arm' && each.test.condition.kind === 'equals' && each.test.condition.value !== ZERO;

/** The timestamps that one routine writes. */
export class Timestamps {
  private readonly routine: Routine;
  private readonly assignments: Assignment[];
  private readonly locals: ReadonlySet<string>;
  private readonly writes: Event[];
  private readonly onlyWrites: boolean;
  /** If a profiler's function also calls markup, that shows its role, and nothing is inferred from its timestamps. */
  private readonly isWrapper: boolean;

  /** @param events With those of its lambdas, since it may queue the writing for the render thread. */
  constructor(bound: BoundRoutine, events: Event[]) {
    ({ routine: this.routine, assignments: this.assignments, locals: this.locals } = bound);
    this.onlyWrites = bound.otherStatements.length <= RESET_AND_WRITE;
    this.isWrapper = bound.verdicts.some(({ outcomes }) => outcomes.some(({ marks }) => marks.length > 0));
    const timesWholeList = bound.events.some(({ event }) => event === 'start');
    this.writes = this.isWrapper || timesWholeList ? [] : events.filter(({ event }) => event === 'timestamp');
  }

  /** Whether a call of the routine stands for `write`: it does little else, or the caller chooses the query. */
  isForCallers(write: Event): boolean {
    const isChosen = (): boolean =>
      this.sourcesOf(queryOf(write)).some((name) => isParameter(name, this.routine));
    return !this.isWrapper && (this.onlyWrites || isChosen());
  }

  /**
   * Returns the routine's traits as exported facts. If another routine has exported the opposite trait, also returns
   * the begin or end that this one is.
   */
  infer(library: Library): { exportedFacts: ExportedFact[]; marks: Mark[]; verdicts: Verdict[] } {
    const { routine, writes } = this;
    if (writes.length === 0) return { exportedFacts: [], marks: [], verdicts: [] };
    const traits = this.traits();
    const exportedFacts = traits.map((trait) => ({ name: trait.profiler, trait: nameOf(trait), routine }));
    const matched = traits.filter((trait) =>
      library.exportedFacts(trait.profiler).some((fact) => fact.trait === oppositeTraitName(trait)),
    );
    const [first] = matched;
    if (!first || matched.some(({ role }) => role !== first.role))
      return { exportedFacts, marks: [], verdicts: [] };

    const { span, callee, order } = writes[0]!;
    const handle = matched.find((trait) => trait.handle)?.handle;
    const apis = [...new Set(matched.map(({ profiler }) => apiOf(profiler)))];
    // A profiler's own conditions, such as a full pool, are no part of what its callers must balance.
    const place = { routine, span, callee, order, within: [], layout: '' };
    const loneMark: Mark = {
      kind: 'mark',
      ...place,
      role: first.role,
      apis,
      through: [],
      handle,
      kept: !!handle,
      inferred: 'timestamp',
    };
    // An end that writes its query twice ends twice.
    const again = writes.filter(
      (write) =>
        first.role === 'end' &&
        isRepeatOf(write, writes[0]!) &&
        write.target?.via.endsWith('argument') &&
        !MOVES_ON.test(textOf(write)),
    );
    const marks = [
      loneMark,
      ...again.map(({ span, order }) => ({ ...loneMark, span, order, repeats: loneMark })),
    ];
    const hasResult = !/^(?:void)?$/.test(routine.returnType ?? '');
    const mayFail = hasResult && !handle && matched.every(({ record }) => record !== LIFETIME);
    const verdict: Verdict = { ...judge(marks, marks), signalledBy: mayFail ? 'code' : undefined };
    return { exportedFacts, marks, verdicts: [verdict] };
  }

  private traits(): Trait[] {
    const queries = [...new Set(this.writes.map(queryOf))];
    const isPlain = ['function', 'macro'].includes(this.routine.kind) && !this.writes.some(this.isLazy);
    const isSole = isPlain && queries.length === 1;
    const all = [
      ...this.lifetime(),
      ...this.nesting(this.routine),
      ...(isPlain ? this.writes.flatMap((write) => this.namedQuery(write)) : []),
      ...(isSole ? [...this.slot(queries[0]!), ...this.token(queries[0]!)] : []),
      ...(isSole && this.onlyWrites ? this.stage(this.writes[0]!) : []),
    ];
    // A trait that is undone in this routine, or in the helper that writes its timestamp, needs no counterpart.
    const helpers = this.writes.flatMap(writesBehind).flatMap(({ routine }) => this.nesting(routine));
    const done = new Set([...all, ...helpers].map(nameOf));
    return all.filter((trait) => !done.has(oppositeTraitName(trait)));
  }

  /** Whether only the first of many calls comes to `write`, as in a getter that opens a list if none is open. */
  private readonly isLazy = ({ within }: Event): boolean =>
    this.assignments.some(
      ({ variable, truth }) =>
        truth?.kind === 'constant' &&
        truth.value &&
        subjectsIn(within).includes(variable) &&
        !this.locals.has(variable),
    );

  /** The begin constructs an object, and the end destroys it. */
  private lifetime(): Trait[] {
    const { kind, name, returnType, text } = this.routine;
    const profiler = kind === 'function' ? returnType : name;
    // A context reads its timestamp back at once, to calibrate its clock.
    return profiler && !NO_TOKEN.test(profiler) && !READS_BACK.test(text)
      ? [{ role: kind === 'destructor' ? 'end' : 'begin', profiler, record: LIFETIME }]
      : [];
  }

  /** The begin pushes a stack or raises a depth, and the end pops or lowers it. */
  private nesting(routine: Routine): Trait[] {
    // Code that reads results back pushes and pops too, on query pools and frame queues, but in the opposite direction.
    if (READS_BACK.test(routine.text)) return [];
    // A device layer is given queries of any kind, and counts only those that are no timestamps.
    if (routine.parameters.some(({ type = '' }) => QUERY_TYPE.test(type))) return [];
    return (['begin', 'end'] as const).flatMap((role) =>
      [...routine.text.matchAll(NESTING[role])]
        .map(([text, before, after]) => ({ isStack: text.endsWith('('), name: before ?? after! }))
        .filter(({ isStack, name }) =>
          isStack ? !routine.text.includes(`${name}.front(`) : !this.locals.has(name),
        )
        .map(({ name }) => ({ role, profiler: profilerOf(routine), record: `nesting in ${name}` })),
    );
  }

  /** The begin writes one query, and the end the next: `2 * i` and `2 * i + 1`. */
  private slot(query: string): Trait[] {
    const { routine, locals } = this;
    const index = (this.valuesOf(query)[0] ?? query)
      .replace(/[()]|\+0(?![\dx])/g, '')
      .replace(unicode(/\w+/g), (word) => (locals.has(word) || isParameter(word, routine) ? '_' : word));
    const first = index.replace(/\+1(?=\]?$)|(?<=^|\[)1(?=\]?$)/, (last) => (last === '1' ? '0' : ''));
    // A function that is given its query only passes it on, and any function may write query 0.
    if (first === '_' || (first === '0' && !(this.onlyWrites && (routine.owner ?? routine.kind === 'macro'))))
      return [];
    return [
      { role: first === index ? 'begin' : 'end', profiler: profilerOf(routine), record: `slot ${first}` },
    ];
  }

  /** The begin writes at the top of the pipeline, and the end at its bottom, for a zone that the caller chooses. */
  private stage(write: Event): Trait[] {
    const { routine } = this;
    if (!routine.owner || routine.parameters.length < 2 || runsEveryFrame(routine.name)) return [];
    return (['begin', 'end'] as const)
      .filter((role) => STAGES[role].test(textOf(write)))
      .map((role) => ({ role, profiler: profilerOf(routine), record: 'stage' }));
  }

  /** The begin writes `timer.start`, and the end `timer.end`. The timestamps around a whole frame are no zone. */
  private namedQuery(write: Event): Trait[] {
    const { routine } = this;
    // A query from a pool may be kept under such a name.
    const kept = this.assignments.find(
      ({ variable, value }) => value?.text === queryOf(write) && !isWord(variable),
    );
    const name = wordsIn(kept?.variable ?? queryOf(write)).at(-1) ?? '';
    if (this.locals.has(name) || isParameter(name, routine) || runsEveryFrame(routine.name)) return [];
    if (write.within.some(testsKindOfQuery)) return [];
    return (['begin', 'end'] as const)
      .filter((role) => soundsLike(role, name))
      .map((role) => ({ role, profiler: profilerOf(routine), record: `query ${withoutRole(name)}` }));
  }

  /** The begin returns a token, and the end derives its query from a parameter of that type. */
  private token(query: string): Trait[] {
    const { routine } = this;
    const { returnType = '', parameters } = routine;
    const profiler = profilerOf(routine);
    if (!NO_TOKEN.test(returnType)) {
      // A helper that works its query out from an argument would pass for the end.
      const hasSuchHelper = this.writes
        .flatMap(writesBehind)
        .some((each) => profilerOf(each.routine) === profiler && !isParameter(queryOf(each), each.routine));
      return hasSuchHelper
        ? []
        : [{ role: 'begin', profiler, record: `token ${returnType}`, handle: RETURNED }];
    }
    const sources = isParameter(query, routine) ? [] : this.sourcesOf(query);
    return parameters
      .filter(({ name, type }) => type && sources.includes(name))
      .map(({ name, type }) => ({ role: 'end', profiler, record: `token ${type!}`, handle: name }));
  }

  private valuesOf(local: string): string[] {
    const assignments = this.locals.has(local) ? this.assignments : [];
    return assignments.flatMap(({ variable, value }) => (variable === local && value ? [value.text] : []));
  }

  /** The variables that `text` is computed from, also by way of locals. */
  private sourcesOf(text: string): string[] {
    const sources = new Set(variablesIn(text));
    for (const name of sources)
      for (const each of this.valuesOf(name).flatMap(variablesIn)) sources.add(each);
    return [...sources];
  }
}

const apis = new Map<string, Api>();

/** Each profiler has a stack of its own. */
function apiOf(profiler: string): Api {
  const title = profiler ? `${profiler} timestamps` : 'Timestamps';
  return memoised(apis, title, () => ({ title, contract: TIMER, calls: [] }));
}
