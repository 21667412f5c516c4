/** For the tabs whose figures are about the range that is selected on the timeline. */

import type { ZoneRef } from '../../server/protocol/capture';
import type { Timeline } from '../timeline/timeline';

export function limitToView(timeline: Timeline): void {
  const { startNs, endNs } = timeline.state.view;
  timeline.update({ measured: { startNs: Math.round(startNs), endNs: Math.round(endNs) } });
}

/** `Timeline.reveal` would clear the range, and with it the table and the chart that were just clicked. */
export async function showKeepingRange(timeline: Timeline, zone: ZoneRef): Promise<void> {
  const selection = await timeline.selector.detailsOf(zone);
  timeline.select(selection, timeline.state.measured);
  timeline.revealRow(selection.track, selection.row);
  timeline.camera.showAmongNeighbours(selection);
}
