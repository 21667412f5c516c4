import type { ZoneRef } from '../../server/protocol/capture';
import type { Timeline } from './timeline';

/** Keeps `hoveredSubmit` in step with the pointer. One request is out at a time. */
export function followHoveredSubmit(timeline: Timeline): void {
  let asked: ZoneRef | undefined;
  let busy = false;

  async function follow(): Promise<void> {
    const { hovered } = timeline;
    if (busy || hovered?.site.kind !== 'gpu') return;
    const { track, zone } = hovered;
    if (asked?.track === track && asked.zone === zone) return;
    asked = { track, zone };
    busy = true;
    const submit = await timeline.host.queries.ask('submit', asked).finally(() => (busy = false));
    timeline.update({ hoveredSubmit: submit ? { track, zone, submit } : undefined });
  }

  timeline.subscribe(() => timeline.attempt(follow()));
}
