import type { VNode } from 'preact';
import { Icon } from '../components/icon';
import { formatDuration } from '../format';
import { rowTop, type ZoneLane } from './layout';
import { overlaps } from './time-range';
import type { Timeline } from './timeline';

/** Points the way in each lane whose zones all lie to one side of the view, as when a GPU's clock is off. */
export function OffScreenLinks({ timeline }: { timeline: Timeline }): VNode {
  const { scrollTop, height, view } = timeline.state;
  return (
    <>
      {timeline.layout
        .lanesBetween(scrollTop, scrollTop + height)
        .filter((lane) => lane.type === 'zones')
        .filter((lane) => !overlaps(lane.info, view))
        .filter((lane) => lane.isPinned || lane.top >= scrollTop + timeline.layout.stickyHeight)
        .map((lane) => (
          <OffScreenLink key={lane.key} lane={lane} timeline={timeline} />
        ))}
    </>
  );
}

function OffScreenLink({ lane, timeline }: { lane: ZoneLane; timeline: Timeline }): VNode {
  const { scrollTop, view } = timeline.state;
  const { startNs, endNs, zoneCount } = lane.info;
  const side = startNs > view.endNs ? 'later' : 'earlier';
  const distanceNs = side === 'later' ? startNs - view.endNs : view.startNs - endNs;
  return (
    <button
      class={`off-screen muted ${side}`}
      style={{ top: `${rowTop(lane, 0) - scrollTop}px` }}
      title={`Go to the zones of ${lane.title}`}
      onPointerDown={(event) => event.stopPropagation()}
      onClick={() =>
        timeline.selector.show({ track: lane.track, zone: side === 'later' ? 0 : zoneCount - 1 })
      }
    >
      {formatDuration(distanceNs)} {side}
      <Icon name={side === 'later' ? 'arrow-small-right' : 'arrow-small-left'} />
    </button>
  );
}
