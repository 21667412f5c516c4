import type { VNode } from 'preact';
import type { ZoneDetails } from '../../server/protocol/capture';
import { Icon } from '../components/icon';
import {
  formatCount,
  formatDuration,
  formatExact,
  formatLocation,
  formatZoneTime,
  KIND_NAMES,
  suspicionOf,
} from '../format';
import { spanOf, type TimeRange } from '../timeline/time-range';
import type { ViewProps } from '../timeline/timeline';

export function SelectionTab(props: ViewProps): VNode {
  const { selection, measured } = props.timeline.state;
  return (
    <>
      {measured && <MeasuredRange range={measured} />}
      {selection && <SelectedZone {...props} zone={selection} />}
      {!selection && !measured && (
        <p class="muted hint">
          Click a zone for its details, or double-click it to go to its source. Drag to measure. <kbd>W</kbd>{' '}
          <kbd>S</kbd> zoom, <kbd>A</kbd> <kbd>D</kbd> pan, and <kbd>?</kbd> lists all keys.
        </p>
      )}
    </>
  );
}

function MeasuredRange({ range }: { range: TimeRange }): VNode {
  return (
    <header class="selection-title">
      <h2>Range</h2>
      <span>{formatDuration(spanOf(range))}</span>
      <span class="muted">
        {formatExact(range.startNs)} to {formatExact(range.endNs)}
      </span>
    </header>
  );
}

function SelectedZone({ timeline, theme, zone }: ViewProps & { zone: ZoneDetails }): VNode {
  const { site } = zone;
  const location = formatLocation(site);
  const suspicion = suspicionOf(zone.flags);
  return (
    <article class="selected-zone">
      <header class="selection-title">
        <span class="swatch" style={{ background: theme.zones.colorsOf(site.name, site.color).fill }} />
        <h2>{zone.label}</h2>
        <span>{formatZoneTime(spanOf(zone), zone.flags)}</span>
        <span class="muted">
          {KIND_NAMES[site.kind]} · {timeline.overview.tracks[zone.track]?.name}
        </span>
        {location && (
          <button class="link" title={site.file} onClick={() => timeline.selector.goToSource(zone)}>
            <Icon name="go-to-file" /> {location}
          </button>
        )}
      </header>
      {suspicion && (
        <p class="suspicion">
          <Icon name="warning" /> {suspicion.explanation} It is left out of the statistics.
        </p>
      )}
      <dl class="facts">
        {factsOf(zone).map(
          ([term, value]) =>
            value !== undefined && (
              <div>
                <dt>{term}</dt>
                <dd>{value}</dd>
              </div>
            ),
        )}
      </dl>
    </article>
  );
}

function factsOf(zone: ZoneDetails): [term: string, value: string | number | undefined][] {
  const { site, statistics } = zone;
  return [
    ['Start', formatExact(zone.startNs)],
    ['Self time', zone.flags ? undefined : formatDuration(zone.selfNs)],
    ['Frame', zone.frame],
    ['Recorded', describeSubmit(zone)],
    ['Zone', zone.label === site.name ? undefined : site.name],
    ['Function', site.function === site.name ? undefined : site.function],
    ['Text', zone.text],
    [
      'In capture',
      statistics && `${formatCount(statistics.count, 'time')}, ${formatDuration(statistics.totalNs)} in all`,
    ],
    ['Median', statistics && formatDuration(statistics.medianNs)],
    ['Longest', statistics && formatDuration(statistics.maxNs)],
  ];
}

function describeSubmit({ submit, startNs, flags }: ZoneDetails): string | undefined {
  if (!submit) return undefined;
  const delayNs = startNs - submit.startNs;
  const delay = `${formatDuration(Math.abs(delayNs))} ${delayNs < 0 ? 'later' : 'earlier'}`;
  const when = flags ? `at ${formatExact(submit.startNs)}` : delay;
  return submit.thread ? `${when}, on ${submit.thread}` : when;
}
