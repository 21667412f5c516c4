import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { ZoneDetails } from '../server/protocol/capture';
import { frameChoices, resetChoices, trackChoices } from './choices';
import { Menu } from './components/menu';
import { ROW_HEIGHT, rowTop } from './timeline/layout';
import { clamp, middleOf } from './timeline/time-range';
import type { MenuRequest, Timeline } from './timeline/timeline';

/** The menu of a track, or of a zone and its track. */
export function CaptureMenu({ timeline }: { timeline: Timeline }): VNode | null {
  const [request, setRequest] = useState<MenuRequest>();

  useEffect(() => {
    function openByKey(event: KeyboardEvent): void {
      const { selection } = timeline.state;
      const asksForMenu = event.key === 'ContextMenu' || (event.key === 'F10' && event.shiftKey);
      if (!asksForMenu || !selection || (event.target as Element).closest('.lane-header, input, dialog'))
        return;
      event.preventDefault();
      event.stopPropagation();
      setRequest({
        track: selection.track,
        zone: { ...selection, count: 1 },
        ...pointUnder(timeline, selection),
      });
    }
    timeline.onContextMenu = setRequest;
    document.addEventListener('keydown', openByKey);
    return () => document.removeEventListener('keydown', openByKey);
  }, [timeline]);

  if (!request) return null;
  const { host, overview, selector } = timeline;
  const { track, zone, clientX, clientY } = request;
  const groups = [
    zone ? [{ label: 'Go to Source', run: () => selector.goToSource(zone) }] : [],
    zone ? frameChoices(host, zone.site.name) : [],
    trackChoices(host, overview.tracks[track]!),
    resetChoices(host),
  ];
  if (groups.flat().length === 0) return null;
  return <Menu x={clientX} y={clientY} groups={groups} onClose={() => setRequest(undefined)} />;
}

function pointUnder(
  { layout, scale, state }: Timeline,
  zone: ZoneDetails,
): { clientX: number; clientY: number } {
  const { left, top } = document.querySelector('.plot')!.getBoundingClientRect();
  const lane = layout.laneOf(zone.track);
  const y = lane ? rowTop(lane, zone.row) + ROW_HEIGHT - state.scrollTop : 0;
  return {
    clientX: left + clamp(scale.toX(middleOf(zone)), 0, state.width),
    clientY: top + clamp(y, 0, state.height),
  };
}
