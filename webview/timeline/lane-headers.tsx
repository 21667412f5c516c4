import type { VNode } from 'preact';
import { Icon } from '../components/icon';
import { formatCount } from '../format';
import { type Lane, ROW_HEIGHT } from './layout';
import type { Timeline } from './timeline';

/** The names beside the visible lanes. They are elements, so that they can be focused and read aloud. */
export function LaneHeaders({ timeline }: { timeline: Timeline }): VNode {
  const { scrollTop, height } = timeline.state;
  return (
    <div class="gutter lane-headers">
      {timeline.layout.lanesBetween(scrollTop, scrollTop + height).map((lane) => (
        <LaneHeader key={lane.key} lane={lane} timeline={timeline} />
      ))}
    </div>
  );
}

function LaneHeader({ lane, timeline }: { lane: Lane; timeline: Timeline }): VNode {
  const top = lane.top - timeline.state.scrollTop;
  // The name of a deep track stays in sight while any of its rows is.
  const pinned = Math.max(Math.min(-top, lane.height - 2 * ROW_HEIGHT), 0);
  const style = { top: `${top + pinned}px`, height: `${lane.height - pinned}px` };
  const details =
    lane.type === 'zones' ? [lane.info.detail, formatCount(lane.info.zoneCount, 'zone', 'short')] : [];
  const detail = details.filter(Boolean).join(' · ');
  const name = <span class="lane-title">{lane.title}</span>;

  function openMenu(event: MouseEvent): void {
    event.preventDefault();
    const { clientX, clientY } = event;
    if (lane.type === 'zones') timeline.onContextMenu?.({ track: lane.track, clientX, clientY });
  }

  return (
    <div
      class={`lane-header ${lane.type}`}
      style={style}
      onContextMenu={openMenu}
      title={`${lane.title}\n${detail}`.trim()}
    >
      {lane.collapsible ? (
        <button class="lane-name" aria-expanded={!lane.collapsed} onClick={() => timeline.toggle(lane.key)}>
          <Icon name={lane.collapsed ? 'chevron-right' : 'chevron-down'} />
          {name}
          {lane.type === 'group' && <span class="badge">{lane.trackCount}</span>}
        </button>
      ) : (
        <span class="lane-name">{name}</span>
      )}
      {lane.type === 'zones' && lane.rowCount > 1 && <div class="lane-detail muted">{detail}</div>}
    </div>
  );
}
