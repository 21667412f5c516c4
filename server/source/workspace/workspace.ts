import { memoised } from '../../collections';
import { Catalogue } from '../markup/catalogue';
import { DIALECTS } from '../markup/dialects';
import type { Finding } from '../rules/rule';
import type { FrontEnd } from '../index/front-end';
import { frontEndFor } from '../index/front-ends';
import type { RoutineFacts } from '../solve/routine-facts';
import { Codebase } from './codebase';
import { type Configuration, Configurations, isConfigurationFile } from './configuration/configurations';
import { configuredDialect, configuredNames } from './configuration/configured-dialect';
import { diagnose, inReadingOrder, type ReportingOptions } from './diagnose';
import { IndexCache } from './index-cache';
import { Indexer } from './indexer';
import { TimeSlicer } from './time-slicer';
import { isWithin, statOf } from './paths';
import type { Report } from './report';
import { SourceIndex } from './source-index';
import { SourceTree } from './source-tree';
import { survey } from './unfollowed/survey';

/**
 * All the source of one language, as read with one configuration's markup. It reports on the files that have
 * that configuration, and sees the others too, since a game in one root calls the engine in another.
 */
interface View {
  markupKey: string;
  codebase: Codebase;
}

export interface WorkspaceOptions {
  /** Whether a root holds all of a project. By default every folder does. */
  isWhole?: (root: string) => boolean;
  /** Where the first check finds the indexes of an earlier run, and leaves its own. */
  cacheFolder?: string;
}

/** Whether a finding follows from its routine's own paths. Any other may go away once more routines are analysed. */
const isOnOwnPaths = (finding?: Finding): boolean =>
  finding?.fault !== undefined && finding.fault.kind !== 'never-begun';

/** The source that is being checked, on disk and in the editor. Changes are cheap; `check` does the work. */
export class Workspace {
  private readonly configurations = new Configurations();
  private readonly documents = new Map<string, { text: string; frontEnd: FrontEnd }>();
  /** The files that are to be read, from the tree and from the editor. */
  private readonly sources = new Map<string, { frontEnd: FrontEnd; configuration: Configuration }>();
  private readonly indexes = new Map<FrontEnd, SourceIndex>();
  private readonly indexer = new Indexer();
  private views: View[] = [];
  private tree = new SourceTree();
  private wholeRoots: string[] = [];
  private mustList = true;

  /** @param roots Files and folders. */
  constructor(
    private roots: string[] = [],
    private readonly options: WorkspaceOptions = {},
  ) {}

  /** @param roots Files and folders. Call it again when what is in them may have changed. */
  async setRoots(roots: string[]): Promise<void> {
    this.roots = roots;
    this.mustList = false;
    this.configurations.forget();
    const { isWhole = (root: string): boolean => !statOf(root)?.isFile(), cacheFolder } = this.options;
    if (cacheFolder && this.views.length === 0) this.indexer.cache = new IndexCache(cacheFolder, roots);
    this.wholeRoots = roots.filter(isWhole);
    this.tree = await SourceTree.list(roots, this.configurations);
    for (const path of new Set([...this.sources.keys(), ...this.tree.files, ...this.documents.keys()]))
      this.register(path);
  }

  /** The one path under which the workspace knows a file, until the next `setRoots`. Its other methods take no other. */
  canonicalPathOf(path: string): string {
    return this.tree.canonicalPaths.of(path);
  }

  /** Returns what the change calls for: `setRoots` and then `check`, `check` alone, or nothing. */
  changedOnDisk(path: string, cameOrWent: boolean): 'listing' | 'check' | undefined {
    const isRead = this.tree.files.has(path) && !this.documents.has(path);
    if (isRead) this.touch(path);
    if (isConfigurationFile(path) || this.tree.isOutdatedBy(path, cameOrWent)) return 'listing';
    return isRead ? 'check' : undefined;
  }

  /** From now on the editor's text counts, saved or not. It may be source, or a configuration file. */
  setDocument(path: string, text: string, languageId?: string): void {
    if (isConfigurationFile(path)) this.setUnsavedConfiguration(path, text);
    const frontEnd = frontEndFor(path, languageId);
    if (!frontEnd) return;
    this.documents.set(path, { text, frontEnd });
    this.register(path);
    this.touch(path);
  }

  closeDocument(path: string): void {
    if (isConfigurationFile(path)) this.setUnsavedConfiguration(path, undefined);
    this.documents.delete(path);
    this.register(path);
    this.touch(path);
  }

  /**
   * Not to be called again before it has finished.
   * @param onDiagnostics Is given them as soon as they are known.
   */
  async check(
    slicer = new TimeSlicer(),
    onDiagnostics?: (diagnostics: Report['diagnostics']) => void,
  ): Promise<Report> {
    try {
      const report = await this.report(slicer);
      onDiagnostics?.(report.diagnostics);
      return {
        ...report,
        unfollowed: survey([...this.indexes.values()], report, this.roots, this.configurations),
      };
    } finally {
      await this.indexer.finish();
    }
  }

