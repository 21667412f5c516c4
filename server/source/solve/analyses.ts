/**
 * Memoises the analysis of each routine. It records every look-up that an analysis makes, and reuses the analysis while
 * they all give the same results.
 */

import { memoised } from '../../collections';
import type { Routine, TypeDefinition, ZoneProgram } from '../index/zone-program';
import type { Catalogue } from '../markup/catalogue';
import type { Summary } from './effects';
import type { Candidate, ExportedFact, Library } from './library';
import { factsOf, type RoutineFacts } from './routine-facts';

/** Several analyses are kept for each routine, since a recursive one is analysed a few times before it converges. */
const MAX_KEPT = 6;

/** The indexes of a workspace, as each routine sees them. */
export interface Definitions {
  programOf(routine: Routine): ZoneProgram;
  routines(name: string, caller: Routine): Candidate[];
  types(name: string, user: Routine): TypeDefinition[];
  declaresMember(type: string, member: string, user: Routine): boolean;
  typeOfGlobal(name: string, user: Routine): string | undefined;
  exportedFacts(name: string, user: Routine): ExportedFact[];
  namesCommand(user: Routine): boolean;
  isHalting(name: string, caller: Routine): boolean;
}

export interface Analysis {
  facts: RoutineFacts;
  /** The summaries that it asked for, as it was given them. */
  callees: Map<Routine, Summary | undefined>;
}

interface Memo extends Analysis {
  /** Each repeats the look-ups of one kind, and returns whether their results are unchanged. */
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
    this.memos.set(routine, [memo, ...kept.filter((other) => other !== memo)].slice(0, MAX_KEPT));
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
    /** Most of an analysis is look-ups that find nothing, so each takes no more than an entry in a map. */
    const recorded = <Question, Answer>(ask: (question: Question) => Answer): typeof ask => {
      const answers = new Map<Question, Answer>();
      checks.push(() => {
        for (const [question, answer] of answers) if (!isSame(ask(question), answer)) return false;
        return true;
      });
      return (question) => {
        let answer = answers.get(question);
        if (answer === undefined) answers.set(question, (answer = ask(question)));
        return answer;
      };
    };
    const declaresMember = recorded((qualified: string) => {
      const [type, member] = qualified.split('\n');
      return definitions.declaresMember(type!, member!, routine);
    });
    const namesCommand = recorded((each: Routine) => definitions.namesCommand(each));
    const facts = factsOf(routine, definitions.programOf(routine), {
      catalogue,
      routines: recorded((name) => definitions.routines(name, routine)),
      types: recorded((name) => definitions.types(name, routine)),
      declaresMember: (type, member) => declaresMember(`${type}\n${member}`),
      typeOfGlobal: recorded((name) => definitions.typeOfGlobal(name, routine)),
      exportedFacts: recorded((name) => definitions.exportedFacts(name, routine)),
      namesCommand: () => namesCommand(routine),
      isHalting: recorded((name) => definitions.isHalting(name, routine)),
      summaryOf(callee) {
        return memoised(callees, callee, () => summaryOf(callee));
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
