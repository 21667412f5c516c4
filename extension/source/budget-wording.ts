import { budgetSentence, type BudgetVerdict } from '../../server/protocol/budgets';
import { formatCount, formatDuration } from '../../webview/format';
import { inertText } from '../inert-text';
import type { Wording } from './lens-wording';

const sentenceOf = (verdict: BudgetVerdict): string =>
  budgetSentence(verdict, { name: inertText, time: formatDuration, counted: formatCount });

/** @param needsName Its line makes other zones too. */
export function budgetWording(verdict: BudgetVerdict, needsName: boolean): Wording {
  const tooltip = sentenceOf(verdict);
  const subject = 'kind' in verdict ? `${verdict.kind}:${verdict.name}` : verdict.name;
  const label = needsName ? `${inertText(subject)} ` : '';
  if ('reason' in verdict) return { title: `$(question) ${label}budget not judged`, tooltip };
  const { figure, value, limit, exceeded } = verdict;
  // The excess shows even where the two figures round alike.
  const state = exceeded
    ? `$(error) ${label}${formatDuration(value - limit)} over budget`
    : `$(pass) ${label}within budget`;
  return { title: `${state}: ${figure} ${formatDuration(value)} of ${formatDuration(limit)}`, tooltip };
}

/** All of a configuration's budgets in a few words, with a line for each in the tooltip, the worst first. */
export function budgetsWording(verdicts: BudgetVerdict[]): Wording {
  const over = verdicts.filter((verdict) => 'exceeded' in verdict && verdict.exceeded);
  const unjudged = verdicts.filter((verdict) => 'reason' in verdict);
  const all = formatCount(verdicts.length, 'budget');
  const notJudged = unjudged.length > 0 ? `, ${unjudged.length} not judged` : '';
  const tooltip = [...new Set([...over, ...unjudged, ...verdicts])].map(sentenceOf).join('\n');
  if (over.length > 0) return { title: `$(error) ${over.length} of ${all} exceeded${notJudged}`, tooltip };
  if (unjudged.length > 0) return { title: `$(question) ${unjudged.length} of ${all} not judged`, tooltip };
  return { title: `$(pass) ${all} kept`, tooltip };
}
