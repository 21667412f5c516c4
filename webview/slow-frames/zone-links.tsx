import type { VNode } from 'preact';
import type { ZoneRef } from '../../server/protocol/capture';
import type { Awaited, WaitSite } from '../../server/protocol/limit';
import type { Cause } from '../../server/protocol/outliers';
import { Icon } from '../components/icon';
import { formatDuration, formatLocation } from '../format';
import type { Timeline } from '../timeline/timeline';

export const AWAITED: Record<Awaited, string> = {
  gpu: ' for the GPU',
  display: ' for the display or a limiter',
  thread: ' for another thread',
  lock: ' for a lock',
  unknown: '',
};

interface WaitLinksProps {
  timeline: Timeline;
  wait: WaitSite;
  isPerFrame?: boolean;
}

export function WaitLinks({ timeline, wait, isPerFrame }: WaitLinksProps): VNode {
  const { zone, on, waitNs } = wait;
  return (
    <p class="cause-links">
      <span class="muted">
        The CPU waited {formatDuration(waitNs)}
        {isPerFrame && ' a frame'}
        {AWAITED[on]} {zone === null ? 'outside any zone' : 'in'}
      </span>{' '}
      {zone !== null && <ZoneLinks timeline={timeline} name={zone} place={wait} />}
    </p>
  );
}

export function BlockerLinks({
  timeline,
  cause: { blockedBy },
}: {
  timeline: Timeline;
  cause: Cause;
}): VNode | null {
  if (!blockedBy) return null;
  const name = [blockedBy.zone, blockedBy.thread].filter(Boolean).join(' on ');
  return (
    <>
      <span class="muted">{blockedBy.evidence === 'overlap' ? 'perhaps blocked by' : 'blocked by'}</span>
      <ZoneLinks timeline={timeline} name={name} place={blockedBy} />
    </>
  );
}

interface ZoneLinksProps {
  timeline: Timeline;
  name: string;
  place: { section?: ZoneRef; file?: string; line?: number };
}

/** Links to a zone on the timeline, and to its source. */
export function ZoneLinks({ timeline, name, place }: ZoneLinksProps): VNode {
  const { section, file } = place;
  if (!section) return <span>{name}</span>;
  return (
    <span class="zone-links">
      <button class="link" title="Show on the Timeline" onClick={() => timeline.selector.zoomTo(section)}>
        {name}
      </button>
      <button class="link" title={file} onClick={() => timeline.selector.goToSource(section)}>
        <Icon name="go-to-file" /> {formatLocation(place) ?? 'Source'}
      </button>
    </span>
  );
}
