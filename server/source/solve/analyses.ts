/** Analyses one routine, or finds an earlier analysis of it that got the same answers to all of its questions. */

import type { Routine, TypeDefinition, ZoneProgram } from '../index/zone-program';
import type { Catalogue } from '../markup/catalogue';
import type { Summary } from './effects';
import type { Candidate, Library } from './library';
import type { Offer } from './offers';
import { factsOf, type RoutineFacts } from './routine-facts';

/** A routine in a cycle of calls is analysed a few times on the way to each solution. */
const MOST_KEPT = 6;

/** The indexes of a workspace, as each routine sees them. */
export interface Definitions {
  programOf(routine: Routine): ZoneProgram;
  routines(name: string, caller: Routine): Candidate[];
  types(name: string, user: Routine): TypeDefinition[];
  declaresMember(type: string, member: string, user: Routine): boolean;
  typeOfGlobal(name: string, user: Routine): string | undefined;
  offers(name: string, user: Routine): Offer[];
  isHalting(name: string, caller: Routine): boolean;
}

export interface Analysis {
  facts: RoutineFacts;
  /** The summaries that it asked for, as it was given them. */
  callees: Map<Routine, Summary | undefined>;
}

interface Memo extends Analysis {
  /** Each asks a question about definitions again, and says whether the answer is still the same. */
  checks: (() => boolean)[];
  checkedIn: number;
}

export class Analyses {
  private readonly memos = new WeakMap<Routine, Memo[]>();
  private revision = 0;

  constructor(
    private readonly catalogue: Catalogue,
    private readonly definitions: Definitions,
  ) {}

  /** To be called when any definition may have changed. */
  invalidate(): void {
    this.revision++;
  }

  of(routine: Routine, summaryOf: Library['summaryOf']): Analysis {
    const kept = (this.memos.get(routine) ?? []).filter((memo) => this.isCurrent(memo));
    const memo =
      kept.find(({ callees }) => [...callees].every(([callee, given]) => summaryOf(callee) === given)) ??
      this.analyse(routine, summaryOf);
    this.memos.set(routine, [memo, ...kept.filter((other) => other !== memo)].slice(0, MOST_KEPT));
    return memo;
  }

  private isCurrent(memo: Memo): boolean {
    if (memo.checkedIn !== this.revision && !memo.checks.every((isUnchanged) => isUnchanged())) return false;
    memo.checkedIn = this.revision;
    return true;
  }

  private analyse(routine: Routine, summaryOf: Library['summaryOf']): Memo {
    const { catalogue, definitions } = this;
    const checks: Memo['checks'] = [];
    const callees: Memo['callees'] = new Map();
    const recorded = <Question extends string[], Answer>(
      ask: (...question: Question) => Answer,
    ): ((...question: Question) => Answer) => {
      const answers = new Map<string, Answer>();
      return (...question) => {
        const key = question.length > 1 ? question.join() : question[0]!;
        if (!answers.has(key)) {
          const answer = ask(...question);
          answers.set(key, answer);
          checks.push(() => isSame(ask(...question), answer));
        }
        return answers.get(key)!;
      };
    };
    const facts = factsOf(routine, definitions.programOf(routine), {
      catalogue,
      routines: recorded((name) => definitions.routines(name, routine)),
      types: recorded((name) => definitions.types(name, routine)),
      declaresMember: recorded((type, member) => definitions.declaresMember(type, member, routine)),
      typeOfGlobal: recorded((name) => definitions.typeOfGlobal(name, routine)),
      offers: recorded((name) => definitions.offers(name, routine)),
      isHalting: recorded((name) => definitions.isHalting(name, routine)),
      summaryOf(callee) {
        if (!callees.has(callee)) callees.set(callee, summaryOf(callee));
        return callees.get(callee);
      },
    });
    return { facts, callees, checks, checkedIn: this.revision };
  }
}

function isSame(a: unknown, b: unknown): boolean {
  if (a === b || !Array.isArray(a) || !Array.isArray(b)) return a === b;
  return (
    a.length === b.length && a.every((item, index) => haveSameFields(item as object, b[index] as object))
  );
}

const haveSameFields = (a: object, b: object): boolean =>
  Object.entries(a).every(([key, value]) => value === (b as Record<string, unknown>)[key]);
