import type { VNode } from 'preact';
import type { CaptureOverview } from '../../server/protocol/overview';
import { CompareWithLink, OrComparison } from '../compare/compare-view';
import { Icon } from '../components/icon';
import { formatSkipped } from '../format';
import type { Host } from '../host';
import { Notices } from '../notices';
import { TotalsTable } from './totals-table';

/** For an export of statistics, which has no times to lay on a timeline. */
export function TotalsPage({ host, overview }: { host: Host; overview: CaptureOverview }): VNode {
  return (
    <main class="capture-page">
      <header class="toolbar">
        <span class="capture-facts">
          {overview.program && <b>{overview.program}</b>}
          <span class="muted">{overview.format} · totals only, so there is no timeline</span>
        </span>
        <CompareWithLink host={host} />
      </header>
      {overview.findings.map(({ message, effect, advice }) => (
        <p class="notice" role="note">
          <Icon name="warning" /> {[message, effect, advice].join(' ')}
        </p>
      ))}
      <Notices host={host} overview={overview} />
      <OrComparison host={host}>
        <TotalsTable host={host}>
          {overview.skipped.length > 0 && <p class="passed-over muted">{formatSkipped(overview.skipped)}</p>}
        </TotalsTable>
      </OrComparison>
    </main>
  );
}
