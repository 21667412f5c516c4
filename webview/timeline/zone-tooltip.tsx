import type { VNode } from 'preact';
import { Icon } from '../components/icon';
import { Tooltip } from '../components/tooltip';
import { formatCount, formatLocation, formatZoneTime, suspectReason } from '../format';
import type { DrawnZone } from './hit-test';
import { spanOf } from './time-range';
import type { Pointer } from './timeline-store';

interface ZoneTooltipProps {
  zone: DrawnZone;
  pointer: Pointer;
  /** Its track's name, where no header beside it gives that. */
  track?: string;
}

export function ZoneTooltip({ zone, pointer, track }: ZoneTooltipProps): VNode {
  const suspect = suspectReason(zone.flags);
  const origin = [track, zone.site.function !== zone.label && zone.site.function, formatLocation(zone.site)];
  return (
    <Tooltip x={pointer.clientX} y={pointer.clientY}>
      <p>
        <b>{zone.label}</b> {formatZoneTime(spanOf(zone), zone.flags)}
      </p>
      <p class="muted">{origin.filter(Boolean).join(' · ')}</p>
      {suspect && (
        <p class="suspect">
          <Icon name="warning" /> {suspect.explanation}
        </p>
      )}
      {zone.count > 1 && (
        <p class="muted">The longest of {formatCount(zone.count, 'zone')} here. Zoom in for the rest.</p>
      )}
    </Tooltip>
  );
}
