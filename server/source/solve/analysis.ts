/** Keeps the facts of each routine, and works them out again only when something that they rest on has changed. */

import type { Catalogue } from '../markup/catalogue';
import type { Routine, Step, TypeDefinition } from '../index/zone-program';
import type { Library } from './library';
import { factsOf, type RoutineFacts } from './routine-facts';

/** Wrappers nest a few deep. A longer chain of calls is cut, so that the stack is not at the mercy of the input. */
const MAX_CALL_DEPTH = 64;

export interface Definitions {
  routines(name: string, caller: Routine): Routine[];
  lower(routine: Routine): Step[];
  types(name: string): TypeDefinition[];
  typeOfGlobal(name: string, user: Routine): string | undefined;
  isHalting(name: string): boolean;
  districtOf(routine: Routine): string;
  isNamedIn(district: string, word: string): boolean;
}

interface Memo {
  facts: RoutineFacts;
  /** Each asks again a question that the analysis asked, and says whether the answer is still the same. */
  checks: (() => boolean)[];
  checkedIn: number;
}

export class Analysis {
  private readonly memos = new WeakMap<Routine, Memo>();
  private readonly lowered = new WeakMap<Routine, Step[]>();
  private readonly inProgress = new Set<Routine>();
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
    let memo = this.memos.get(routine);
    if (memo?.checkedIn === this.revision) return memo.facts;
    this.inProgress.add(routine);
    try {
      if (!memo?.checks.every((isUnchanged) => isUnchanged())) memo = this.analyse(routine);
    } finally {
      this.inProgress.delete(routine);
    }
    memo.checkedIn = this.revision;
    this.memos.set(routine, memo);
    return memo.facts;
  }

  private stepsOf(routine: Routine): Step[] {
    if (!this.lowered.has(routine)) this.lowered.set(routine, this.definitions.lower(routine));
    return this.lowered.get(routine)!;
  }

  private analyse(routine: Routine): Memo {
    const checks: Memo['checks'] = [];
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
    const district = this.definitions.districtOf(routine);
    const library: Library = {
      catalogue: this.catalogue,
      routines: recorded((name) => this.definitions.routines(name, routine)),
      types: recorded((name) => this.definitions.types(name)),
      typeOfGlobal: recorded((name) => this.definitions.typeOfGlobal(name, routine)),
      isHalting: recorded((name) => this.definitions.isHalting(name)),
      isNear: (other) => this.definitions.districtOf(other) === district,
      isNamedNear: recorded((word) => this.definitions.isNamedIn(district, word)),
      summaryOf: recorded((callee) =>
        this.inProgress.has(callee) || this.inProgress.size > MAX_CALL_DEPTH
          ? undefined
          : this.factsOf(callee).summary,
      ),
    };
    const facts = factsOf(routine, () => this.stepsOf(routine), library);
    return { facts, checks, checkedIn: this.revision };
  }
}

function isSame(a: unknown, b: unknown): boolean {
  if (!Array.isArray(a) || !Array.isArray(b)) return a === b;
  return a.length === b.length && a.every((item, index) => item === b[index]);
}