  /** The check as it would be if a source file had another text. The next check finds the file as it was. */
  async checkWith(path: string, text: string): Promise<Report> {
    const document = this.documents.get(path);
    this.documents.set(path, { text, frontEnd: this.sources.get(path)!.frontEnd });
    this.touch(path);
    try {
      return await this.report(new TimeSlicer());
    } finally {
      if (document) this.documents.set(path, document);
      else this.documents.delete(path);
      this.touch(path);
    }
  }

  configurationOf(path: string): Configuration {
    return this.configurations.of(path);
  }

  languageOf(path: string): FrontEnd['language'] | undefined {
    return this.sources.get(path)?.frontEnd.language;
  }

  /** The diagnostics that the open files yield alone, before the rest is analysed. `check` reuses this work. */
  async preview(slicer: TimeSlicer): Promise<Report['diagnostics']> {
    const open = new Set(this.documents.keys());
    if (open.size === 0) return [];
    const { diagnostics } = await this.report(slicer, open);
    return diagnostics.filter(({ file, finding }) => open.has(file) && isOnOwnPaths(finding));
  }

  private async report(slicer: TimeSlicer, only?: ReadonlySet<string>): Promise<Report> {
    if (this.mustList) await this.setRoots(this.roots);
    const views = (this.views = this.neededViews());
    const indexes = [...this.indexes.values()];
    for (const index of indexes) await index.refresh(slicer);
    const unread = indexes.flatMap((index) =>
      [...index.unread].map(([path, { reason }]) => ({ path, reason })),
    );
    const configurations = this.configurations.inUse();
    const report: Report = {
      files: 0,
      sites: 0,
      diagnostics: configurations.flatMap(({ mistakes }) => mistakes),
      routines: [],
      unfollowed: [],
      skipped: [],
      suppressed: 0,
      configurations: configurations.map(({ file }) => file!).sort(),
      isWhole: this.wholeRoots.length > 0,
      fileOf: (routine) => indexes.map((index) => index.fileOf(routine)).find(Boolean)!.parsed!,
    };
    // While one language is solved, other threads can index another.
    const solved = new Map<View, RoutineFacts[]>();
    await Promise.all(
      indexes.map(async (index) => {
        for (const view of views.filter(({ codebase }) => codebase.index === index))
          solved.set(view, await view.codebase.analyse(slicer, only));
      }),
    );
    for (const view of views) {
      const routines = solved.get(view)!;
      const paths = new Set(routines.map(({ routine }) => report.fileOf(routine).path));
      diagnose(routines, view.codebase.index.frontEnd.language, this.reportingOptionsOf(paths, view), report);
    }
    return {
      ...report,
      files: this.sources.size - unread.length,
      diagnostics: inReadingOrder(report.diagnostics),
      skipped: [...this.tree.skipped, ...unread],
    };
  }

  private setUnsavedConfiguration(path: string, text: string | undefined): void {
    this.configurations.setUnsaved(path, text);
    this.mustList = true;
  }

  /** Settles whether `path` is read, in which language and with which configuration. */
  private register(path: string): void {
    const before = this.sources.get(path)?.frontEnd;
    const configuration = this.configurations.of(path);
    const candidate =
      this.documents.get(path)?.frontEnd ?? (this.tree.files.has(path) ? frontEndFor(path) : undefined);
    const frontEnd = configuration.excludes(path) ? undefined : candidate;
    if (frontEnd) this.sources.set(path, { frontEnd, configuration });
    else this.sources.delete(path);
    if (frontEnd !== before) for (const each of [before, frontEnd]) if (each) this.indexOf(each).touch(path);
  }

  private touch(path: string): void {
    const frontEnd = this.sources.get(path)?.frontEnd;
    if (frontEnd) this.indexOf(frontEnd).touch(path);
  }

  private indexOf(frontEnd: FrontEnd): SourceIndex {
    return memoised(this.indexes, frontEnd, () => {
      const sources = {
        has: (path: string) => this.sources.get(path)?.frontEnd === frontEnd,
        unsavedText: (path: string) => this.documents.get(path)?.text,
      };
      return new SourceIndex(frontEnd, sources, this.indexer);
    });
  }

  private neededViews(): View[] {
    const needed: View[] = [];
    for (const { frontEnd, configuration } of this.sources.values()) {
      const fits = (view: View): boolean =>
        view.codebase.index.frontEnd === frontEnd && view.markupKey === configuration.markupKey;
      if (!needed.some(fits)) needed.push(this.views.find(fits) ?? this.newView(frontEnd, configuration));
    }
    return needed;
  }

  private newView(frontEnd: FrontEnd, { settings, markupKey }: Configuration): View {
    const catalogue = new Catalogue(configuredDialect(DIALECTS[frontEnd.language], settings));
    return {
      markupKey,
      codebase: new Codebase(this.indexOf(frontEnd), catalogue, configuredNames(settings)),
    };
  }

  private reportingOptionsOf(paths: Set<string>, { markupKey }: View): Map<string, ReportingOptions> {
    const reporting = new Map<string, ReportingOptions>();
    for (const path of paths) {
      const configuration = this.sources.get(path)?.configuration;
      if (configuration?.markupKey !== markupKey) continue;
      const isWhole = this.wholeRoots.some((root) => isWithin(path, root));
      reporting.set(path, { rules: configuration.settings.rules, isWhole });
    }
    return reporting;
  }
}
