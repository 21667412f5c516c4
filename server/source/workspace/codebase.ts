import { Analysis } from '../solve/analysis';
import type { RoutineFacts } from '../solve/routine-facts';
import type { Catalogue } from '../markup/catalogue';
import { soundsLikeHalf } from '../markup/names';
import type { FrontEnd } from '../index/front-end';
import type { Routine } from '../index/zone-program';
import { Districts } from './districts';
import { leadsFrom } from './leads';
import type { Pace } from './pace';
import type { ParsedFile } from './parsed-file';
import { type ReadSource, SourceIndex } from './source-index';
import { Vocabulary } from './vocabulary';

const SMALL_ROUTINE_LENGTH = 2000;

const isLikelyWrapper = ({ name, text }: Routine): boolean =>
  text.length < SMALL_ROUTINE_LENGTH || soundsLikeHalf(name);

/** The source of one language, and the facts of those routines in it that have to do with markup. */
export class Codebase {
  private readonly paths = new Set<string>();
  private readonly stale = new Set<string>();
  private readonly vocabulary: Vocabulary;
  /** Absent while no file mentions markup: of a project without any, nothing is kept. */
  private active?: { index: SourceIndex; analysis: Analysis };

  constructor(
    private readonly frontEnd: FrontEnd,
    private readonly catalogue: Catalogue,
    private readonly read: ReadSource,
  ) {
    this.vocabulary = new Vocabulary(catalogue, frontEnd.language);
  }

  /** The file is new, changed or gone. */
  touch(path: string): void {
    this.paths.add(path);
    this.stale.add(path);
  }

  /** @param only The files that are in a hurry. Of the others, just the likely wrappers are analysed. */
  async analyse(pace: Pace, only?: ReadonlySet<string>): Promise<RoutineFacts[]> {
    const isFirst = this.active === undefined;
    this.active ??= (await this.mayHaveMarkup(pace)) ? this.activate() : undefined;
    if (!this.active) return [];
    const { index, analysis } = this.active;
    await this.eachStale(pace, (path) => index.update(path));
    if (index.isIdle) {
      this.active = undefined;
      return [];
    }

    // The others wait, or they would be analysed anew for each wrapper found.
    if (isFirst) await this.follow(index, analysis, pace, isLikelyWrapper);
    const isDue = (routine: Routine): boolean =>
      !only || only.has(index.fileOf(routine).path) || isLikelyWrapper(routine);
    return this.follow(index, analysis, pace, isDue);
  }

  fileOf(routine: Routine): ParsedFile | undefined {
    return this.active?.index.fileOf(routine);
  }

  /** Each wrapper found is a name to look for, whose users may be wrappers in turn. */
  private async follow(
    index: SourceIndex,
    analysis: Analysis,
    pace: Pace,
    isDue: (routine: Routine) => boolean,
  ): Promise<RoutineFacts[]> {
    for (;;) {
      analysis.invalidate();
      const facts: RoutineFacts[] = [];
      for (const routine of index.relevantRoutines().filter(isDue)) {
        facts.push(analysis.factsOf(routine));
        if (pace.isDue()) await pace.rest();
      }
      const guards = new Set(facts.filter(endsOnDestruction).map(({ routine }) => routine.name));
      const holders = index.fieldsOfType(
        (type) => guards.has(type) || this.catalogue.guardType(type) !== undefined,
      );
      const leads = facts.flatMap((each) => leadsFrom(each, index.districtOf(each.routine)));
      if (!(await index.learn([...leads, ...holders], pace))) return facts;
    }
  }

  /** Where every file is to be read anyway, the index may as well be the one to look. */
  private async mayHaveMarkup(pace: Pace): Promise<boolean> {
    if (this.stale.size === this.paths.size) return true;
    let found = false;
    await this.eachStale(
      pace,
      (path) => (found ||= this.vocabulary.isMentionedIn(this.read(path) ?? '', {})),
    );
    return found;
  }

  private activate(): NonNullable<Codebase['active']> {
    const index = new SourceIndex(this.frontEnd, this.vocabulary, new Districts(this.paths), this.read);
    for (const path of this.paths) this.stale.add(path);
    return { index, analysis: new Analysis(this.catalogue, index) };
  }

  private async eachStale(pace: Pace, visit: (path: string) => unknown): Promise<void> {
    const total = this.stale.size;
    for (const path of this.stale) {
      this.stale.delete(path);
      await visit(path);
      if (pace.isDue()) await pace.rest(1 - this.stale.size / total);
    }
  }
}

const endsOnDestruction = ({ routine, summary }: RoutineFacts): boolean =>
  routine.kind === 'destructor' && summary.effects.some(({ role, doubt }) => role === 'end' && !doubt);
