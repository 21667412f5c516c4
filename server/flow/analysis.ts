/** Solves routines callees first, and again only when something that their facts rest on has changed. */

import type { Catalogue } from '../markup/catalogue';
import type { Routine, Step, TypeDefinition } from '../source/zone-program';
import type { Summary } from './effects';
import type { Library } from './library';
import { solveTogether } from './recursion';
import { factsOf, type RoutineFacts } from './routine-facts';

export interface Definitions {
  routines(name: string, caller: Routine): Routine[];
  nearest(candidates: Routine[], caller: Routine): Routine[];
  types(name: string, user: Routine): TypeDefinition[];
  typeOfGlobal(name: string, user: Routine): string | undefined;
  isHalting(name: string): boolean;
}

interface Memo {
  facts: RoutineFacts;
  /** Each asks again a question about definitions, and says whether the answer is still the same. */
  checks: (() => boolean)[];
  /** The summaries that it asked for, as it was given them. */
  callees: Map<Routine, Summary | undefined>;
  /** The routines that it was solved with, itself among them. */
  component?: ReadonlySet<Routine>;
  solvedIn?: number;
}

/** A routine on the search's path through the call graph. */
interface Visit {
  /** Its place among the open routines, and the first place that it leads back to. */
  place: number;
  lowest: number;
  callees: Routine[];
}

export class Analysis {
  private readonly memos = new WeakMap<Routine, Memo>();
  private readonly lowered = new WeakMap<Routine, Step[]>();
  private revision = 0;

  constructor(
    private readonly catalogue: Catalogue,
    private readonly definitions: Definitions,
  ) {}

  /** To be called when any definition may have changed. */
  invalidate(): void {
    this.revision++;
  }

  factsOf(routine: Routine): RoutineFacts {
    if (!this.solved(routine)) this.solveFrom(routine);
    return this.solved(routine)!;
  }

  private solved(routine: Routine): RoutineFacts | undefined {
    const memo = this.memos.get(routine);
    return memo?.solvedIn === this.revision ? memo.facts : undefined;
  }

  /** Tarjan's search for strongly connected components, on a stack of its own so that no chain is too long. */
  private solveFrom(root: Routine): void {
    const open: Routine[] = [];
    const places = new Map<Routine, number>();
    const path: Visit[] = [];
    const enter = (routine: Routine): void => {
      const place = open.push(routine) - 1;
      places.set(routine, place);
      // Only an analysis shows which definitions the calls can reach.
      if (!this.memos.get(routine)?.checks.every((isUnchanged) => isUnchanged())) this.analyse(routine);
      path.push({ place, lowest: place, callees: this.calleesOf(routine) });
    };

    enter(root);
    for (let visit = path.at(-1); visit; visit = path.at(-1)) {
      const callee = visit.callees.pop();
      if (callee) {
        if (this.solved(callee)) continue;
        if (places.has(callee)) visit.lowest = Math.min(visit.lowest, places.get(callee)!);
        else enter(callee);
      } else if (visit.lowest < visit.place) {
        path.pop();
        path.at(-1)!.lowest = Math.min(path.at(-1)!.lowest, visit.lowest);
      } else {
        visit.callees = this.solve(new Set(open.slice(visit.place)));
        if (visit.callees.length > 0) continue;
        for (const member of open.splice(visit.place)) this.memos.get(member)!.solvedIn = this.revision;
        path.pop();
      }
    }
  }

  /** Returns the unsolved callees that have only now turned up, as the destructor of a guard does. */
  private solve(component: ReadonlySet<Routine>): Routine[] {
    const members = [...component];
    const { component: before = component } = this.memos.get(members[0]!)!;
    const isCurrent = (member: Routine): boolean => {
      const memo = this.memos.get(member)!;
      return (
        (members.length === 1 || memo.component === before) &&
        [...memo.callees].every(
          ([callee, summary]) => component.has(callee) || summary === this.solved(callee)?.summary,
        )
      );
    };
    if (before.size !== component.size || !members.every(isCurrent)) {
      if (members.length === 1) this.analyse(members[0]!);
      else solveTogether(members, (member, assumed) => this.analyse(member, assumed));
      for (const member of members) this.memos.get(member)!.component = component;
    }
    return members
      .flatMap((member) => this.calleesOf(member))
      .filter((callee) => !component.has(callee) && !this.solved(callee));
  }

  private calleesOf(routine: Routine): Routine[] {
    return [...this.memos.get(routine)!.callees.keys()];
  }

  private stepsOf(routine: Routine): Step[] {
    if (!this.lowered.has(routine)) this.lowered.set(routine, routine.lower());
    return this.lowered.get(routine)!;
  }

  private hiddenFrom(routine: Routine): Library['hides'] {
    return (other) => {
      const namesakes = this.definitions
        .routines(other.name, routine)
        .filter(({ kind }) => kind === other.kind);
      return namesakes.includes(other) && !this.definitions.nearest(namesakes, routine).includes(other);
    };
  }

  /** @param assumed The summaries of the routines that are not solved yet. */
  private analyse(routine: Routine, assumed?: Library['summaryOf']): RoutineFacts {
    const checks: Memo['checks'] = [];
    const callees: Memo['callees'] = new Map();
    const recorded = <Question, Answer>(
      ask: (question: Question) => Answer,
    ): ((question: Question) => Answer) => {
      const answers = new Map<Question, Answer>();
      return (question) => {
        if (!answers.has(question)) {
          answers.set(question, ask(question));
          checks.push(() => isSame(ask(question), answers.get(question)));
        }
        return answers.get(question)!;
      };
    };
    const nearest = recorded((candidates: Routine[]) => this.definitions.nearest(candidates, routine));
    const library: Library = {
      catalogue: this.catalogue,
      routines: recorded((name) => this.definitions.routines(name, routine)),
      nearest: (candidates) => (candidates.length > 1 ? nearest(candidates) : candidates),
      hides: this.hiddenFrom(routine),
      types: recorded((name) => this.definitions.types(name, routine)),
      typeOfGlobal: recorded((name) => this.definitions.typeOfGlobal(name, routine)),
      isHalting: recorded((name) => this.definitions.isHalting(name)),
      summaryOf: (callee) => {
        if (!callees.has(callee)) callees.set(callee, this.solved(callee)?.summary ?? assumed?.(callee));
        return callees.get(callee);
      },
    };
    const facts = factsOf(routine, () => this.stepsOf(routine), library);
    this.memos.set(routine, { facts, checks, callees });
    return facts;
  }
}

function isSame(a: unknown, b: unknown): boolean {
  if (a === b || !Array.isArray(a) || !Array.isArray(b)) return a === b;
  return a.length === b.length && a.every((item, index) => item === b[index]);
}
