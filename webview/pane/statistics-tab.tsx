import type { VNode } from 'preact';
import { TotalsTable } from '../totals/totals-table';
import { useAnswer } from '../use-answer';
import type { TabProps } from './bottom-pane';

export function StatisticsTab({ timeline }: TabProps): VNode {
  const totals = useAnswer(timeline, () => timeline.host.queries.ask('totals', undefined), []);
  if (!totals) return <p class="muted">Adding up the zones…</p>;
  return <TotalsTable host={timeline.host} totals={totals} onShow={(zone) => timeline.reveal(zone)} />;
}
