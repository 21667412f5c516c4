import { orphans } from '../flow/halves';
import { Catalogue } from '../markup/catalogue';
import { DIALECTS } from '../markup/dialects';
import type { Diagnostic, Location } from '../protocol/diagnostics';
import type { Place } from '../rules/rule';
import { RULES } from '../rules/rules';
import type { FrontEnd } from '../source/front-end';
import { frontEndFor } from '../source/front-ends';
import { Codebase } from './codebase';
import { readSource } from './files';
import type { Report } from './report';
import { Pace } from './pace';
import { SourceTree } from './source-tree';

/** The source that is being checked, on disk and in the editor. Changes are cheap; `check` does the work. */
export class Workspace {
  private readonly codebases = new Map<FrontEnd, Codebase>();
  private readonly documents = new Map<string, { text: string; frontEnd: FrontEnd }>();
  private tree = new SourceTree();

  /** @param roots Files and folders. Call it again when what is in them may have changed. */
  async setRoots(roots: string[]): Promise<void> {
    const before = this.tree.files;
    this.tree = await SourceTree.list(roots);
    for (const path of before) if (!this.tree.files.has(path)) this.touch(path);
    for (const path of this.tree.files) if (!before.has(path)) this.touch(path);
  }

  /** Returns what the change calls for: `setRoots` and then `check`, `check` alone, or nothing. */
  changedOnDisk(path: string, cameOrWent: boolean): 'listing' | 'check' | undefined {
    const isRead = this.tree.files.has(path) && !this.documents.has(path);
    if (isRead) this.touch(path);
    if (this.tree.isOutdatedBy(path, cameOrWent)) return 'listing';
    return isRead ? 'check' : undefined;
  }

  /** From now on the editor's text counts, saved or not. */
  setDocument(path: string, text: string, languageId?: string): void {
    const frontEnd = frontEndFor(path, languageId);
    if (!frontEnd) return;
    this.documents.set(path, { text, frontEnd });
    this.touch(path);
  }

  closeDocument(path: string): void {
    this.touch(path);
    this.documents.delete(path);
  }

  /** Not to be called again before it has finished. */
  async check(pace = new Pace()): Promise<Report> {
    const report: Report = {
      files: new Set([...this.tree.files, ...this.documents.keys()]).size,
      sites: 0,
      diagnostics: [],
      routines: [],
      fileOf: (routine) => [...this.codebases.values()].map((each) => each.fileOf(routine)).find(Boolean)!,
    };
    for (const codebase of this.codebases.values()) {
      const routines = await codebase.analyse(pace);
      const locate = ({ routine, span }: Place): Location => report.fileOf(routine).locate(routine, span);
      const facts = {
        routines: routines.filter(({ unchecked }) => !unchecked),
        all: routines,
        orphans: orphans(routines),
        isWhole: true,
      };
      for (const rule of RULES)
        for (const finding of rule.check(facts)) {
          const { at, severity, message, related } = finding;
          report.diagnostics.push({
            finding,
            rule: rule.id,
            severity,
            message,
            ...locate(at),
            related: related.map((other) => ({ ...locate(other.at), message: other.message })),
          });
        }
      report.routines.push(...routines);
      report.sites += routines.reduce(
        (sum, { sites }) => sum + new Set(sites.map(({ span }) => span.start)).size,
        0,
      );
    }
    return { ...report, diagnostics: inReadingOrder(report.diagnostics) };
  }

  private touch(path: string): void {
    const frontEnd = this.documents.get(path)?.frontEnd ?? frontEndFor(path);
    if (!frontEnd) return;
    if (!this.codebases.has(frontEnd))
      this.codebases.set(
        frontEnd,
        new Codebase(frontEnd, new Catalogue(DIALECTS[frontEnd.language]), (file) => this.read(file)),
      );
    this.codebases.get(frontEnd)!.touch(path);
  }

  private read(path: string): string | undefined {
    return this.documents.get(path)?.text ?? (this.tree.files.has(path) ? readSource(path) : undefined);
  }
}

/** A function that is analysed for several configurations or families can yield one fault several times. */
function inReadingOrder<Each extends Diagnostic>(diagnostics: Each[]): Each[] {
  const unique = new Map(
    diagnostics.map((each) => [[each.file, each.start.line, each.start.column, each.rule].join(), each]),
  );
  return [...unique.values()].sort(
    (a, b) => a.file.localeCompare(b.file) || a.start.line - b.start.line || a.start.column - b.start.column,
  );
}
