import type { Routine } from '../index/zone-program';
import type { Catalogue } from '../markup/catalogue';
import { Analyses } from '../solve/analyses';
import type { ExportedFact } from '../solve/library';
import type { RoutineFacts } from '../solve/routine-facts';
import { type Solution, Solver } from '../solve/solver';
import { byPath, IndexedDefinitions } from './definitions';
import { ExportedFacts } from './exported-facts';
import type { TimeSlicer } from './time-slicer';
import { Selection } from './selection';
import type { SourceIndex } from './source-index';

/**
 * Selecting a routine can make the wrapper that selected it stop being one, so without a limit the selection could
 * oscillate.
 */
const MAX_SHRINKINGS = 3;
/** Each round allows one more layer of inference. A command that is replayed as a timestamp takes three. */
const MAX_EXPORT_ROUNDS = 6;
const WRAPPER_LENGTH = 2000;

const isLikelyWrapper = ({ text }: Routine): boolean => text.length < WRAPPER_LENGTH;

const exportedBy = (facts: RoutineFacts[]): ExportedFact[] =>
  facts.flatMap(({ exportedFacts }) => exportedFacts);

/** The source of one language as one catalogue reads it. Selects, indexes and solves in turn until nothing changes. */
export class Codebase {
  private readonly definitions: IndexedDefinitions;
  private readonly selection: Selection;
  private readonly analyses: Analyses;
  private readonly exportedFacts = new ExportedFacts();
  private solution: Solution = new Map();
  private last?: { revision: number; facts: RoutineFacts[] };

  constructor(
    readonly index: SourceIndex,
    catalogue: Catalogue,
    configuredNames: string[],
  ) {
    this.definitions = new IndexedDefinitions(index, this.exportedFacts);
    this.selection = new Selection(index, this.definitions, catalogue, configuredNames);
    this.analyses = new Analyses(catalogue, this.definitions);
  }

  /** @param only The files to analyse first. In other files, only the likely wrappers are analysed. */
  async analyse(slicer: TimeSlicer, only?: ReadonlySet<string>): Promise<RoutineFacts[]> {
    const { revision } = this.index;
    if (this.last?.revision === revision) return this.last.facts;
    const facts = await this.update(slicer, only);
    if (only) return facts;
    this.last = { revision, facts };
    this.index.keepForNextRun([...this.solution.keys()]);
    return facts;
  }

  private async update(slicer: TimeSlicer, only?: ReadonlySet<string>): Promise<RoutineFacts[]> {
    const { index } = this;
    this.selection.invalidate();
    this.solution = new Map([...this.solution].filter(([routine]) => index.fileOf(routine)));
    const isInherited = this.exportedFacts.madeBy(() => true).length > 0;
    if (this.solution.size === 0) await this.warmUp(slicer);
    const isDue = (routine: Routine): boolean =>
      !only || isLikelyWrapper(routine) || only.has(index.fileOf(routine)!.path);
    const waiting = this.exportedFacts.madeBy(
      (routine) => index.fileOf(routine) !== undefined && !isDue(routine),
    );
    const settle = (): Promise<RoutineFacts[]> => this.settle(slicer, isDue);
    const facts = await settle();
    if (!this.exportedFacts.replace([...waiting, ...exportedBy(facts)])) return facts;
    // Exported facts from an earlier check could keep one another alive, so after any change they are derived again
    // from none.
    if (isInherited) this.exportedFacts.replace(waiting);
    return this.settleExportedFacts(settle, waiting);
  }

  /** Finds the wrappers first, or long functions would be analysed anew for each. This changes only the time. */
  private async warmUp(slicer: TimeSlicer): Promise<void> {
    const { index } = this;
    const likely = index.solvedLastTime;
    for (const routine of likely) index.programOf(routine);
    await index.fetchMissing(slicer);
    if (likely.length === 0) await this.settleExportedFacts(() => this.settle(slicer, isLikelyWrapper));
    else {
      await this.settleExportedFacts(() => this.solve(likely.filter(isLikelyWrapper), slicer));
      await this.solve(likely, slicer);
    }
  }

  /** Solves repeatedly until the routines export the same facts that they were given. */
  private async settleExportedFacts(
    solve: () => Promise<RoutineFacts[]>,
    waiting: ExportedFact[] = [],
  ): Promise<RoutineFacts[]> {
    for (let round = 1; ; round++) {
      const facts = await solve();
      if (round === MAX_EXPORT_ROUNDS || !this.exportedFacts.replace([...waiting, ...exportedBy(facts)]))
        return facts;
    }
  }

  /**
   * Selects and solves in turn until the selection is stable, and returns the facts of the routines that use markup.
   */
  private async settle(slicer: TimeSlicer, isDue: (routine: Routine) => boolean): Promise<RoutineFacts[]> {
    let solved = new Set<Routine>();
    for (let isCurrent = false, shrinkings = 0; ;) {
      // Until the first solve, the facts of the last one are a good guess.
      const { users, all } = this.selection.from(this.solution, isDue);
      if (await this.index.fetchMissing(slicer)) {
        isCurrent = false;
        continue;
      }
      if (!isCurrent || [...all].some((routine) => !solved.has(routine)))
        solved = new Set([...solved, ...all]);
      // Drop the routines that were selected only because something looked like a wrapper before an edit or in an early
      // round.
      else if (all.size < solved.size && shrinkings++ < MAX_SHRINKINGS) solved = all;
      else return this.inOrder(users).map((routine) => this.solution.get(routine)!.facts);
      // Callees tend to be shorter than their callers.
      await this.solve(
        [...solved].sort((a, b) => a.text.length - b.text.length),
        slicer,
      );
      isCurrent = true;
    }
  }

  /** @param selected Their order changes only the time: one whose callees are solved already is analysed only once. */
  private async solve(selected: Routine[], slicer: TimeSlicer): Promise<RoutineFacts[]> {
    this.definitions.select(selected);
    const solver = new Solver(this.analyses, new Set(selected), this.solution);
    for (const routine of selected) {
      solver.solveFrom(routine);
      if (slicer.isDue()) await slicer.pause();
    }
    this.solution = solver.solution;
    return [...this.solution.values()].map(({ facts }) => facts);
  }

  /** An order that does not depend on the order of edits. */
  private inOrder(routines: Iterable<Routine>): Routine[] {
    const { index } = this;
    return [...routines].sort((a, b) => byPath(index.fileOf(a)!, index.fileOf(b)!) || a.origin - b.origin);
  }
}
