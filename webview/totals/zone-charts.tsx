import type { VNode } from 'preact';
import type { ZoneRef } from '../../server/protocol/capture';
import type { ZoneProfile, ZoneProfileRequest } from '../../server/protocol/statistics';
import { HistogramChart } from '../components/histogram';
import { IconButton } from '../components/icon';
import { formatCount, KIND_NAMES } from '../format';
import { spanOf } from '../timeline/time-range';
import { useLatest } from '../use-answer';
import type { ViewProps } from '../view-props';
import { SeriesChart } from './series-chart';

interface ZoneChartsProps extends ViewProps, ZoneProfileRequest {
  onShow: (zone: ZoneRef) => void;
  onClose: () => void;
}

export function ZoneCharts({ timeline, theme, siteId, scope, onShow, onClose }: ZoneChartsProps): VNode {
  const { answered, problem, isAsking } = useLatest<ZoneProfileRequest, ZoneProfile | null>(
    { siteId, scope },
    (request) => timeline.host.queries.ask('zoneProfile', request),
  );
  if (problem !== undefined || !answered?.result) return <aside class="zone-charts muted">{problem}</aside>;

  const { site, charts } = answered.result;
  const { selection } = timeline.state;
  const current = selection?.siteId === answered.result.siteId && !selection.flags ? selection : undefined;
  return (
    <aside class="zone-charts" aria-label={`Charts of ${site.name}`} aria-busy={isAsking}>
      <header>
        <span class="swatch" style={{ background: theme.zones.colorsOf(site.name, site.color).fill }} />
        <h2 title={site.name}>{site.name}</h2>
        <span class="muted">
          {KIND_NAMES[site.kind]} · {formatCount(charts?.histogram.count ?? 0, 'section')}
        </span>
        {charts && (
          <IconButton
            icon="go-to-file"
            label="Go to Source"
            onClick={() => timeline.selector.goToSource(charts.longest)}
          />
        )}
        <IconButton icon="close" label="Close the Charts" onClick={onClose} />
      </header>
      {charts ? (
        <div class="charts" key={JSON.stringify(answered.request)}>
          <HistogramChart
            label="Histogram of its sections"
            noun="section"
            histogram={charts.histogram}
            markers={current && [{ kind: 'current', ns: spanOf(current) }]}
            onPick={({ longest }) => onShow(longest)}
          />
          <SeriesChart
            series={charts.series}
            currentFrame={current?.frame}
            onPick={({ zone }) => onShow(zone)}
          />
        </div>
      ) : (
        <p class="muted">
          {answered.request.scope.range
            ? 'It has no measured section in this range.'
            : 'None of its sections has a time that can be trusted.'}
        </p>
      )}
    </aside>
  );
}
