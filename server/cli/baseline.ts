/** Tells the diagnostics that a project has accepted for now from those that are new. */

import { relative, resolve, sep } from 'node:path';
import { groupBy } from '../collections';
import { foldersAbove, isWithin, statOf } from '../source/workspace/paths';
import { foldersAround, projectAround } from '../source/workspace/project-root';
import type { Report } from '../source/workspace/report';
import { type Entry, readBaselineFile, writeBaselineFile } from './baseline-file';
import { sourceLineReader } from './check-output';

export interface BaselineCounts {
  /** The diagnostics that were left out. */
  known: number;
  /** The entries for checked files that match no diagnostic any more. */
  gone: number;
}

export const baselineLine = ({ known, gone }: BaselineCounts): string =>
  `Baseline: ${known} known and left out, ${gone} gone.${gone > 0 ? ' --write-baseline drops those from it.' : ''}`;

export class Baseline {
  /** The folder from which the entries' paths count. */
  private readonly top: string;

  private constructor(
    private readonly path: string,
    private entries: Entry[],
    private readonly roots: string[],
    here: string,
  ) {
    this.top = topFolder(path, entries, roots, here);
  }

  /** `path` is as the user gave it. `roots` are the paths being checked, and `here` is the working directory. */
  static read(path: string, roots: string[], here: string): Baseline {
    return new Baseline(path, readBaselineFile(path), roots, here);
  }

  /** Like `read`, but the file may be missing or empty. */
  static toWrite(path: string, roots: string[], here: string): Baseline {
    const stats = statOf(path);
    if (!stats || (stats.isFile() && stats.size === 0)) return new Baseline(path, [], roots, here);
    try {
      return Baseline.read(path, roots, here);
    } catch (error) {
      throw new Error(`${(error as Error).message}; it was not overwritten`, { cause: error });
    }
  }

  /** Lists what `report` has. What is listed for files that it did not check stays. */
  async write(report: Report): Promise<void> {
    const unchecked = this.entries.filter((entry) => !this.isChecked(entry, report));
    this.entries = [...unchecked, ...this.entriesOf(report)];
    await writeBaselineFile(this.path, this.entries);
  }

  /** Each entry matches one diagnostic at most, so a second fault that looks the same counts as new. */
  compare(report: Report): BaselineCounts & { fresh: Report['diagnostics'] } {
    const found = this.entriesOf(report);
    const [unmatched, unused] = [new Set(found), new Set(this.entries)];
    for (const keyOf of [(entry: Entry) => identityOf(entry) + entry.message, identityOf]) {
      const candidates = groupBy([...unused], (entry) => [keyOf(entry)]);
      for (const each of unmatched) {
        const entry = candidates(keyOf(each)).pop();
        if (!entry) continue;
        unused.delete(entry);
        unmatched.delete(each);
      }
    }
    return {
      fresh: report.diagnostics.filter((_, index) => unmatched.has(found[index]!)),
      known: found.length - unmatched.size,
      gone: [...unused].filter((entry) => this.isChecked(entry, report)).length,
    };
  }

  private isChecked({ file }: Entry, { skipped }: Report): boolean {
    const path = resolve(this.top, file);
    return (
      this.roots.some((root) => isWithin(path, root)) &&
      !skipped.some((each) => each.reason !== 'excluded' && isWithin(path, each.path))
    );
  }

  private entriesOf(report: Report): Entry[] {
    const sourceLine = sourceLineReader(report);
    return report.diagnostics.map((each) => {
      const { at, fault } = each.finding!;
      const zones =
        fault?.kind === 'skipped-end' ? fault.leaks.flatMap(({ begin }) => begin.name?.text ?? []) : [];
      return {
        file: relative(this.top, each.file).replaceAll(sep, '/'),
        function: [at.routine.owner, at.routine.name].filter(Boolean).join('::'),
        rule: each.rule,
        code: sourceLine(each).trim().replace(/\s+/g, ' '),
        zones: zones.length > 0 ? [...new Set(zones)].sort() : undefined,
        message: each.message.replace(/\bline \d+/g, 'line N'),
      };
    });
  }
}

/**
 * Leaves out line numbers, white space and the message, which change while the fault stays. The path is normalised,
 * since macOS may decompose its letters.
 */
const identityOf = (entry: Entry): string =>
  JSON.stringify([
    entry.file.normalize(),
    entry.function,
    entry.rule,
    [entry.code, ...(entry.zones ?? [])].map((text) => text.replace(/\s/g, '')),
  ]);

/**
 * The top of the project, unless another folder on the way to the checked paths holds more of the listed files.
 * So it does not matter where the baseline is kept, nor whether this copy of the project has its `.git`.
 */
function topFolder(path: string, entries: Entry[], roots: string[], here: string): string {
  const around = foldersAround(roots);
  const usual = projectAround(roots) ?? (around.includes(here) ? here : (around[0] ?? here));
  const below = foldersAbove(resolve(path)).filter((folder) => roots.some((root) => isWithin(folder, root)));
  const files = [...new Set(entries.map(({ file }) => file))];
  const held = (folder: string): number => files.filter((file) => statOf(resolve(folder, file))).length;
  return [...around, ...below].reduce((best, folder) => (held(folder) > held(best) ? folder : best), usual);
}
