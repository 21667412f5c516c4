import type { Explanation } from '../workspace/explanation';
import type { Report } from '../workspace/report';
import { shown } from './check-output';

export function checkJson({ files, sites, diagnostics }: Report, explanation?: Explanation): object {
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
