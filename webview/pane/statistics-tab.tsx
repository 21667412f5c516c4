import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import type { TimeRange, ZoneRef } from '../../server/protocol/capture';
import type { Timeline, ViewProps } from '../timeline/timeline';
import { TotalsTable } from '../totals/totals-table';
import { ZoneCharts } from '../totals/zone-charts';

export function StatisticsTab({ timeline, theme }: ViewProps): VNode {
  const { measured, frameSet, chosenSite } = timeline.state;
  const element = useRef<HTMLDivElement>(null);
  const scope = { range: measured, frameSet };
  const onChoose = (siteId: number | undefined): void => timeline.update({ chosenSite: siteId });
  const onShow = (zone: ZoneRef): void => timeline.attempt(showKeepingRange(timeline, zone));
  const controls = (
    <>
      <ScopeControls timeline={timeline} />
      {chosenSite === undefined && <span class="hint muted">Select a row for its charts</span>}
    </>
  );

  function closeCharts(): void {
    onChoose(undefined);
    element.current?.querySelector<HTMLElement>('[role=grid]')?.focus();
  }

  return (
    <div ref={element} class="statistics">
      <TotalsTable host={timeline.host} zones={{ scope, controls, chosenSite, onChoose, onShow }} />
      {chosenSite !== undefined && (
        <ZoneCharts
          timeline={timeline}
          theme={theme}
          siteId={chosenSite}
          scope={scope}
          onShow={onShow}
          onClose={closeCharts}
        />
      )}
    </div>
  );
}

/** One button for both ways, so that it keeps the focus. */
function ScopeControls({ timeline }: { timeline: Timeline }): VNode {
  const { measured, view } = timeline.state;
  return (
    <button
      class="link"
      title={measured ? 'Clear the range' : 'Select the time in view. Or drag on the timeline for any range'}
      onClick={() => timeline.update({ measured: measured ? undefined : wholeNanoseconds(view) })}
    >
      {measured ? 'Whole Capture' : 'Limit to View'}
    </button>
  );
}

function wholeNanoseconds({ startNs, endNs }: TimeRange): TimeRange {
  return { startNs: Math.round(startNs), endNs: Math.round(endNs) };
}

/** `Timeline.reveal` would clear the range, and with it the table and the chart that were just clicked. */
async function showKeepingRange(timeline: Timeline, zone: ZoneRef): Promise<void> {
  const selection = await timeline.selector.detailsOf(zone);
  timeline.select(selection, timeline.state.measured);
  timeline.revealRow(selection.track, selection.row);
  timeline.camera.showAmongNeighbours(selection);
}
