/** Solves routines callees first, and those that call one another together. So their order cannot matter. */

import type { Routine } from '../index/zone-program';
import type { Analyses, Analysis } from './analyses';
import { NEUTRAL, type Summary } from './effects';
import { solveTogether } from './recursion';

export type Solution = ReadonlyMap<Routine, Analysis>;

/** A routine on the search's path through the call graph. */
interface Visit {
  /** Its place among the open routines, and the first place that it leads back to. */
  place: number;
  lowest: number;
  callees: Routine[];
}

export class Solver {
  readonly solution = new Map<Routine, Analysis>();

  /**
   * @param selected Any other routine is taken to have no effect.
   * @param previous An earlier solution. It saves time, and changes nothing else.
   */
  constructor(
    private readonly analyses: Analyses,
    private readonly selected: ReadonlySet<Routine>,
    private readonly previous: Solution,
  ) {
    analyses.invalidate();
  }

  /** Tarjan's search for strongly connected components, on a stack of its own so that no chain is too long. */
  solveFrom(root: Routine): void {
    if (this.solution.has(root)) return;
    const open: Routine[] = [];
    const places = new Map<Routine, number>();
    const path: Visit[] = [];
    const enter = (routine: Routine): void => {
      const place = open.push(routine) - 1;
      places.set(routine, place);
      path.push({ place, lowest: place, callees: this.likelyCallees(routine) });
    };

    enter(root);
    for (let visit = path.at(-1); visit; visit = path.at(-1)) {
      const callee = visit.callees.pop();
      if (callee) {
        if (this.summaryOf(callee)) continue;
        if (places.has(callee)) visit.lowest = Math.min(visit.lowest, places.get(callee)!);
        else enter(callee);
      } else if (visit.lowest < visit.place) {
        path.pop();
        path.at(-1)!.lowest = Math.min(path.at(-1)!.lowest, visit.lowest);
      } else {
        visit.callees = this.solve(open.slice(visit.place));
        if (visit.callees.length > 0) continue;
        open.length = visit.place;
        path.pop();
      }
    }
  }

  /** Undefined for a routine that has not been solved yet. */
  private summaryOf(routine: Routine): Summary | undefined {
    return this.selected.has(routine) ? this.solution.get(routine)?.facts.summary : NEUTRAL;
  }

  /**
   * Finds the callees by analysing the routine with guessed summaries. If the guesses were right, that analysis is
   * reused as the final one.
   */
  private likelyCallees(routine: Routine): Routine[] {
    const guess = (callee: Routine): Summary | undefined =>
      callee === routine
        ? undefined
        : (this.summaryOf(callee) ?? this.previous.get(callee)?.facts.summary ?? NEUTRAL);
    return [...this.analyses.of(routine, guess).callees.keys()];
  }

  /**
   * Solves one component. If that reveals unsolved callees, such as a guard's destructor, it stores nothing and returns
   * them.
   */
  private solve(members: Routine[]): Routine[] {
    const solved = solveTogether(members, (member, assumed) =>
      this.analyses.of(member, (callee) => this.summaryOf(callee) ?? assumed(callee)),
    );
    const late = [...solved.values()]
      .flatMap(({ callees }) => [...callees.keys()])
      .filter((callee) => !solved.has(callee) && !this.summaryOf(callee));
    if (late.length === 0) for (const [member, analysis] of solved) this.solution.set(member, analysis);
    return late;
  }
}
