import type { Explanation } from '../source/workspace/explanation';
import type { Report } from '../source/workspace/report';
import { shown } from './check-output';

export function checkJson(report: Report, explanation?: Explanation): object {
  const { files, sites, diagnostics, unfollowed } = report;
  return {
    files,
    sites,
    diagnostics: diagnostics.map(({ rule, severity, message, file, start, related }) => ({
      rule,
      severity,
      message,
      file: shown(file),
      ...start,
      related: related.map((other) => ({ file: shown(other.file), ...other.start, message: other.message })),
    })),
    unfollowed: unfollowed.map((each) => ({
      ...each,
      file: shown(each.file),
      configuration: shown(each.configuration),
    })),
    explanation: explanation && explanationJson(explanation),
  };
}

function explanationJson(explanation: Explanation): object {
  const withShownFile = <Each extends { file: string }>(each: Each): Each => ({
    ...each,
    file: shown(each.file),
  });
  return {
    ...explanation,
    configurations: explanation.configurations.map(shown),
    wrappers: explanation.wrappers.map(withShownFile),
    notChecked: explanation.notChecked.map(withShownFile),
    skipped: explanation.skipped.map(({ path, reason }) => ({ path: shown(path), reason })),
  };
}
