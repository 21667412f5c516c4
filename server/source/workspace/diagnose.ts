import { balance } from '../solve/balance';
import type { RoutineFacts } from '../solve/routine-facts';
import type { Diagnostic, Location } from '../../protocol/diagnostics';
import type { Place } from '../rules/rule';
import { RULES } from '../rules/rules';
import type { Language } from '../markup/dialect';
import type { Settings } from './configuration/schema';
import type { Report } from './report';
import { Suppressions } from './suppressions';

/** How the findings in one file are to be reported. */
export interface ReportingOptions {
  rules: Settings['rules'];
  /** The file is part of a project of which all was read. */
  isWhole: boolean;
}

/**
 * Runs the rules on the routines of one language, and adds to `report` the results for the files in `reporting`. The
 * other routines serve only as context.
 */
export function diagnose(
  all: RoutineFacts[],
  language: Language,
  reporting: Map<string, ReportingOptions>,
  report: Report,
): void {
  const fileOf: Report['fileOf'] = (routine) => report.fileOf(routine);
  const locate = ({ routine, span }: Place): Location => fileOf(routine).locate(routine, span);
  const facts = {
    all,
    routines: all.filter(({ unchecked }) => !unchecked),
    ...balance(all, (routine) => fileOf(routine).path),
    fileText: (routine: Place['routine']) => fileOf(routine).text,
  };
  const suppressions = new Suppressions(language, fileOf);
  const suppressed: Diagnostic[] = [];

  for (const isWhole of new Set([...reporting.values()].map((each) => each.isWhole)))
    for (const rule of RULES)
      for (const finding of rule.check({ ...facts, isWhole })) {
        const own = reporting.get(fileOf(finding.at.routine).path);
        const severity = own?.rules[rule.id] ?? finding.severity;
        if (own?.isWhole !== isWhole || severity === 'off') continue;
        const diagnostic = {
          finding,
          rule: rule.id,
          severity,
          message: finding.message,
          ...locate(finding.at),
          related: finding.related.map(({ at, message }) => ({ ...locate(at), message })),
        };
        if (suppressions.covers(finding, rule.id)) suppressed.push(diagnostic);
        else report.diagnostics.push(suppressions.withMisspelling(diagnostic));
      }

  report.suppressed += inReadingOrder(suppressed).length;
  for (const facts of all.filter(({ routine }) => reporting.has(fileOf(routine).path))) {
    report.routines.push(facts);
    report.sites += new Set(facts.sites.map(({ span }) => span.start)).size;
  }
}

/** A function that is analysed for several configurations or families can yield one fault several times. */
export function inReadingOrder<Each extends Diagnostic>(diagnostics: Each[]): Each[] {
  const unique = new Map(
    diagnostics.map((each) => [[each.file, each.start.line, each.start.column, each.rule].join(), each]),
  );
  return [...unique.values()].sort(
    (a, b) => a.file.localeCompare(b.file) || a.start.line - b.start.line || a.start.column - b.start.column,
  );
}
