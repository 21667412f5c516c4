import { fixesFor } from '../rules/fixes';
import { applyEdits, type Fix } from '../rules/fixes/fix';
import type { Report } from './report';
import type { Workspace } from './workspace';

type Reported = Report['diagnostics'][number];

/**
 * The fixes for each of `diagnostics`, best first, that have passed a check of the edited text. Each is for the file
 * as it is, so apply only one before the next check.
 * @param report The workspace's latest. The trials outdate it, and the one that is returned takes its place.
 */
export async function safeFixes(
  workspace: Workspace,
  report: Report,
  diagnostics: Reported[],
): Promise<{ fixes: Fix[][]; report: Report }> {
  // Compute every fix before the first trial check, which invalidates the report's positions.
  const trials = diagnostics.flatMap((diagnostic) => {
    if (!diagnostic.finding) return [];
    const { path, text, outline } = report.fileOf(diagnostic.finding.at.routine);
    const file = { path, text, outline, language: workspace.languageOf(path)! };
    return fixesFor(diagnostic.finding, report.routines, file).map((fix) => ({ diagnostic, file, fix }));
  });
  const fixes = new Map(diagnostics.map((diagnostic): [Reported, Fix[]] => [diagnostic, []]));
  for (const { diagnostic, file, fix } of trials) {
    const outcome = await workspace.checkWith(file.path, applyEdits(file.text, fix.edits));
    if (resolves(diagnostic, report, outcome)) fixes.get(diagnostic)!.push(fix);
  }
  return { fixes: [...fixes.values()], report: trials.length > 0 ? await workspace.check() : report };
}

/**
 * Whether the diagnostic has gone, no new one has come here or in a caller, and no more code is uncertain or silenced
 * than before.
 */
function resolves(diagnostic: Reported, before: Report, after: Report): boolean {
  const allowed = new Map<string, number>();
  const count = (each: Reported, change: number): number => {
    const key = JSON.stringify([each.file, each.rule, each.message.replace(/\d+/g, '')]);
    return allowed.set(key, (allowed.get(key) ?? 0) + change).get(key)!;
  };
  for (const each of before.diagnostics) if (each !== diagnostic) count(each, 1);
  return after.diagnostics.every((each) => count(each, -1) >= 0) && hiddenIn(after) <= hiddenIn(before);
}

const hiddenIn = ({ routines, suppressed }: Report): number =>
  routines.reduce(
    (sum, { uncertainMarks, unchecked }) => sum + uncertainMarks.length + (unchecked ? 1 : 0),
    suppressed,
  );
