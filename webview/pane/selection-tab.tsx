import type { VNode } from 'preact';
import type { TimeRange, ZoneDetails, ZoneRef } from '../../server/protocol/capture';
import type { CaptureOverview } from '../../server/protocol/overview';
import { shortened } from '../../server/protocol/shortened';
import { type Fact, Facts } from '../components/facts';
import { Icon, IconButton } from '../components/icon';
import {
  describeTrack,
  formatCount,
  formatDuration,
  formatExact,
  formatLocation,
  formatZoneTime,
  suspectReason,
} from '../format';
import { clamp, spanOf } from '../timeline/time-range';
import type { Timeline } from '../timeline/timeline';
import type { TabProps, ViewProps } from '../view-props';
import { Launches } from './launches';
import { SampledFunctions } from './sampled-functions';

/** Only this many sections around the selected one are listed. The timeline highlights them all. */
const LISTED_SECTIONS = 10;

export function SelectionTab(props: TabProps): VNode {
  const { selection, measured } = props.timeline.state;
  const { tracks } = props.timeline.overview;
  const hasZones = tracks.some((track) => track.zoneCount > 0);
  return (
    <>
      {measured && (
        <MeasuredRange
          range={measured}
          onStatistics={tracks.length > 0 ? () => props.showTab('Statistics') : undefined}
        />
      )}
      {selection && <SelectedZone {...props} zone={selection} />}
      {!selection && !measured && (
        <p class="muted hint">
          {hasZones && 'Click a zone for its details, or double-click it to go to its source. '}
          Drag to measure. <kbd>W</kbd> <kbd>S</kbd> zoom, <kbd>A</kbd> <kbd>D</kbd> pan, and <kbd>?</kbd>{' '}
          lists all keys.
          <br />
          {hasZones && hintAtChoices(props.timeline.overview)} <LikelyFrameZone timeline={props.timeline} />
        </p>
      )}
    </>
  );
}

function hintAtChoices({ tracks, frameSets }: CaptureOverview): string {
  const hasGpu = tracks.some((track) => track.kind === 'gpu');
  const hasFrames = frameSets.some((set) => set.medianNs !== undefined);
  return [
    !hasGpu && 'No track is known to be GPU time; if one is, right-click its name.',
    !hasFrames && 'No frames are marked; if a zone is the frame, right-click it.',
  ]
    .filter(Boolean)
    .join(' ');
}

function LikelyFrameZone({ timeline: { overview, host } }: { timeline: Timeline }): VNode | null {
  const frameZone = overview.likelyFrameZone;
  return frameZone === undefined ? null : (
    <button class="link" onClick={() => host.interpret({ frameZone })}>
      Treat "{shortened(frameZone)}" as a Frame
    </button>
  );
}

function MeasuredRange({ range, onStatistics }: { range: TimeRange; onStatistics?: () => void }): VNode {
  return (
    <header class="selection-title">
      <h2>Range</h2>
      <span>{formatDuration(spanOf(range))}</span>
      <span class="muted">
        {formatExact(range.startNs)} to {formatExact(range.endNs)}
      </span>
      {onStatistics && (
        <button class="link" onClick={onStatistics}>
          Statistics of This Range
        </button>
      )}
    </header>
  );
}

function SelectedZone({ timeline, theme, zone }: ViewProps & { zone: ZoneDetails }): VNode {
  const { site } = zone;
  const name = shortened(zone.label);
  const location = formatLocation(site);
  const suspect = suspectReason(zone.flags);
  return (
    <article class="selected-zone">
      <header class="selection-title">
        <span class="swatch" style={{ background: theme.zones.colorsOf(site.name, site.color).fill }} />
        <h2 title={zone.label}>{name}</h2>
        <span>{formatZoneTime(spanOf(zone), zone.flags)}</span>
        <span class="muted">{describeTrack(timeline.overview.tracks[zone.track]!)}</span>
        <button class="link" title={site.file} onClick={() => timeline.selector.goToSource(zone)}>
          <Icon name="go-to-file" /> {location ?? 'Find in Source'}
        </button>
        <IconButton
          icon="ellipsis"
          label="More Actions (Shift+F10)"
          onClick={({ currentTarget }) => {
            const { left, bottom } = currentTarget.getBoundingClientRect();
            timeline.onContextMenu?.({
              zone: { ...zone, count: 1 },
              clientX: left,
              clientY: bottom,
            });
          }}
        />
      </header>
      {suspect && (
        <p class="suspect">
          <Icon name="warning" /> {suspect.explanation} It is left out of the statistics.
        </p>
      )}
      {zone.sections && <Sections timeline={timeline} zone={zone} sections={zone.sections} />}
      <Launches timeline={timeline} zone={zone} />
      <Facts facts={factsOf(zone)} />
      <SampledFunctions timeline={timeline} zone={zone} />
      {name !== zone.label && <p class="full-name muted">{zone.label}</p>}
    </article>
  );
}

interface SectionsProps {
  timeline: Timeline;
  zone: ZoneDetails;
  sections: NonNullable<ZoneDetails['sections']>;
}

function Sections({ timeline, zone, sections: { count, totalNs, zones } }: SectionsProps): VNode {
  const isSelected = (other: ZoneRef): boolean => other.track === zone.track && other.zone === zone.zone;
  const first = clamp(
    zones.findIndex(isSelected) - LISTED_SECTIONS / 2,
    0,
    Math.max(zones.length - LISTED_SECTIONS, 0),
  );
  const listed = zones.slice(first, first + LISTED_SECTIONS);
  return (
    <p class="sections">
      <span>
        <b>{formatDuration(totalNs)}</b> in {formatCount(count, 'section')} of this frame:
      </span>
      {first > 0 && <span>…</span>}
      {listed.map((section) => (
        <button
          key={`${section.track}:${section.zone}`}
          class="link"
          aria-current={isSelected(section)}
          onClick={() => timeline.selector.show(section)}
        >
          {formatDuration(spanOf(section))}
        </button>
      ))}
      {first + listed.length < count && <span>…</span>}
    </p>
  );
}

function factsOf(zone: ZoneDetails): Fact[] {
  const { site, statistics } = zone;
  return [
    ['Start', formatExact(zone.startNs)],
    ['Self time', zone.flags ? undefined : formatDuration(zone.selfNs)],
    ['Frame', zone.frame],
    ['Recorded', describeSubmit(zone)],
    ['Ended on', zone.endThread],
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
