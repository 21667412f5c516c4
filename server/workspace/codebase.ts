import { Analysis } from '../flow/analysis';
import type { RoutineFacts } from '../flow/routine-facts';
import type { Catalogue } from '../markup/catalogue';
import type { FrontEnd } from '../source/front-end';
import type { Routine } from '../source/zone-program';
import type { Pace } from './pace';
import type { ParsedFile } from './parsed-file';
import { type ReadSource, SourceIndex } from './source-index';

/** The source of one language, and the facts of those routines in it that have to do with markup. */
export class Codebase {
  private readonly paths = new Set<string>();
  private readonly stale = new Set<string>();
  /** Absent until a file mentions markup: a project without any costs one search of its text. */
  private active?: { index: SourceIndex; analysis: Analysis };

  constructor(
    private readonly frontEnd: FrontEnd,
    private readonly catalogue: Catalogue,
    private readonly read: ReadSource,
  ) {}

  /** The file is new, changed or gone. */
  touch(path: string): void {
    this.paths.add(path);
    this.stale.add(path);
  }

  async analyse(pace: Pace): Promise<RoutineFacts[]> {
    this.active ??= (await this.findsMarkup(pace)) ? await this.activate() : undefined;
    if (!this.active) return [];
    const { index, analysis } = this.active;
    await this.eachStale(pace, (path) => index.update(path));

    // Each wrapper found is a name to look for, whose users may be wrappers in turn.
    for (;;) {
      analysis.invalidate();
      const facts: RoutineFacts[] = [];
      for (const routine of index.relevantRoutines()) {
        facts.push(analysis.factsOf(routine));
        if (pace.isDue()) await pace.rest();
      }
      const guards = new Set(facts.filter(endsOnDestruction).map(({ routine }) => routine.name));
      const holders = index.fieldsOfType(
        (type) => guards.has(type) || this.catalogue.guardType(type) !== undefined,
      );
      if (!index.learn([...facts.flatMap(namesToFollow), ...holders])) return facts;
    }
  }

  fileOf(routine: Routine): ParsedFile | undefined {
    return this.active?.index.fileOf(routine);
  }

  private async findsMarkup(pace: Pace): Promise<boolean> {
    let found = false;
    await this.eachStale(pace, (path) => (found ||= this.catalogue.hint.test(this.read(path) ?? '')));
    return found;
  }

  private async activate(): Promise<NonNullable<Codebase['active']>> {
    const index = new SourceIndex(this.frontEnd, await this.frontEnd.load(), this.catalogue.hint, this.read);
    for (const path of this.paths) this.stale.add(path);
    return { index, analysis: new Analysis(this.catalogue, index) };
  }

  private async eachStale(pace: Pace, visit: (path: string) => unknown): Promise<void> {
    const total = this.stale.size;
    for (const path of this.stale) {
      this.stale.delete(path);
      visit(path);
      if (pace.isDue()) await pace.rest(1 - this.stale.size / total);
    }
  }
}

function namesToFollow({ routine, summary, sites, events, possibleSpawners }: RoutineFacts): string[] {
  const apis = [...sites.flatMap((site) => site.apis), ...events.flatMap(({ api }) => api ?? [])];
  const isWrapper = summary.effects.length > 0 || summary.events.some(({ event }) => event !== 'suspend');
  return [
    ...(isWrapper ? [routine.name] : []),
    ...possibleSpawners,
    ...apis.flatMap(({ watches }) => watches ?? []),
  ];
}

const endsOnDestruction = ({ routine, summary }: RoutineFacts): boolean =>
  routine.kind === 'destructor' && summary.effects.some(({ role, doubt }) => role === 'end' && !doubt);
