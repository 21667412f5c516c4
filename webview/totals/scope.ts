/** For the tabs whose figures are about the range that is selected on the timeline. */

import type { Timeline } from '../timeline/timeline';

export function limitToView(timeline: Timeline): void {
  const { startNs, endNs } = timeline.state.view;
  timeline.update({ measured: { startNs: Math.round(startNs), endNs: Math.round(endNs) } });
}
