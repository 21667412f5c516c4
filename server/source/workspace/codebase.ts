import type { Routine } from '../index/zone-program';
import type { Catalogue } from '../markup/catalogue';
import { Analyses } from '../solve/analyses';
import type { Offer } from '../solve/offers';
import type { RoutineFacts } from '../solve/routine-facts';
import { type Solution, Solver } from '../solve/solver';
import { byPath, IndexedDefinitions } from './definitions';
import { Offers } from './offers';
import type { Pace } from './pace';
import { Selection } from './selection';
import type { SourceIndex } from './source-index';

/** A routine can be selected by a wrapper that stops being one through it, and would then come and go for ever. */
const MOST_SHRINKINGS = 3;
/** Each is one more layer of inference: a command that is replayed as a timestamp takes three. */
const MOST_OFFER_ROUNDS = 6;
const WRAPPER_LENGTH = 2000;

const isLikelyWrapper = ({ text }: Routine): boolean => text.length < WRAPPER_LENGTH;

const offersOf = (facts: RoutineFacts[]): Offer[] => facts.flatMap(({ offers }) => offers);

/** The source of one language as one catalogue reads it. Selects, indexes and solves in turn until nothing changes. */
export class Codebase {
  private readonly definitions: IndexedDefinitions;
  private readonly selection: Selection;
  private readonly analyses: Analyses;
  private readonly offers = new Offers();
  private solution: Solution = new Map();
  private last?: { revision: number; facts: RoutineFacts[] };

  constructor(
    readonly index: SourceIndex,
    catalogue: Catalogue,
    configuredNames: string[],
  ) {
    this.definitions = new IndexedDefinitions(index, this.offers);
    this.selection = new Selection(index, this.definitions, catalogue, configuredNames);
    this.analyses = new Analyses(catalogue, this.definitions);
  }

  /** @param only The files that are in a hurry. Of the others, just the likely wrappers are analysed. */
  async analyse(pace: Pace, only?: ReadonlySet<string>): Promise<RoutineFacts[]> {
    const { revision } = this.index;
    if (this.last?.revision === revision) return this.last.facts;
    const facts = await this.update(pace, only);
    if (!only) this.last = { revision, facts };
    return facts;
  }

  private async update(pace: Pace, only?: ReadonlySet<string>): Promise<RoutineFacts[]> {
    const { index } = this;
    this.selection.invalidate();
    this.solution = new Map([...this.solution].filter(([routine]) => index.fileOf(routine)));
    const isInherited = this.offers.madeBy(() => true).length > 0;
    if (this.solution.size === 0) await this.warmUp(pace);
    const isDue = (routine: Routine): boolean =>
      !only || isLikelyWrapper(routine) || only.has(index.fileOf(routine)!.path);
    const waiting = this.offers.madeBy((routine) => index.fileOf(routine) !== undefined && !isDue(routine));
    const settle = (): Promise<RoutineFacts[]> => this.settle(pace, isDue);
    const facts = await settle();
    if (!this.offers.replace([...waiting, ...offersOf(facts)])) return facts;
    // Offers of an earlier check could keep one another alive, so any change starts from none.
    if (isInherited) this.offers.replace(waiting);
    return this.settleOffers(settle, waiting);
  }

  /** Finds the wrappers first, or long functions would be analysed anew for each. This changes only the time. */
  private async warmUp(pace: Pace): Promise<void> {
    const { index } = this;
    const likely = [...index.likely].filter((routine) => index.fileOf(routine));
    index.likely.clear();
    for (const routine of likely) index.programOf(routine);
    await index.fetchMissing(pace);
    if (likely.length === 0) await this.settleOffers(() => this.settle(pace, isLikelyWrapper));
    else {
      await this.settleOffers(() => this.solve(new Set(likely.filter(isLikelyWrapper)), pace));
      await this.solve(new Set(likely), pace);
    }
  }

  /** Solves again until the offers that the facts make are those that they were given. */
  private async settleOffers(
    solve: () => Promise<RoutineFacts[]>,
    waiting: Offer[] = [],
  ): Promise<RoutineFacts[]> {
    for (let round = 1; ; round++) {
      const facts = await solve();
      if (round === MOST_OFFER_ROUNDS || !this.offers.replace([...waiting, ...offersOf(facts)])) return facts;
    }
  }

  /** Returns the facts of the users of markup, once they and their solution agree. */
  private async settle(pace: Pace, isDue: (routine: Routine) => boolean): Promise<RoutineFacts[]> {
    let solved = new Set<Routine>();
    for (let isCurrent = false, shrinkings = 0; ;) {
      // Until the first solve, the facts of the last one are a good guess.
      const { users, all } = this.selection.from(this.solution, isDue);
      if (await this.index.fetchMissing(pace)) {
        isCurrent = false;
        continue;
      }
      if (!isCurrent || [...all].some((routine) => !solved.has(routine)))
        solved = new Set([...solved, ...all]);
      // What an edit or an early round has made look like a wrapper must leave no trace.
      else if (all.size < solved.size && shrinkings++ < MOST_SHRINKINGS) solved = all;
      else return this.inOrder(users).map((routine) => this.solution.get(routine)!.facts);
      await this.solve(solved, pace);
      isCurrent = true;
    }
  }

  private async solve(selected: ReadonlySet<Routine>, pace: Pace): Promise<RoutineFacts[]> {
    this.definitions.select(selected);
    const solver = new Solver(this.analyses, selected, this.solution);
    // A routine whose callees are solved already is analysed only once, and callees tend to be shorter.
    for (const routine of [...selected].sort((a, b) => a.text.length - b.text.length)) {
      solver.solveFrom(routine);
      if (pace.isDue()) await pace.rest();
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
